import { Stack } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import * as s3tables from 'aws-cdk-lib/aws-s3tables';
import {
  LakeAssertions, LakeDatabase, LakeDataFilter, LakeEngine, LakeLocation, LakeRegisteredTableBucket, LakeTable, LakeTagDefinition,
  SharedDatabaseLink,
} from '../../src';
import { acknowledge, CONSUMER, EU, newRole, newStack, reportedIn } from '../support/apps';
import { arnsAllowed, awaitedBy, flat, GRANT, grantsOf, propertiesOf, resourcesOf } from '../support/templates';

const CATALOG = `${CONSUMER}:s3tablescatalog/events`;
const web = LakeDatabase.named('web', { catalogId: CATALOG });

function tables(stack: Stack = newStack()) {
  const tableBucket = new s3tables.CfnTableBucket(stack, 'Bucket', { tableBucketName: 'events' });
  const inBucket = { tableBucketArn: tableBucket.attrTableBucketArn, namespace: 'web' };
  const namespace = new s3tables.CfnNamespace(stack, 'Web', inBucket);
  const table = new s3tables.CfnTable(stack, 'Clicks', { ...inBucket, tableName: 'clicks', openTableFormat: 'ICEBERG' });
  return { stack, tableBucket, namespace, clicks: LakeTable.fromS3TablesTable(table), role: newRole(stack) };
}

test('a table of the app is granted natively, after it exists, with the ARNs of its catalogs', () => {
  const { stack, clicks, role } = tables();
  clicks.grants.read(role, { columns: ['id'] });
  acknowledge(stack, 'more-than-asked');
  const [id] = Object.keys(resourcesOf(stack, GRANT));

  expect(grantsOf(stack)).toEqual([`<Analyst>: SELECT on ${CATALOG}:web.clicks(id)`]);
  expect(awaitedBy(resourcesOf(stack), id)).toContain('Clicks');
  expect(arnsAllowed(stack, 'glue:GetCatalog')).toEqual(['', '/s3tablescatalog', '/s3tablescatalog/events'].map((path) => `${EU}:${CONSUMER}:catalog${path}`));
  expect(arnsAllowed(stack, 'glue:GetTable')).toContain(`${EU}:${CONSUMER}:table/s3tablescatalog/events/web/clicks`);
});

test('a namespace and its name are one target, with or without a link', () => {
  const { stack, namespace, role } = tables();
  new SharedDatabaseLink(stack, 'Link', { target: LakeDatabase.fromS3TablesNamespace(namespace) }).grants.read(role, { engine: LakeEngine.redshiftSpectrum() });
  web.grants.write(role);

  expect(grantsOf(stack)).toEqual([`<Analyst>: DELETE,INSERT,SELECT on ${CATALOG}:web.*`, `<Analyst>: DESCRIBE on ${CONSUMER}:web`]);
  expect(reportedIn(stack)).toEqual([]);
});

test.each([['one', 'events'], ['all', '*']])('%s of the buckets is registered with federation and a role of its own', (which, name) => {
  const { stack, tableBucket } = tables();
  new LakeRegisteredTableBucket(stack, 'Registered', which === 'one' ? { tableBucket } : { allTableBuckets: true });
  const [{ ResourceArn, ...rest }] = propertiesOf(stack, 'AWS::LakeFormation::Resource');

  expect(flat(ResourceArn)).toBe(`arn:<partition>:s3tables:${EU}:${CONSUMER}:bucket/${name}`);
  expect(rest).toMatchObject({ WithFederation: true, UseServiceLinkedRole: false });
  expect(arnsAllowed(stack, 's3tables:GetTableData')).toContain(flat(ResourceArn));
  expect(reportedIn(stack)).toEqual([]);
});

test.each([false, true])('the assertions pass only where the bucket is registered: %s', (isRegistered) => {
  const { stack, tableBucket, clicks, role } = tables();
  const other = newRole(stack, 'Other');
  clicks.grants.read(role);
  if (isRegistered) new LakeRegisteredTableBucket(stack, 'Registered', { tableBucket });
  const access = LakeAssertions.fromStack(stack);

  for (const assertion of [() => access.canRead(role, clicks), () => access.cannotRead(other, clicks)]) {
    if (isRegistered) expect(assertion).not.toThrow();
    else expect(assertion).toThrow(/o template registers its table bucket/);
  }
});

test('a role that IAM lets read the tables is a reader', () => {
  const { stack, tableBucket, clicks, role } = tables();
  new LakeRegisteredTableBucket(stack, 'Registered', { tableBucket });
  role.addToPolicy(new PolicyStatement({ actions: ['s3tables:Get*'], resources: ['*'] }));

  expect(() => LakeAssertions.fromStack(stack).cannotRead(role, clicks)).toThrow(/IAM lets it read the files/);
});

test.each<[string, (given: ReturnType<typeof tables>) => unknown, RegExp]>([
  ['a grant by tags', ({ role }) => web.grants.read(role, { tags: { tier: ['open'] } }), /only catalog ids of 12 characters/],
  ['a grant on a filter', ({ role, clicks }) => clicks.grants.read(role, { dataFilter: 'eu' }), /only catalog ids of 12 characters/],
  ['a filter', ({ stack, clicks }) => new LakeDataFilter(stack, 'F', { table: clicks, rows: 'id > 1' }), /only catalog ids of 12 characters/],
  ['a tag', ({ stack }) => new LakeTagDefinition(stack, 'T', { tagKey: 'a', tagValues: ['b'] }).attach(web, 'b'), /only catalog ids of 12 characters/],
  ['a location', ({ role }) => web.grants.createTables(role, { location: LakeLocation.fromArn('arn:aws:s3:::lake') }), /Leave location out/],
  ['Spectrum with no link', ({ role }) => web.grants.read(role, { engine: LakeEngine.redshiftSpectrum() }), /only through a link/],
  ['a registration of nothing', ({ stack }) => new LakeRegisteredTableBucket(stack, 'R', {}), /Set exactly one/],
  ['a namespace as a table', ({ namespace }) => LakeTable.fromS3TablesTable(namespace as any), /not an s3tables.CfnTable/],
])('%s is refused', (_, call, message) => expect(() => call(tables())).toThrow(message));
