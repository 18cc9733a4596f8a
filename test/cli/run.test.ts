import { spawnSync } from 'node:child_process';
import * as path from 'node:path';
import { database, grant, WIRED } from '../support/cloudformation';
import { checkJson, checkLines, fileWith, HERE, lakelinks } from '../support/command-line';

const { Link, See, Read } = WIRED;
const template = (Resources: object, sections: object = {}) => fileWith('t.json', { ...sections, Resources });
const SOUND = { ...WIRED, See: { ...See, DependsOn: 'Link' } };
const BAD = { Bad: grant(database('raw'), ['SELECT']) };

test.each<[string, object, string[], number]>([
  ['a sound template', SOUND, ['--strict'], 0],
  ['a warning', { Link, Read }, [], 0],
  ['a warning under --strict', { Link, Read }, ['--strict'], 1],
  ['an error', BAD, [], 1],
])('%s exits with its code', async (_, resources, options, exitCode) => {
  expect(await lakelinks(['check', template(resources), ...HERE, ...options])).toMatchObject({ exitCode, stderr: '' });
});

test('text gives the file, the line, the fix and the counts', async () => {
  const stdin = JSON.stringify({ Resources: { ...BAD, Maybe: grant(database({ Ref: 'Name' }), ['DESCRIBE']) } }, undefined, 1);

  expect((await lakelinks(['check', '-'], { stdin })).stdout).toBe([
    '<stdin>:15: error permission-mismatch at Bad',
    "  Bad grants SELECT on database 'raw' to role analyst, but SELECT cannot be granted on database 'raw'.",
    '  Fix: Use ALL, ALTER, CREATE_TABLE, DESCRIBE or DROP. For its tables, grant on a table wildcard.',
    '',
    'Checked 0 links and 2 grants in 1 template: 1 error, 0 warnings.',
    '0 links and 1 grant could not be fully judged, because of values that only a deployment knows. --parameter, --account',
    '  and --region give them.',
    '',
  ].join('\n'));
});

test("colour appears only on a terminal, and a file's own escapes never do", async () => {
  const file = template({ 'Bad\x1b[2J\nx': BAD.Bad });
  const output = async (terminal: object) => (await lakelinks(['check', file], terminal)).stdout;

  expect(await output({ isTTY: true })).toContain('\x1b[1;31merror');
  expect(await output({ isTTY: true, env: { NO_COLOR: '1' } })).not.toContain('\x1b');
  expect(await output({})).toContain('at Bad\\x1b[2J\\x0ax\n');
});

// Programs read these keys: add to them, and never rename one.
test('JSON has the released keys', async () => {
  const file = template({ ...SOUND, ...BAD });

  expect(await checkJson(file, ...HERE)).toEqual({
    findings: [{
      rule: 'permission-mismatch',
      severity: 'error',
      template: file,
      line: expect.any(Number),
      logicalId: 'Bad',
      message: expect.any(String),
      fix: expect.any(String),
    }],
    acknowledged: [],
    summary: { templates: 1, links: { checked: 1, unjudged: 0 }, grants: { checked: 3, unjudged: 0 } },
  });
});

test("a parameter's default is not assumed, and its given value is", async () => {
  const file = template({ Grant: grant(database('raw'), { Ref: 'Permissions' } as any) }, {
    Parameters: { Permissions: { Type: 'CommaDelimitedList', Default: 'SELECT' } },
  });

  expect(await checkLines(file)).toEqual([]);
  expect(await checkLines(file, '--parameter', 'Permissions=DESCRIBE, SELECT')).toEqual(['error permission-mismatch at Grant']);
  expect(await lakelinks(['check', file, '--parameter', 'Permission=x'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Did you mean Permissions?') });
});

test.each([
  [{ lakelinks: { acknowledge: [{ id: 'LakeFormation::permission-mismatch', reason: 'A test' }] } }, 0],
  [{ cdk_nag: { rules_to_suppress: [{ id: 'LakeFormation::permission-mismatch', reason: 'A test' }] } }, 0],
  [{ lakelinks: { acknowledge: [{ id: 'LakeFormation::link-chain', reason: 'Another rule' }] } }, 1],
])('Metadata %j leaves %i findings at its resource, and hides none at another', async (Metadata, left) => {
  const { findings, acknowledged } = await checkJson(template({ Bad: { ...BAD.Bad, Metadata }, Other: grant(database('other'), ['SELECT']) }));

  expect([findings.length, acknowledged.length]).toEqual([left + 1, 1 - left]);
});

test.each<[string[], RegExp]>([
  [[], /no command was given/],
  [['chek'], /'chek' is not a command\. Did you mean check\?/],
  [['check', '--stict'], /'--stict' is not an option\. Did you mean --strict\?/],
  [['check', '--format', 'xml'], /--format is not valid, received 'xml'\. Use text, json or sarif/],
  [['check', '--format'], /argument missing/],
  [['check', '--account', '123'], /--account is not valid, received '123'/],
  [['check', '--region', 'ireland'], /--region is not valid/],
  [['check', '--parameter', 'Env'], /Pass Name=Value/],
  [['check'], /no input was given/],
  [['check', 'missing.yaml'], /missing\.yaml: there is no such file or folder/],
])('%j is refused on one line', async (args, message) => {
  const { exitCode, stdout, stderr } = await lakelinks(args, { isTTY: true });

  expect([exitCode, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^lakelinks: .*\n$/);
  expect(stderr).toMatch(message);
});

test('--help and --version answer', async () => {
  expect(await lakelinks(['check', '--help'])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Usage: lakelinks check/) });
  expect(await lakelinks(['--version'])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
});

test('the real process reads a pipe, sets its exit code, and never loads the CDK', () => {
  const report = fileWith('report.js', "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));");
  const bin = path.join(__dirname, '../../src/cli/lakelinks.ts');
  const { status, stdout, stderr } = spawnSync(process.execPath, ['-r', 'tsx/cjs', '-r', report, bin, 'check'], {
    input: JSON.stringify({ Resources: BAD }),
    encoding: 'utf8',
  });

  expect([status, stdout]).toEqual([1, expect.stringContaining('permission-mismatch')]);
  expect(stderr).toContain('jsonc-parser');
  expect(stderr).not.toMatch(/aws-cdk-lib|node_modules.constructs/);
});
