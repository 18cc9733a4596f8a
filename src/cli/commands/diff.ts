import { diff, hasGain, hasLoss } from '../../analysis/diff';
import { quote } from '../../catalog';
import { readSides } from '../input/sides';
import { InputError } from '../input-error';
import { choiceOf, DEPLOYMENT_OPTIONS, describeOptions, formatOption, parseOptions, STRICT } from '../options';
import { DIFF_FORMATS } from '../output/diff';
import { exitCodeOf } from '../output/result';
import { EXIT, Terminal, writeAll } from '../terminal';

export const OPTIONS = {
  'fail-on': { type: 'string', multiple: true, value: '<what>', help: 'Also fail on gain, loss or gain,loss' },
  'format': formatOption(DIFF_FORMATS),
  'strict': STRICT,
  ...DEPLOYMENT_OPTIONS,
} as const;

export const HELP = `Usage: lakelinks diff [options] <old> <new>

Lists the access that is gained and lost, and simulates the deploy: what it undoes or leaves behind, what anyone
holds or lacks on the way, and what else bears on access. Fails on a change that is not safe to deploy in one step,
and prints the deploys that are. The Markdown always fits one comment on GitHub, and JSON lists every right.

${describeOptions(OPTIONS)}

Exit codes: 0 safe; 1 not safe, or what --fail-on names; 2 unusable input.
`;

const FAIL_ON = new Map([['gain', hasGain], ['loss', hasLoss]]);

export async function run(args: string[], terminal: Terminal): Promise<number> {
  const { values, positionals } = parseOptions(args, OPTIONS);
  const render = choiceOf('format', values.format, DIFF_FORMATS);
  const failOn = new Map((values['fail-on'] ?? [])
    .flatMap((list) => list.split(','))
    .map((what) => [what, choiceOf('fail-on', what, FAIL_ON)]));
  if (positionals.length !== 2 || positionals.every((name) => name === '-')) {
    throw new InputError(
      `diff takes two inputs, received ${positionals.map(quote).join(', ') || 'none'}. `
      + 'Pass the old one and then the new, such as "main.out cdk.out".',
    );
  }

  // Only SARIF reports lines, and so needs the files' text.
  const { before, after } = await readSides(positionals, values, terminal, values.format === 'sarif');
  const result = diff(before, after);
  const failsOn = [...failOn].filter(([, isIn]) => isIn(result)).map(([what]) => what);
  await writeAll(terminal, render(result, { failsOn, isStrict: values.strict }));
  return failsOn.length > 0 ? EXIT.findings : exitCodeOf(result.findings, values.strict);
}
