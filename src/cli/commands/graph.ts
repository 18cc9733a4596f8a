import { graphOf } from '../../analysis/listing';
import { FILTER_OPTIONS, readFilter, readModel } from '../input/model-input';
import { DEPLOYMENT_OPTIONS, describeOptions, parseOptions } from '../options';
import { flowchartOf, MERMAID_LIMITS } from '../output/mermaid';
import { EXIT, Terminal } from '../terminal';

export const OPTIONS = { ...FILTER_OPTIONS, ...DEPLOYMENT_OPTIONS };

export const HELP = `Usage: lakelinks graph [options] <input>...

Prints a Mermaid flowchart of accounts, Regions, links and readers. A broken path is red, and a doubtful one dotted.
Principals with the same paths are drawn as one. A name may be a glob, such as 'team-*' or 'sales_*'.

${describeOptions(OPTIONS)}
`;

export async function run(args: string[], terminal: Terminal): Promise<number> {
  const { values, positionals } = parseOptions(args, OPTIONS);
  const model = await readModel(positionals, values, terminal);
  const { text, edges, fits } = flowchartOf(graphOf(model, readFilter(model, values)));
  terminal.stdout.write(text);
  if (edges === 0) {
    terminal.stderr.write('lakelinks: the graph is empty: it has no link, and no grant on a database or table.\n');
  }
  if (!fits) {
    terminal.stderr.write(
      `lakelinks: the graph has ${edges} edges and ${text.length} characters, and by default Mermaid draws no more `
      + `than ${MERMAID_LIMITS.edges} and ${MERMAID_LIMITS.characters}. `
      + "Narrow it with --resource or --principal, which take globs such as 'sales_*'.\n",
    );
  }
  return EXIT.clean;
}
