import { existsSync, realpathSync } from 'node:fs';
import * as path from 'node:path';
import {
  classOf, importMappingOf, isImported, planAdoption, printPython, printTypeScript, proveUnchanged,
} from '../../analysis/adopt';
import { Inputs } from '../../analysis/readers';
import { TemplateSource } from '../../analysis/template';
import { quote } from '../../catalog';
import { readInputs } from '../input/inputs';
import { InputError } from '../input-error';
import {
  choiceOf, DEPLOYMENT_OPTIONS, DeploymentValues, describeOptions, invalidOption, parseOptions, readDeployment,
} from '../options';
import { checkIsFree, writeFolder } from '../output/adopt-folder';
import { asPath, renderAdoption, renderProof, REPORT_FILE } from '../output/adopt-report';
import { jsonText } from '../output/formatting';
import { EXIT, Terminal } from '../terminal';

export const OPTIONS = {
  output: { type: 'string', value: '<folder>', help: 'A new or empty folder to write to; adopted by default' },
  language: { type: 'string', value: '<language>', help: 'typescript (the default) or python' },
  database: { type: 'string', multiple: true, value: '<name>', help: 'Only this database, with its links' },
  check: { type: 'string', value: '<app>', help: 'Write nothing, and prove that this cdk.out changes nothing' },
  ...DEPLOYMENT_OPTIONS,
} as const;

export const HELP = `Usage: lakelinks adopt [options] <input>...
       lakelinks adopt --check <app> [options] <input>...

Writes existing links, grants, tags, filters and locations as code for this library, changing no one's access.
An input is a snapshot from "lakelinks verify", the JSON of "aws lakeformation list-permissions",
a template, a cloud assembly, a folder of templates, or - for standard input.
A template's resources keep their logical IDs, and the code still refers to its parameters.
An account's resources and a template's legacy grants get a mapping for "cdk import".
Once the code is in an app, --check compares the synthesized app with the same inputs.

${describeOptions(OPTIONS)}

Exit codes: 0 every link and grant was adopted; 1 one was left; 2 unusable input, and nothing was written.
With --check: 0 nothing changes; 1 something is gained, differs, is missing or cannot be told; 2 unusable input.
`;

const LANGUAGES = new Map([
  ['typescript', { file: 'adopted-lake.ts', print: printTypeScript }],
  ['python', { file: 'adopted_lake.py', print: printPython }],
]);

/** On a terminal, a longer list would push the steps out of sight. */
const MAX_LISTED = 20;

export async function run(args: string[], terminal: Terminal): Promise<number> {
  const { values, positionals } = parseOptions(args, OPTIONS);
  const language = choiceOf('language', values.language, LANGUAGES);
  const folder = values.output ?? 'adopted';
  if (values.check === undefined) checkIsFree(folder);
  const inputs = await readInputs(positionals, values, terminal);
  const adoption = planAdoption(inputs, values.database);
  const { units, left } = adoption;
  if (units.length + left.length === 0) {
    throw new InputError('the inputs hold no link, grant, tag, filter or location, so there is nothing to adopt.');
  }
  if (values.check !== undefined) {
    const proof = proveUnchanged(adoption, inputs, await readApp(values.check, values, inputs, terminal));
    terminal.stdout.write(renderProof(proof, adoption));
    return proof.differences.length === 0 ? EXIT.clean : EXIT.findings;
  }

  const inputArgs = inputArgsOf(positionals, values);
  const written = { folder, codeFile: language.file, app: appFolderBeside(inputs), inputArgs };
  if (units.length > 0) {
    writeFolder(folder, new Map([
      [language.file, language.print(units.map(classOf))],
      ...units.filter(isImported)
        .map((unit) => [`${unit.name}.import.json`, jsonText(importMappingOf(unit))] as const),
      [REPORT_FILE, renderAdoption(adoption, written)],
    ]));
  }
  terminal.stdout.write(renderAdoption(adoption, written, units.length > 0 ? MAX_LISTED : Infinity));
  // Scripts rely on the exit code being about links and grants alone.
  const counted = left.filter(({ site }) => 'permissions' in site || 'target' in site);
  return counted.every(({ isSettled }) => isSettled) ? EXIT.clean : EXIT.findings;
}

async function readApp(
  name: string, values: DeploymentValues, inputs: Inputs, terminal: Terminal,
): Promise<readonly TemplateSource[]> {
  const fix = 'Pass the synthesized app, such as cdk.out, and what it was adopted from as the inputs.';
  if (name === '' || name === '-') throw invalidOption('check', name, fix);
  const { account, region } = values;
  const { templates, accounts } = await readInputs([name], { account, region }, terminal);
  if (accounts.length > 0) throw invalidOption('check', name, `That was read from an account. ${fix}`);

  const real = (file: string): string => existsSync(file) ? realpathSync(file) : file;
  const sources = new Set(inputs.templates.map(({ file }) => real(file)));
  const both = templates.find(({ file }) => sources.has(real(file)));
  if (both) {
    throw new InputError(`${quote(both.file)} is both an input and part of the app, and comparing it with itself `
      + 'proves nothing. Keep the old one, and synthesize with "cdk synth --output adopted.out".');
  }
  // The app's other stacks need not declare the inputs' parameters.
  const { parameters } = readDeployment(values);
  for (const template of templates) Object.assign(template, { parameters });
  return templates;
}

/** Synthesizing into an input would lose what the app is to be compared with. */
function appFolderBeside({ templates }: Inputs): string {
  const isTaken = templates.some(({ file }) => path.resolve(file).split(path.sep).includes('cdk.out'));
  return isTaken ? 'adopted.out' : 'cdk.out';
}

/** The arguments that decide what is adopted. */
function inputArgsOf(positionals: readonly string[], values: DeploymentValues & { database?: string[] }): string[] {
  const options = (['database', 'account', 'region', 'env', 'parameter'] as const).flatMap((name) =>
    [values[name] ?? []].flat()
      .flatMap((value) => value.startsWith('-') ? `--${name}=${value}` : [`--${name}`, value]));
  return [...positionals.map(asPath), ...options];
}
