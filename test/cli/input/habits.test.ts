// What people who know the AWS CLI and the CDK type without thinking.
import { spawnSync } from 'node:child_process';
import { existsSync, openSync } from 'node:fs';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { database, grant, roleArn } from '../../support/cloudformation';
import { checkJson, checkLines, fileWith, folderWith, HERE, lakelinks } from '../../support/command-line';

const BAD = { Resources: { Bad: grant(database('sales'), ['SELECT']) } };
const FOUND = ['error permission-mismatch at Bad'];
const stderrOf = async (...args: string[]) => (await lakelinks(['check', ...args])).stderr;

describe('with no input on a terminal', () => {
  const start = process.cwd();
  afterEach(() => process.chdir(start));

  test.each<[string, Record<string, object>, number, string]>([
    ['cdk.out is used', { 'cdk.json': {}, 'cdk.out/a.json': BAD }, 1, ''],
    ["or cdk.json's output", { 'cdk.json': { output: 'build' }, 'build/a.json': BAD }, 1, ''],
    ['it must be synthesized', { 'cdk.json': {} }, 2, 'Run "cdk synth"'],
    ['and beside cdk.json', { 'cdk.out/a.json': BAD }, 2, 'no input was given'],
  ])('%s', async (_, files, exitCode, stderr) => {
    process.chdir(folderWith(files));

    expect(await lakelinks(['check'], { isTTY: true })).toMatchObject({ exitCode, stderr: expect.stringContaining(stderr) });
  });
});

describe('an export of get-template', () => {
  test.each<[string, string | object]>([
    ['of JSON', { TemplateBody: BAD, StagesAvailable: ['Original'] }],
    ['of YAML', { TemplateBody: stringify(BAD).replaceAll('\n', '\r\n'), StagesAvailable: ['Original'] }],
    ['with --query TemplateBody', JSON.stringify(stringify({ Description: 'a', ...BAD }))],
    ['with --output yaml', stringify({ StagesAvailable: ['Original'], TemplateBody: BAD })],
  ])('%s is read, by name and in a folder', async (_, content) => {
    const folder = folderWith({ 'export.json': content });

    expect([await checkLines(folder), await checkLines(path.join(folder, 'export.json'))]).toEqual([FOUND, FOUND]);
  });

  test('has its findings on its own lines', async () => {
    const lines = await Promise.all([BAD, { TemplateBody: BAD }].map(async (each) => (await checkJson(fileWith('a.json', each))).findings[0].line));

    expect(lines[1]).toBe(lines[0] + 1);
  });

  test.each([`${stringify(BAD)}\nSTAGESAVAILABLE\tOriginal\n`, 'PRINCIPALRESOURCEPERMISSIONS\t2026\nPERMISSIONS\tALL\n'])('as text names the cause', async (text) => {
    expect(await stderrOf(fileWith('a.yaml', text))).toContain('Save it again with --output json');
  });
});

test('--output is answered with --format', async () => {
  expect(await stderrOf('--output', 'text')).toContain('Use --format');
});

test('a skipped file is named if it mentions Lake Formation', async () => {
  const folder = folderWith({
    'a.json': BAD,
    'lake.json': { format: 'lakelinks-snapshot' },
    'main.tf': 'resource "aws_lakeformation_permissions" "a" {}',
    'notes.md': 'We use Lake Formation.',
    'other.json': { name: 'other' },
    'stack.yaml.j2': stringify(BAD),
    'values.yaml': 'lakeFormation: true',
  });
  const { exitCode, stderr } = await lakelinks(['check', folder]);

  expect([exitCode, stderr.match(/[\w.]+(?=: skipped)/g)]).toEqual([1, ['lake.json', 'main.tf', 'stack.yaml.j2', 'values.yaml']]);
});

test('a pattern that the shell left alone is expanded', async () => {
  const folder = folderWith({ 'a/one.json': BAD, 'a/two.yaml': 'broken: [', '[b].json': { Resources: {} } });

  expect(await checkLines(`${folder}/**/o*.json`)).toEqual(FOUND);
  expect(await checkLines(`${folder}/[b].json`)).toEqual([]);
  expect(await stderrOf(`${folder}/*.yml`)).toContain('no file or folder matches this pattern');
});

describe('parameters', () => {
  const template = () => fileWith('a.json', {
    Parameters: { Name: { Type: 'String' }, Other: { Type: 'String' } },
    Resources: { See: grant({ Database: { Name: { Ref: 'Name' } } }, ['DESCRIBE']) },
  });
  const listed = [{ ParameterKey: 'Name', ParameterValue: 'a,b' }, { ParameterKey: 'Other', UsePreviousValue: true }];
  const inFile = (content: string | object) => `file://${fileWith('parameters.json', content)}`;

  test.each<[string, () => string[]]>([
    ['a pair', () => ['--parameter', 'Name=a,b']],
    ['shorthand', () => ['--parameter', 'ParameterKey=Name,ParameterValue=a\\,b']],
    ["create-stack's option", () => ['--parameters', 'ParameterKey=Other,UsePreviousValue=true', 'ParameterKey=Name,ParameterValue="a,b"']],
    ["deploy's option", () => ['--parameter-overrides', 'Other=c', 'Name=a,b']],
    ['JSON', () => ['--parameters', JSON.stringify(listed)]],
    ['a file', () => ['--parameters', inFile(`\ufeff${JSON.stringify(listed)}`)]],
    ['a file of pairs', () => ['--parameter', inFile(['Name=a,b'])]],
    ['shorthand with every field', () => ['--parameter', 'ParameterKey=Name,ParameterValue="a,b",UsePreviousValue=false']],
    ['a YAML file', () => ['--parameter', inFile(stringify(listed))]],
    ["CodePipeline's file", () => ['--parameter', inFile({ Parameters: { Name: 'a,b' } })]],
  ])('can be %s', async (_, args) => {
    const { stdout } = await lakelinks(['access', ...args(), template(), ...HERE, '--format', 'json']);

    expect(stdout).toContain('"name":"a,b"');
  });

  test.each<[string, string | object, RegExp]>([
    ['Name=Value lines', '# prod\nName=a\nOther=b\n', /json:2: it holds Name=Value lines.*Write \["Name=Value"/],
    ["a shell's lines", 'export Name="a: b"\r\nexport Other=b', /json:1: it holds Name=Value lines/],
    ['such lines under a key', 'Parameters:\n  Name=a\n  Other=b\n', /json:1: it holds no list or mapping/],
    ['a key twice', 'Name: a\nName: b\n', /json:2: 'Name' is written twice/],
    ['two values for a name', ['Name=a', 'Name=b'], /json:3: 'Name' is written twice/],
    ['a number that JSON changes', '{"Parameters": {\n"Name": 1.10}}', /json:2: .*with the value in quotes/],
    ['a value that is also to be kept', [{ ...listed[0], UsePreviousValue: true }], /this is no parameter/],
    ['two in one item', ['ParameterKey=Name,ParameterValue=a ParameterKey=Other,ParameterValue=b'], /no parameter/],
  ])('a file with %s is refused', async (_, content, message) => {
    expect(await stderrOf(template(), '--parameter', inFile(content))).toMatch(message);
  });

  test('a slip in a file gets its line', async () => {
    expect(await stderrOf(template(), '--parameter', inFile([listed[0], { Key: 'Other' }]))).toMatch(/parameters.json:6: this is no parameter/);
  });
});

test('a character that changes direction is shown escaped', async () => {
  const { stdout } = await lakelinks(['access', fileWith('a.json', { Resources: { See: grant(database('a\u202eb'), ['DESCRIBE'], roleArn('c')) } })]);

  expect([stdout.includes('a\\u202eb'), stdout.includes('\u202e')]).toEqual([true, false]);
});

(existsSync('/dev/full') ? test : test.skip)('a write error is one line and exit 2', () => {
  const command = ['--import', 'tsx', path.join(__dirname, '../../../src/cli/lakelinks.ts'), '--help'];
  const { status, stderr } = spawnSync(process.execPath, command, { stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'], encoding: 'utf8' });

  expect([status, stderr]).toEqual([2, expect.stringMatching(/^lakelinks: the output could not be written: ENOSPC[^\n]*\n$/)]);
});
