import { Accounts } from './accounts';
import { DeployedTemplates, StackSource } from './read-deployed';
import { loadSdk } from './sdk';
import { Side } from '../../analysis/diff';
import { mapSources } from '../../analysis/template';
import { InputSource } from '../input/document';
import { onlyTemplates, readInputs } from '../input/inputs';
import { Sides } from '../input/sides';
import { InputError } from '../input-error';
import { DeploymentValues, invalidOption } from '../options';
import { printable, Progress, Terminal } from '../terminal';

interface DeployedValues extends DeploymentValues {
  readonly 'profile'?: string[];
  readonly 'stack-name'?: string;
  readonly 'quiet'?: boolean;
}

/** What CloudFormation holds for an input's stacks, and that input, ready to be compared. */
export async function readDeployedSides(
  name: string, values: DeployedValues, terminal: Terminal,
): Promise<Pick<Sides, 'before' | 'after'>> {
  const given = onlyTemplates(await readInputs([name], values, terminal), '--deployed takes only templates.');
  const stackName = values['stack-name'];
  if (stackName !== undefined && given.filter(isUnnamed).length !== 1) {
    throw invalidOption('stack-name', stackName, 'It is for an input with one plain template. Leave it out.');
  }
  const news = mapSources(given, (source) => isUnnamed(source) ? { stackName } : {});
  const stacks = news.filter(({ parent }) => !parent).map(asStack);

  const progress = new Progress((text) => values.quiet || terminal.stderr.write(text));
  const warn = (line: string): void => void terminal.stderr.write(`lakelinks: ${printable(line)}\n`);
  const { profile: profiles = [], region } = values;
  const signIn = { profiles, region, fallbackRegion: stacks[0]?.region, env: terminal.env };
  const accounts = await Accounts.signIn(loadSdk(), signIn, progress);
  try {
    return sidesOf(news, stacks, await new DeployedTemplates(news, accounts, progress, warn).read(stacks));
  } finally {
    accounts.close();
  }
}

function isUnnamed({ stackName, parent }: InputSource): boolean {
  return !stackName && !parent;
}

/** Nothing is guessed from the credentials, since in the wrong account or Region every stack would seem new. */
function asStack(source: InputSource): StackSource {
  if (!source.stackName) throw InputError.inFile(source.file, 'it does not name its stack. Pass --stack-name.');
  if (!source.account || !source.region) {
    throw InputError.inFile(source.file, 'it does not say where it deploys, so its stack cannot be read. Set its env, '
      + "or pass --account and --region. For a stack in a Stage, pass them with that Stage's folder as the input.");
  }
  return source as StackSource;
}

/** @param deployed for each of the stacks, its deployed template and then the nested ones */
function sidesOf(
  news: readonly InputSource[], stacks: readonly InputSource[], deployed: readonly InputSource[][],
): Pick<Sides, 'before' | 'after'> {
  const oldOf = new Map(stacks.map((stack, index) => [stack, deployed[index].at(0)]));
  const after = mapSources(news, (now) => {
    const old = oldOf.get(now);
    if (!old) return {};
    // As with `cdk deploy`, a parameter that is not given keeps its previous value.
    return { parameters: new Map([...old.parameters ?? [], ...now.parameters ?? []]) };
  });
  const sideOf = (templates: InputSource[]): Side => ({ templates, accounts: [], nameOf: ({ file }) => file });
  return { before: sideOf(deployed.flat()), after: sideOf(after) };
}
