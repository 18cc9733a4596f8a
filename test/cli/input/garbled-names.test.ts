import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { catalogOfPermissions } from '../../../src/analysis/readers';
import { saveSnapshot } from '../../../src/cli/aws/snapshot-file';
import { baselineText, readBaseline } from '../../../src/cli/input/baseline-file';
import { checkJson, fileWith, folderWith, HERE, lakelinks } from '../../support/command-line';

const NAME = 'données';
const ACCOUNT = '444455556666';
const RESHARE = readFileSync(path.join(__dirname, 'reshare.yaml'), 'utf8');

/** As an editor saves it in Windows-1252. */
const latin1 = (content: string | object): Buffer =>
  Buffer.from(typeof content === 'string' ? content : JSON.stringify(content, undefined, 1), 'latin1');
const one = (Type: string, Properties: object, more: object = {}): object =>
  ({ Resources: { A: { Type, Properties, ...more } } });
const table = (TableInput: object, more: object = {}): object => one(
  'AWS::Glue::Table',
  { CatalogId: ACCOUNT, DatabaseName: 'sales', TableInput: { Name: 'orders', ...TableInput } },
  more,
);
const check = (...args: string[]): ReturnType<typeof lakelinks> => lakelinks(['check', ...args, ...HERE]);
const refusalAt = (place: string): object => ({
  exitCode: 2,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`${place}' has .*U\\+FFFD.*donn\ufffdes.*Save the file as UTF-8`)),
});

test('the message has the file, the line, the place, the value and the fix', async () => {
  const text = `Resources:\n  A:\n    Type: AWS::LakeFormation::Tag\n    Properties:\n      TagKey: ${NAME}`;
  const file = fileWith('t.yaml', latin1(text));

  expect((await check(file)).stderr).toBe(`lakelinks: ${file}:5: 'Resources.A.Properties.TagKey' has a character that `
    + "could not be read (U+FFFD), received 'donn\ufffdes'. "
    + 'Save the file as UTF-8, and type the character again if it is still wrong.\n');
});

test.each<[string, object]>([
  ['TableInput.Name', table({ Name: NAME })],
  ['Columns.0.Name', table({ StorageDescriptor: { Columns: [{ Name: NAME }] } })],
  ['Fn::Sub.1.Owner', table({ Name: { 'Fn::Sub': ['${Owner}', { Owner: NAME }] } })],
  ['TagValues.1', one('AWS::LakeFormation::Tag', { TagKey: 'a', TagValues: ['b', NAME] })],
  ['ResourceArn', one('AWS::LakeFormation::Resource', { ResourceArn: `arn:aws:s3:::lake/${NAME}` })],
  ['RoleName', one('AWS::IAM::Role', { RoleName: NAME })],
  ['Create', one('Custom::AWS', { Create: `{"parameters":{"Name":"${NAME}"}}` })],
  ['Parameters.Db', one('AWS::CloudFormation::Stack', { Parameters: { Db: NAME } })],
  ['link.target', table({}, { Metadata: { 'cdk-lakeformation-links:link': { target: NAME } } })],
  ['Fn::ForEach::Each.1.0', { Resources: { 'Fn::ForEach::Each': ['Name', [NAME], {}] } }],
  ['Db.Default', { ...table({}), Parameters: { Db: { Type: 'String', Default: NAME } } }],
  ['Names.donn\ufffdes', { ...table({}), Mappings: { Names: { [NAME]: { Db: 'a' } } } }],
  ['Fn::Equals.1', { ...table({}), Conditions: { Is: { 'Fn::Equals': ['a', NAME] } } }],
  ['Db.Value', { ...table({}), Outputs: { Db: { Value: NAME } } }],
  ['TableInput.Name', { TemplateBody: table({ Name: NAME }) }],
  ['TableInput.Name', { TemplateBody: JSON.stringify(table({ Name: NAME })) }],
])('a garbled name at %s is refused', async (place, template) => {
  expect(await check(fileWith('t.json', latin1(template)))).toMatchObject(refusalAt(place));
});

test('it is refused in a folder and in a cloud assembly too', async () => {
  const files = { 't.json': latin1(table({ Name: NAME })) };
  const artifacts = { T: { type: 'aws:cloudformation:stack', properties: { templateFile: 't.json' } } };

  expect(await check(folderWith(files))).toMatchObject(refusalAt('Name'));
  expect(await check(folderWith({ ...files, 'manifest.json': { artifacts } }))).toMatchObject(refusalAt('Name'));
});

test.each<[string, object]>([
  ['the description', { ...table({}), Description: NAME, Metadata: { Note: NAME } }],
  ["a table's notes", table({ Description: { 'Fn::Sub': NAME }, Owner: NAME, Parameters: { note: NAME } })],
  ["a column's comment", table({ StorageDescriptor: { Columns: [{ Name: 'id', Comment: NAME }] } })],
  ['a delimiter', table({ StorageDescriptor: { SerdeInfo: { Name: 'þ' } } })],
  ["a resource's metadata", table({}, { Metadata: { Note: NAME } })],
  ["a resource's tags", one('AWS::S3::Bucket', { Tags: [{ Key: 'team', Value: NAME }] })],
  ['a resource that no check reads', one('AWS::Lambda::Function', { Code: { ZipFile: NAME } })],
  ["a parameter's description", { ...table({}), Parameters: { Db: { Type: 'String', Description: NAME } } }],
  ["an output's description", { ...table({}), Outputs: { Db: { Value: 'a', Description: NAME } } }],
])('a stray byte in %s changes nothing', async (_, template) => {
  const [stray, clean] = [await check(fileWith('t.json', latin1(template))), await check(fileWith('t.json', template))];

  expect([stray.exitCode, stray]).toEqual([0, clean]);
});

test('a stray byte in a comment leaves the accented names whole', async () => {
  const file = fileWith('t.yaml', Buffer.concat([latin1('# café\n'), Buffer.from(RESHARE)]));

  expect((await checkJson(file, ...HERE)).findings).toMatchObject([{ message: expect.stringContaining(NAME) }]);
});

describe.each<[string, (name: string) => object]>([
  ['a list of objects', (name) => [{ ParameterKey: name, ParameterValue: NAME }]],
  ['a list of pairs', (name) => [`${name}=${NAME}`]],
  ['a template configuration', (name) => ({ Parameters: { [name]: NAME }, Tags: { team: NAME } })],
])('parameters as %s', (_, parametersWith) => {
  const checkWith = (name: string): ReturnType<typeof lakelinks> => check(
    fileWith('t.json', { ...table({}), Parameters: { [name]: { Type: 'String' } } }),
    '--parameter', `file://${fileWith('p.json', latin1(parametersWith(name)))}`,
  );

  test('are refused where one may be a name', async () => {
    expect(await checkWith('Db')).toMatchObject(refusalAt('p\\.json:\\d+: .*'));
  });

  test('may have a stray byte in a description', async () => {
    expect(await checkWith('TableDescription')).toMatchObject({ exitCode: 0, stderr: '' });
  });
});

describe('a snapshot', () => {
  function snapshotNaming(Name: string): string {
    const file = path.join(folderWith({}), 'lake.json');
    saveSnapshot(file, [{ ...catalogOfPermissions(ACCOUNT, 'us-east-1', []), databases: [{ Name }] }], new Date());
    return file;
  }

  test('that was saved again in another encoding is refused', async () => {
    const file = fileWith('lake.json', latin1(readFileSync(snapshotNaming(NAME), 'utf8')));

    expect(await check(file)).toMatchObject(refusalAt('catalogs.0.databases.0.Name'));
  });

  test('of an account that really has U+FFFD in a name is read back', async () => {
    expect(await check(snapshotNaming('donn\ufffdes'))).toMatchObject({ exitCode: 0, stderr: '' });
  });
});

describe('a baseline', () => {
  const ENTRY = { rule: 'reshare', environment: 'here', severity: 'error' } as const;
  const reread = (content: string | Buffer): unknown => readBaseline(fileWith('accepted.json', content));

  test('with a garbled name is refused, but not one with a garbled reason', () => {
    expect(() => reread(latin1(baselineText([{ ...ENTRY, resource: NAME }])))).toThrow(/:5: 'accepted.0.resource' has/);
    expect(reread(latin1(baselineText([{ ...ENTRY, reason: NAME }])))).toMatchObject([ENTRY]);
  });

  test('that names something which really has U+FFFD is read back', () => {
    const entries = [{ ...ENTRY, resource: 'donn\ufffdes' }];

    expect(reread(baselineText(entries))).toEqual(entries);
  });
});
