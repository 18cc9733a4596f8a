import { Stack } from 'aws-cdk-lib';
import { CfnRole, Role } from 'aws-cdk-lib/aws-iam';
import { CfnInclude } from 'aws-cdk-lib/cloudformation-include';
import { adopt, classesIn, grantResource, IN_EU, proved, roleArn, synthesizeInPlace } from '../../support/adoption';
import { CONSUMER, EU, newApp, PRODUCER } from '../../support/apps';
import { legacyGrant } from '../../support/cloudformation';
import { fileWith, lakelinks } from '../../support/command-line';
import { compared, retained, stack as stackOf } from '../../support/diffs';
import { GRANT, synthesize, templateOf } from '../../support/templates';

const ENV = { account: CONSUMER, region: EU };
const ORDERS = { DatabaseName: 'sales', Name: 'orders' };
const onOrders = (...permissions: string[]) => legacyGrant({ TableResource: ORDERS }, permissions);
const onColumns = (ColumnNames: unknown) => legacyGrant({ TableWithColumnsResource: { ...ORDERS, ColumnNames } }, ['SELECT']);
const to = (DataLakePrincipalIdentifier: unknown, grant: ReturnType<typeof legacyGrant>) =>
  ({ ...grant, Properties: { ...grant.Properties, DataLakePrincipal: { DataLakePrincipalIdentifier } } });
const Etl = { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: { Statement: [] } } };
const ETL_ARN = { 'Fn::GetAtt': ['Etl', 'Arn'] };
const fileOf = (Resources: object) => fileWith('sales.json', {
  Parameters: { Value: { Type: 'String' } }, Conditions: { On: { 'Fn::Equals': [{ Ref: 'Value' }, 'on'] } }, Resources,
});
const grantsIn = (template: any) => Object.entries<any>(template.Resources).filter(([, { Type }]) => Type === GRANT);

describe('the steps off the legacy type', () => {
  const file = fileOf({
    Etl,
    Reads: onOrders('SELECT'),
    Writes: { ...onOrders('INSERT', 'SELECT'), DependsOn: ['Reads', 'Etl'] },
    SomeColumns: to(ETL_ARN, onColumns(['id', 'Email'])),
    Creates: to(ETL_ARN, legacyGrant({ DatabaseResource: { Name: 'Sales' } }, ['CREATE_TABLE'])),
    Files: to(ETL_ARN, legacyGrant({ DataLocationResource: { S3Resource: 'arn:aws:s3:::lake' } }, ['DATA_LOCATION_ACCESS'])),
    Queue: { Type: 'AWS::SQS::Queue', DependsOn: 'Files' },
  });
  let adopted: Awaited<ReturnType<typeof adopt>>;
  let steps: Array<{ template: any; assembly: string }>;

  function synthesizeStep(step: number, code: string = adopted.code) {
    const { SalesGrants } = classesIn(step === 4 ? code.replace('RemovalPolicy.RETAIN', 'RemovalPolicy.DESTROY') : code);
    const stack = new Stack(newApp(), 'Sales', { env: ENV });
    const included = new CfnInclude(stack, 'Template', { templateFile: file });
    for (const id of SalesGrants.LOGICAL_IDS) {
      if (step === 1) included.getResource(id).addOverride('DeletionPolicy', 'Retain');
      if (step > 1) included.node.tryRemoveChild(id);
    }
    if (step > 1) included.getResource('Queue').addDeletionOverride('DependsOn');
    if (step > 2) new SalesGrants(stack, 'Grants');
    return { template: templateOf(stack), assembly: synthesize(stack).directory };
  }
  const between = (from: number, until: number) => {
    const [old, now] = [from, until].map((step) => [stackOf(steps[step].template.Resources, ENV)]);
    return compared(old, now);
  };
  const findingsOf = (from: number, until: number) =>
    [...new Set(between(from, until).findings.map(({ severity, rule }) => `${severity} ${rule}`))];

  beforeAll(async () => {
    adopted = await adopt(file, ...IN_EU);
    steps = [0, 1, 2, 3, 4].map((step) => synthesizeStep(step));
  });

  test('are numbered in the report, with what waits for the grants and what the mapping lacks', () => {
    expect(adopted.exitCode).toBe(0);
    expect(adopted.report).toMatch(/4 grants, in place of 5 legacy grants[^]*1\. .*Retain[^]*2\. [^]*in Queue\.[^]*3\. [^]*cdk import/);
    expect(adopted.report).toContain('First replace ${Etl} in that file');
  });

  test('import each merged grant under the logical ID of the mapping', () => {
    const mapping = JSON.parse(adopted.files['SalesGrants.import.json']);
    const grants = grantsIn(steps[3].template);
    const [id, merged] = grants.find(([each]) => each.startsWith('LakeImportReads'))!;

    expect(grants.map(([each]) => each).sort()).toEqual(Object.keys(mapping).sort());
    expect(merged).toMatchObject({ DeletionPolicy: 'Retain', DependsOn: expect.arrayContaining(['Etl']), Properties: { Permissions: ['SELECT', 'INSERT'] } });
    expect(JSON.parse(mapping[id].PrincipalIdentifier)).toEqual(merged.Properties.Principal);
    expect(JSON.parse(mapping[id].ResourceIdentifier)).toMatchObject(merged.Properties.Resource);
  });

  test('are each known to diff', async () => {
    expect([0, 1, 2, 3].map((step) => findingsOf(step, step + 1))).toEqual([[], ['warning grant-retained'], ['info grant-retained'], []]);
    const sure = between(1, 2).lost.filter(({ right }) => right.doubts.length === 0);
    expect(new Set(sure.map(({ staysLive }) => staysLive))).toEqual(new Set([true]));
    expect((await lakelinks(['diff', steps[1].assembly, steps[2].assembly])).stdout).toContain('second step');
  });

  test.each([[1, 2], [2, 3], [1, 3], [0, 3]])('from %d to %d, get no advice that revokes', (from, until) => {
    const { findings, deploys } = between(from, until);

    expect(deploys).toEqual([]);
    expect(findings.filter(({ rule }) => rule.startsWith('grant-')).map(({ fix }) => /import/.test(String(fix)))).toContain(true);
  });

  test('end with the same access, as the check proves until the code is edited', async () => {
    const wider = synthesizeStep(3, adopted.code.replace('LakePermission.INSERT', 'LakePermission.INSERT, LakePermission.DROP'));

    expect(between(0, 4)).toMatchObject({ gained: [], lost: [] });
    expect(await proved(steps[3].assembly, file, ...IN_EU)).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Nothing changes/) });
    expect(await proved(wider.assembly, file, ...IN_EU)).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/GAIN.*DROP/) });
    expect(await proved(steps[2].assembly, file, ...IN_EU)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('MISSING') });
  });
});

test.each<[string, object, RegExp]>([
  ['on other columns', { A: onColumns(['id']), B: onOrders('DESCRIBE') }, /A and B must become one grant, and they are not on the same columns/],
  ['of which one has a condition', { A: onOrders('SELECT'), B: { ...onOrders('INSERT'), Condition: 'On' } }, /of B, it depends on a condition/],
  ['beside one of the new type', { A: retained(onOrders('SELECT')), B: grantResource(roleArn('analyst'), { Table: { CatalogId: CONSUMER, ...ORDERS } }, ['INSERT']) }, /B in .* grants on the same resource/],
  ['with columns from a parameter', { A: onColumns({ Ref: 'Value' }) }, /does not settle/],
  ['on a location with a slash', { A: legacyGrant({ DataLocationResource: { S3Resource: 'arn:aws:s3:::lake/' } }, ['DATA_LOCATION_ACCESS']) }, /ends in a slash/],
])('legacy grants %s are left, with the reason', async (_, resources, reason) => {
  expect(await adopt(fileOf(resources), ...IN_EU)).toMatchObject({ exitCode: 1, code: '', report: expect.stringMatching(reason) });
});

test.each<[string, unknown, unknown]>([
  ['Fn::GetAtt', ETL_ARN, 'sales_link'],
  ['Fn::GetAtt, on a link that is named by Ref', ETL_ARN, { Ref: 'Link' }],
  ['Fn::Sub', { 'Fn::Sub': 'arn:${AWS::Partition}:iam::${AWS::AccountId}:role/etl' }, 'sales_link'],
  ['Fn::Join', { 'Fn::Join': ['', ['arn:', { Ref: 'AWS::Partition' }, `:iam::${CONSUMER}:role/etl`]] }, 'sales_link'],
])('a further read merges with the adopted grants of a role that is named by %s', async (_, principal, Name) => {
  const templateFile = fileOf({
    Etl: { ...Etl, Properties: { ...Etl.Properties, ...principal === ETL_ARN ? {} : { RoleName: 'etl' } } },
    Link: { Type: 'AWS::Glue::Database', Properties: { CatalogId: CONSUMER, DatabaseInput: { Name: 'sales_link', TargetDatabase: { CatalogId: PRODUCER, DatabaseName: 'sales' } } } },
    Sees: grantResource(principal, { Database: { CatalogId: { Ref: 'AWS::AccountId' }, Name } }, ['DESCRIBE']),
    Reads: grantResource(principal, { Table: { CatalogId: PRODUCER, ...ORDERS } }, ['SELECT']),
  });
  const { SalesLake } = classesIn((await adopt(templateFile, ...IN_EU)).code);
  const stack = new Stack(newApp(), 'Sales', { env: ENV });
  const included = new CfnInclude(stack, 'Template', { templateFile });
  for (const id of SalesLake.LOGICAL_IDS) included.node.tryRemoveChild(id);
  const role = Role.fromRoleArn(stack, 'Role', (included.getResource('Etl') as CfnRole).attrArn);
  new SalesLake(stack, 'Lake').node.findChild('SalesLink').grants.read(role, { tables: ['orders', 'refunds'] });
  const grants = Object.fromEntries(grantsIn(templateOf(stack)));

  expect(Object.keys(grants).sort()).toEqual([expect.stringContaining('Refunds'), 'Reads', 'Sees']);
  expect(grants.Sees.Properties.Principal.DataLakePrincipalIdentifier).toEqual(principal);
});

test('tags in mixed case keep their spelling, and follow an edit that narrows them', async () => {
  const Expression = [{ TagKey: 'Tier', TagValues: ['Gold', 'open'] }, { TagKey: 'team', TagValues: ['GOLD'] }];
  const resources = {
    ByTags: grantResource(roleArn('analyst'), { LFTagPolicy: { CatalogId: CONSUMER, ResourceType: 'TABLE', Expression } }, ['SELECT']),
    OnTag: grantResource(roleArn('analyst'), { LFTag: { CatalogId: CONSUMER, ...Expression[0] } }, ['DESCRIBE']),
  };
  const file = fileOf(resources);
  const { code } = await adopt(file, ...IN_EU);
  const { template, assembly } = synthesizeInPlace(code, file, ENV);
  const narrowed = synthesizeInPlace(code.replaceAll("['gold', 'open']", "['gold']"), file, ENV).template;

  expect(template.Resources).toMatchObject(resources);
  expect(await proved(assembly, file, ...IN_EU)).toMatchObject({ exitCode: 0 });
  expect(narrowed.Resources.ByTags.Properties.Resource.LFTagPolicy.Expression[0]).toEqual({ TagKey: 'Tier', TagValues: ['Gold'] });
});
