import { diff, Diff, hasGain, hasLoss } from '../../analysis/diff';
import { Fact, factsOf } from '../../analysis/review';
import { quote } from '../../catalog';
import { readDeployedSides } from '../aws/deployed-sides';
import { readSensitive, SENSITIVE_OPTION, sensitivityOf } from '../input/sensitive';
import { readSides } from '../input/sides';
import { InputError } from '../input-error';
import { choiceOf, DEPLOYMENT_OPTIONS, describeOptions, formatOption, parseOptions, STRICT } from '../options';
import { DIFF_FORMATS } from '../output/diff';
import { exitCodeOf } from '../output/result';
import { EXIT, Terminal, writeAll } from '../terminal';

/** Those that mean something only with --deployed. */
const DEPLOYED_OPTIONS = {
  'profile': { type: 'string', multiple: true, value: '<name>', help: 'With --deployed, an AWS profile' },
  'stack-name': { type: 'string', value: '<name>', help: 'With --deployed, the stack of a plain template' },
  'quiet': { type: 'boolean', help: 'With --deployed, show no progress' },
} as const;

export const OPTIONS = {
  'fail-on': { type: 'string', multiple: true, value: '<what>', help: 'Also fail on any of gain, loss and sensitive' },
  'sensitive': SENSITIVE_OPTION,
  'details': { type: 'boolean', help: 'List every right after the summary' },
  'format': formatOption(DIFF_FORMATS),
  'strict': STRICT,
  ...DEPLOYMENT_OPTIONS,
  'deployed': { type: 'boolean', help: 'Take the old side from CloudFormation' },
  ...DEPLOYED_OPTIONS,
} as const;

export const HELP = `Usage: lakelinks diff [options] <old> <new>
       lakelinks diff [options] --deployed <new>

Sums up who gains and loses access, and simulates the deploy: what it undoes or leaves behind, what anyone
holds or lacks on the way, and what else bears on access. Fails on a change that is not safe to deploy in one step,
and prints the deploys that are. The Markdown always fits one comment on GitHub, and JSON lists every right.
With --deployed, the old side is each stack's deployed template and parameters. It changes nothing in AWS.

${describeOptions(OPTIONS)}

Exit codes: 0 safe; 1 not safe, or what --fail-on names; 2 unusable input, or a stack could not be read.
`;

const FAIL_ON = new Map<string, (result: Diff, facts: readonly Fact[]) => boolean>([
  ['gain', hasGain],
  ['loss', hasLoss],
  ['sensitive', (_, facts) => facts.some(({ isSensitive }) => isSensitive)],
]);

export async function run(args: string[], terminal: Terminal): Promise<number> {
  const { values, positionals } = parseOptions(args, OPTIONS);
  const render = choiceOf('format', values.format, DIFF_FORMATS);
  const failOn = new Map((values['fail-on'] ?? [])
    .flatMap((list) => list.split(','))
    .map((what) => [what, choiceOf('fail-on', what, FAIL_ON)]));
  const marked = readSensitive(values.sensitive);
  const received = positionals.map(quote).join(', ') || 'none';
  const stray = Object.keys(DEPLOYED_OPTIONS).find((name) => name in values);
  if (values.deployed) {
    if (positionals.length !== 1) {
      throw new InputError(`diff --deployed takes one input, received ${received}. Pass the new one, such as cdk.out.`);
    }
  } else if (stray) {
    throw new InputError(`--${stray} is only for --deployed. Add that, or leave it out.`);
  } else if (positionals.length !== 2 || positionals.every((name) => name === '-')) {
    throw new InputError(
      `diff takes two inputs, received ${received}. `
      + 'Pass the old one and then the new, such as "main.out cdk.out".',
    );
  }

  // Only SARIF reports lines, and so needs the files' text.
  const { before, after } = values.deployed
    ? await readDeployedSides(positionals[0], values, terminal)
    : await readSides(positionals, values, terminal, values.format === 'sarif');
  const result = diff(before, after);
  const sensitivity = sensitivityOf(result, marked);
  const hasSensitiveTags = sensitivity.tags.length > 0;
  if (failOn.has('sensitive') && !hasSensitiveTags) {
    throw new InputError('--fail-on sensitive could never fail, since nothing says which data is sensitive. '
      + 'Pass --sensitive tier=restricted, or set sensitiveValues on a LakeTagDefinition.');
  }
  const facts = factsOf(result, sensitivity);
  const failsOn = [...failOn].filter(([, isIn]) => isIn(result, facts)).map(([what]) => what);
  await writeAll(terminal, render(result, { failsOn, facts, hasSensitiveTags, isStrict: values.strict, hasDetails: values.details }));
  return failsOn.length > 0 ? EXIT.findings : exitCodeOf(result.findings, values.strict);
}
