import { rightsOn, routesKeyOf } from '../../../src/analysis/access';
import { labelOf } from '../../../src/analysis/wording';
import { modelOf } from '../../support/access';
import {
  database, grant, location, ordersTable, OWN, PRODUCER, resource, roleArn, source, table, UNKNOWN,
} from '../../support/cloudformation';
import { allow, arnOf, bucket, deny, role } from '../../support/iam';
import { crawler, GOVERNED, salesDatabase, WITH_CONDITION } from '../../support/workloads';

const LAKE = { ...GOVERNED, Bucket: bucket(undefined, 'AES256') };
const reads = (Resource: unknown, more: object = {}) => allow('s3:GetObject', { Resource, ...more });
const inLake = (path: string) => reads(`arn:aws:s3:::lake/${path}`);
const intern = (...statements: object[]) => ({ Intern: role('intern', statements) });
const holding = (...ManagedPolicyArns: unknown[]) => ({ Intern: role('intern', [], { ManagedPolicyArns }) });
const ofAws = (name: string) => holding(`arn:aws:iam::aws:policy/${name}`);
const document = (...Statement: unknown[]) => ({ PolicyDocument: { Statement } });
const onBucket = (...statements: unknown[]) => ({ Policy: resource('S3::BucketPolicy', { Bucket: 'lake', ...document(...statements) }) });
const to = (AWS: string, statement: object = inLake('*')) => ({ ...statement, Principal: { AWS } });
const IF = { Condition: { StringEquals: { 'aws:SourceVpce': 'vpce-1' } } };

/** Who reads a table's files, each with the kinds of its doubts. */
function readersOfFiles(resources: object, name = 'orders', catalogId = OWN) {
  const model = modelOf(resources);
  const subject = model.subjects.at({ object: { kind: name === '*' ? 'all-tables' : 'table', catalogId, database: 'sales', table: name === '*' ? undefined : name }, region: 'us-east-1' });
  return rightsOn(model, subject).filter(({ route }) => route === 'files')
    .map(({ principal, doubts }) => `${labelOf(principal)}: ${doubts.map(({ kind }) => kind).filter((kind) => kind !== 'unknown-bucket').join(' ')}`).join(', ');
}

test.each<[string, object, string]>([
  ['the whole bucket', intern(inLake('*')), 'role intern: files'],
  ["a folder above the table's", intern(inLake('sales/*')), 'role intern: files'],
  ['one partition', intern(inLake('sales/orders/day=1/*')), 'role intern: files'],
  ['a pattern for the bucket', intern(reads('arn:aws:s3:::la*')), 'role intern: files'],
  ['all but another bucket', intern({ Effect: 'Allow', Action: 's3:*', NotResource: 'arn:aws:s3:::other/*' }), 'role intern: files'],
  ['all but this bucket', intern({ Effect: 'Allow', Action: 's3:*', NotResource: 'arn:aws:s3:::lake/*' }), ''],
  ["another table's folder", intern(inLake('sales/returns/*')), ''],
  ['another action', intern(allow('s3:PutObject')), ''],
  ['a Deny', intern(inLake('*'), deny('s3:*')), ''],
  ['a Deny under a condition', intern(inLake('*'), deny('s3:*', IF)), 'role intern: files'],
  ['a Deny of one partition', intern(inLake('*'), deny('s3:*', { Resource: 'arn:aws:s3:::lake/sales/orders/day=1/*' })), 'role intern: files'],
  ['a boundary without S3', {
    Intern: role('intern', [inLake('*')], { PermissionsBoundary: { Ref: 'B' } }),
    B: resource('IAM::ManagedPolicy', document(allow('glue:*'))),
  }, ''],
  ['a boundary from elsewhere', { Intern: role('intern', [inLake('*')], { PermissionsBoundary: `arn:aws:iam::${OWN}:policy/b` }) }, 'role intern: files'],
  ["the location's own role", {
    ...intern(inLake('*')),
    Location: location('arn:aws:s3:::lake', { UseServiceLinkedRole: false, RoleArn: arnOf('Intern') }),
  }, ''],

  ['ReadOnlyAccess', ofAws('ReadOnlyAccess'), 'role intern: files'],
  ["Glue's service policy", ofAws('service-role/AWSGlueServiceRole'), ''],
  ["Lambda's basic policy", ofAws('service-role/AWSLambdaBasicExecutionRole'), ''],
  ['a policy of AWS that is not known', ofAws('NotYetPublished'), 'role intern: unread-policy'],
  ['an imported policy', holding(`arn:aws:iam::${OWN}:policy/readers`), 'role intern: unread-policy'],
  ['an imported policy beside a Deny', { Intern: role('intern', [deny('s3:*')], { ManagedPolicyArns: [UNKNOWN] }) }, ''],
  ['a policy that only the deployment knows', { P: resource('IAM::Policy', { Roles: ['intern'], PolicyDocument: UNKNOWN }) }, 'role intern: unread-policy'],
  ['a policy that is JSON in a string',
    { P: resource('IAM::Policy', { Roles: ['intern'], PolicyDocument: JSON.stringify({ Statement: [inLake('*')] }) }) }, 'role intern: files'],
  ['a role from elsewhere that is only granted', { G: grant(table('sales', 'orders'), ['SELECT']) }, ''],
  ['a group with no member here', { G: resource('IAM::Group', { GroupName: 'staff', Policies: [document(inLake('*'))] }) }, 'IAM group staff: files'],
  ['a user in a group from elsewhere', { U: resource('IAM::User', { UserName: 'ann', Groups: ['staff'] }) }, 'user ann: unread-policy'],

  ["the bucket's policy", onBucket(to(PRODUCER)), `account ${PRODUCER}: files`],
  ['the policy of an imported bucket', { Bucket: undefined, ...onBucket(to(roleArn('guest', PRODUCER))) }, 'role guest: files'],
  ["the bucket's own account", onBucket(to(`arn:aws:iam::${OWN}:root`)), ''],
  ['a bucket policy that only the deployment knows', onBucket(UNKNOWN), '${*}: unread-policy'],
  ['a Deny in the bucket policy', { ...intern(inLake('*')), ...onBucket(to('*', deny('s3:*'))) }, ''],
  ['a Deny in the bucket policy under a condition', { ...intern(inLake('*')), ...onBucket(to('*', deny('s3:*', IF))) }, 'role intern: files'],
  ['a bucket policy that names two', onBucket({ ...inLake('*'), Principal: { AWS: [PRODUCER, roleArn('guest')] } }),
    `account ${PRODUCER}: files, role guest: files`],
  ['a bucket policy for all but one', onBucket({ ...inLake('*'), NotPrincipal: { AWS: roleArn('guest') } }), '${*}: files'],
  ['a bucket policy for an account, with a Deny of all but one of its roles',
    onBucket(to(PRODUCER), deny('s3:*', { NotPrincipal: { AWS: roleArn('guest', PRODUCER) } })), `account ${PRODUCER}: files`],
])('a table with a location, and %s', (_, resources, expected) => {
  expect(readersOfFiles({ ...LAKE, ...resources })).toBe(expected);
});

const MAYBE = 'role intern: files unread-location';
const NO_LOCATION = { Db: salesDatabase(), Orders: ordersTable(), Bucket: LAKE.Bucket };
const OTHER = reads('arn:aws:s3:::other/*');
const RESULTS = { ...OTHER, Action: ['s3:GetObject', 's3:ListMultipartUploadParts'] };
const BESIDE_LOCATION = { ...NO_LOCATION, Db: salesDatabase({ LocationUri: 's3://marts/sales' }), Location: GOVERNED.Location };
const CREATOR = { G: grant(database('sales'), ['CREATE_TABLE']) };

test.each<[string, object, string, string?]>([
  ['any bucket, where nothing hints at one', { ...NO_LOCATION, ...intern(inLake('x/*')) }, MAYBE],
  ['the registered location', { ...NO_LOCATION, Location: GOVERNED.Location, ...intern(inLake('x/*')) }, MAYBE],
  ['a bucket that is not the registered one', { ...NO_LOCATION, Location: GOVERNED.Location, ...intern(OTHER) }, ''],
  ["its database's location", { ...NO_LOCATION, Db: salesDatabase({ LocationUri: 's3://lake/sales' }), ...intern(inLake('sales/*')) }, MAYBE],
  ["a folder beside its database's", { ...NO_LOCATION, Db: salesDatabase({ LocationUri: 's3://lake/sales' }), ...intern(inLake('hr/*')) }, ''],
  ["a crawler's path", { Db: salesDatabase({ LocationUri: 's3://x' }), C: crawler(), ...intern(inLake('sales/*')) }, MAYBE, '*'],
  ['tables that nobody may create', { ...LAKE, ...intern(inLake('x/*')) }, '', '*'],
  ['tables that a job may create', { ...LAKE, G: grant(database('sales'), ['CREATE_TABLE']), ...intern(inLake('x/*')) }, MAYBE, '*'],
  ['a database from elsewhere, and every bucket', ofAws('ReadOnlyAccess'), MAYBE],
  ['a database from elsewhere, and a bucket from elsewhere', intern(OTHER), MAYBE],
  ['a database from elsewhere, and a bucket of this app', { Bucket: LAKE.Bucket, ...intern(inLake('*')) }, ''],
  ["a database from elsewhere, and the CDK's assets", intern(reads(`arn:aws:s3:::cdk-hnb659fds-assets-${OWN}-us-east-1/*`)), ''],
  ["a database from elsewhere, and Athena's results", intern(RESULTS), ''],
  ['the same, before a plain Allow there', intern({ ...OTHER, Action: ['s3:GetObject', 's3:ListMultipartUploadParts'] }, OTHER), MAYBE],
  ["a database from elsewhere, and Glue's service policy", ofAws('service-role/AWSGlueServiceRole'), ''],
  ["a registered location away from its database's", { ...BESIDE_LOCATION, ...intern(inLake('*')) }, ''],
  ['the same, where a job may create tables', { ...BESIDE_LOCATION, ...CREATOR, ...intern(inLake('*')) }, MAYBE],
  ['a folder beside the registered one', { ...NO_LOCATION, Location: location('arn:aws:s3:::lake/sales'), ...intern(inLake('hr/*')) }, MAYBE],
  ["every bucket but its database's",
    { ...BESIDE_LOCATION, ...intern({ Effect: 'Allow', Action: 's3:*', NotResource: 'arn:aws:s3:::marts/*' }) }, MAYBE],
  ['two places with a reader each',
    { ...BESIDE_LOCATION, ...CREATOR, ...intern(reads('arn:aws:s3:::marts/*')), Guest: role('guest', [inLake('*')]) },
    `${MAYBE}, role guest: files unread-location`],
  ["a database from elsewhere, and more than Athena's results", intern({ ...RESULTS, ...IF }, { ...OTHER, ...IF }), MAYBE],
  ["a database from elsewhere, and a name that only holds that of the CDK's assets", intern(reads('arn:aws:s3:::my-cdk-x-assets-1/*')), MAYBE],
  ['a database from elsewhere, and a pattern for a folder', intern(reads('arn:aws:s3:::other/*-eu/*')), MAYBE],
  ["any bucket, where only another database's crawler hints at one", { ...NO_LOCATION, C: crawler({ DatabaseName: 'hr' }), ...intern(OTHER) }, MAYBE],
  ["any bucket, where only another account's database hints at one", {
    ...NO_LOCATION,
    Theirs: resource('Glue::Database', { CatalogId: PRODUCER, DatabaseInput: { Name: 'hr', LocationUri: 's3://theirs' } }),
    ...intern(OTHER),
  }, MAYBE],
])('a table with no location: %s', (_, resources, expected, name = 'orders') => {
  expect(readersOfFiles(resources, name)).toBe(expected);
});

const inSales = (name: string, region = 'us-east-1') =>
  ({ object: { kind: 'table' as const, catalogId: OWN, database: 'sales', table: name }, region });

test('a table with no location may lie in a location whose account is not known', () => {
  const own = { ...NO_LOCATION, Location: GOVERNED.Location, ...intern(OTHER) };
  const model = modelOf(own, source({ Location: location('arn:aws:s3:::other') }, { account: undefined }));
  const rights = rightsOn(model, model.subjects.at(inSales('orders')));

  expect(rights.filter(({ route }) => route === 'files').map(({ principal }) => labelOf(principal))).toEqual(['role intern']);
});

const storedAt = (Name: string, Location: unknown) => ordersTable({ Name, StorageDescriptor: { Location } });
const policyOn = (Bucket: string, statement: object) => resource('S3::BucketPolicy', { Bucket, ...document(statement) });

test.each<[string, object]>([
  ['a folder', intern(inLake('sales/orders/*'))],
  ['a pattern for the bucket', intern(reads('arn:aws:s3:::la*'))],
  ['a Deny of one folder and an Allow of the other', {
    Returns: storedAt('returns', 's3://lake/sales/returns'),
    ...intern(inLake('sales/orders/*'), deny('s3:*', { Resource: 'arn:aws:s3:::lake/sales/returns/*' })),
  }],
  ["the buckets' policies", { P: policyOn('other', to(roleArn('intern'), deny('s3:*'))), Q: policyOn('lake', to(roleArn('intern'), reads('*'))) }],
])('a table does not take the readers of one that was asked about before it, where they differ by %s', (_, resources) => {
  const model = modelOf({ ...LAKE, Returns: storedAt('returns', 's3://other/returns'), ...resources });
  const tables = ['returns', 'orders'].map((name) => model.subjects.at(inSales(name)));

  expect(tables.map((each) => rightsOn(model, each).filter(({ route }) => route === 'files').length)).toEqual([0, 1]);
  expect(routesKeyOf(model, tables[0])).not.toBe(routesKeyOf(model, tables[1]));
});

test('tables that a condition puts in one of two places have different keys if their readers differ', () => {
  const either = (name: string) => storedAt(name, { 'Fn::If': ['On', `s3://lake/${name}`, 's3://other/all'] });
  const model = modelOf(source({ ...LAKE, Orders: either('orders'), Returns: either('returns'), ...intern(inLake('orders/*')) }, {}, WITH_CONDITION));
  const [orders, returns] = ['orders', 'returns'].map((name) => routesKeyOf(model, model.subjects.at(inSales(name))));

  expect(orders).not.toBe(returns);
});

test("a policy names the files by the template's partition", () => {
  const model = modelOf(source({ ...LAKE, ...intern(reads('arn:aws-cn:s3:::lake/*')) }, { region: 'cn-north-1' }));
  const rights = rightsOn(model, model.subjects.at(inSales('orders', 'cn-north-1')));

  expect(rights.filter(({ route }) => route === 'files').map(({ principal }) => labelOf(principal))).toEqual(['role intern']);
});

describe('in S3 Tables', () => {
  const ARN = { 'Fn::GetAtt': ['Events', 'TableBucketARN'] };
  const s3Table = (TableName: string) => resource('S3Tables::Table', { TableBucketARN: ARN, Namespace: 'sales', TableName });
  const TABLES = { Events: resource('S3Tables::TableBucket', { TableBucketName: 'events' }), Orders: s3Table('orders'), Returns: s3Table('returns') };
  const tableArn = (id: string) => ({ 'Fn::GetAtt': [id, 'TableARN'] });
  const ResourcePolicy = { Statement: [to(PRODUCER, allow('s3tables:GetTableData'))] };

  test.each<[string, object, string]>([
    ['a policy on the table', intern(allow('s3tables:Get*', { Resource: tableArn('Orders') })), 'role intern: files'],
    ['a policy on another table', intern(allow('s3tables:Get*', { Resource: tableArn('Returns') })), ''],
    ["the table bucket's policy", { P: resource('S3Tables::TableBucketPolicy', { TableBucketARN: ARN, ResourcePolicy }) }, `account ${PRODUCER}: files`],
    ["the table's own policy", { P: resource('S3Tables::TablePolicy', { TableARN: tableArn('Orders'), ResourcePolicy }) }, `account ${PRODUCER}: files`],
    ["another table's own policy", { P: resource('S3Tables::TablePolicy', { TableARN: tableArn('Returns'), ResourcePolicy }) }, ''],
  ])('%s', (_, resources, expected) => {
    expect(readersOfFiles({ ...TABLES, ...resources }, 'orders', `${OWN}:s3tablescatalog/events`)).toBe(expected);
  });
});
