import { readerIam } from '../../../../src/analysis/rules/readers/reader-iam';
import {
  allTables, databaseLink, grant, PRODUCER, resource, testCases, UNKNOWN, WIRED,
} from '../../../support/cloudformation';
import { role } from '../../../support/iam';

const allow = (Action: string, Resource: unknown) => ({ Effect: 'Allow', Action, Resource });
const document = (...Statement: object[]) => ({ PolicyDocument: { Statement } });
const reader = (statements: object[], ManagedPolicyArns: unknown[] = []) =>
  ({ ...WIRED, Role: resource('IAM::Role', { RoleName: 'analyst', Policies: [document(...statements)], ManagedPolicyArns }) });

const LINK = allow('glue:Get*', { 'Fn::Sub': 'arn:${AWS::Partition}:glue:${AWS::Region}:${AWS::AccountId}:*' });
const TARGET = allow('glue:Get*', ['catalog', 'database/sales', 'table/sales/orders'].map((name) => `arn:aws:glue:*:${PRODUCER}:${name}`));
const DATA = allow('lakeformation:GetDataAccess', '*');
const BUCKET = `${PRODUCER}:s3tablescatalog/b`;
const inBucket = (names: string[]) => ({
  ...reader([LINK, DATA, allow('glue:Get*', names.map((name) => `arn:aws:glue:us-east-1:${PRODUCER}:${name}`))]),
  Link: databaseLink('sales_link', { CatalogId: BUCKET }),
  Read: grant(allTables('sales', BUCKET), ['SELECT']),
});

const local = (keys: string[]) => ({
  Role: role('analyst', [allow('glue:GetTable', '*'), DATA]),
  T: resource('Glue::Table', { DatabaseName: 'sales', TableInput: { Name: 'orders', PartitionKeys: keys.map((Name) => ({ Name })) } }),
  G: grant(allTables('sales'), ['SELECT']),
});

testCases(readerIam, [
  ['no link side', ['warning at See', /on arn:aws:glue:us-east-1:444455556666:catalog, .*table\/sales_link\/\*\.$/], reader([TARGET, DATA])],
  ['no target side', ['warning at See', /111122223333:database\/sales,/], reader([LINK, DATA])],
  ['no GetDataAccess', ['warning at See', /Allow lakeformation:GetDataAccess/], reader([LINK, TARGET])],
  ['GetDataAccess on an ARN', 'warning at See', reader([LINK, TARGET, allow('lakeformation:*', `arn:aws:glue:*:${PRODUCER}:table/sales/*`)])],
  ['tables without their catalog', 'warning at See', reader([allow('glue:*', ['arn:aws:glue:*:*:table/*', 'arn:aws:glue:*:*:database/*']), DATA])],
  ['a denial in place of an allowance', 'warning at See', reader([LINK, TARGET, { ...DATA, Effect: 'Deny' }])],
  ['nothing of either, which is likely attached elsewhere', 'info at See', reader([])],
  ['a table bucket, by its own ARNs', 'clean', inBucket(['catalog', 'catalog/*', 'database/s3tablescatalog/b/sales', 'table/s3tablescatalog/b/sales/*'])],
  ['a table bucket, by those of a database', ['warning at See', /111122223333:table\/s3tablescatalog\/b\/sales\/\*\.$/],
    inBucket(['catalog', 'database/sales', 'table/sales/*'])],
  ['a Deny beside an Allow', ['warning at See', /denies role analyst lakeformation:GetDataAccess/], reader([LINK, TARGET, DATA, { ...DATA, Effect: 'Deny' }])],
  ['a Deny on a role from elsewhere', 'warning at See',
    { ...WIRED, P: resource('IAM::Policy', { Roles: ['analyst'], ...document({ ...DATA, Effect: 'Deny' }) }) }],
  ['a boundary that leaves out Glue', ['warning at See', /permissions boundary/], {
    ...WIRED,
    Role: role('analyst', [allow('*', '*')], { PermissionsBoundary: { Ref: 'B' } }),
    B: resource('IAM::ManagedPolicy', document(DATA)),
  }],
  ['a partitioned table, and no GetPartitions', ['warning at G', /Allow glue:GetPartitions/], local(['day'])],
  ['a table with no partitions, and no GetPartitions', 'clean', local([])],
  ['a Deny under a condition', 'clean', reader([LINK, TARGET, DATA, { ...DATA, Effect: 'Deny', Condition: { Bool: { a: 'b' } } }])],
  ['both sides', 'clean', reader([LINK, TARGET, DATA])],
  ['everything', 'clean', reader([allow('*', '*')])],
  ['an unknown resource', 'clean', reader([allow('GLUE:GetTabl?', UNKNOWN), DATA])],
  ['a policy in another template', 'clean', reader([LINK, DATA]), { P: resource('IAM::Policy', { Roles: ['analyst'], ...document(TARGET) }) }],
  ['a managed policy of the template', 'clean', { ...reader([LINK, DATA], [{ Ref: 'P' }]), P: resource('IAM::ManagedPolicy', document(TARGET)) }],
  ["one of AWS's policies", 'clean', reader([LINK], ['arn:aws:iam::aws:policy/AmazonAthenaFullAccess'])],
  ['a managed policy that cannot be read', 'clean', reader([LINK], [`arn:aws:iam::${PRODUCER}:policy/readers`])],
  ['only a managed policy that is no help', 'warning at See', reader([LINK], ['arn:aws:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole'])],
  ['a role that the templates do not create', 'clean', WIRED],
]);
