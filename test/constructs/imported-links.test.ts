import { CfnCrawler } from 'aws-cdk-lib/aws-glue';
import { LakeAssertions, LakeDatabase, SharedDatabaseLink, SharedTableLink } from '../../src';
import { CONSUMER, EU, euSales, linked, newRole, newStack, reportedIn, sales, twoRegions } from '../support/apps';
import { lakelinks } from '../support/command-line';
import { flat, GRANT, grantsOf, linksOf, propertiesOf, resourcesOf, synthesize } from '../support/templates';

test('an imported link makes the grants that the link itself would, and no link', () => {
  const [own, stack] = [linked(), newStack()];
  own.link.grants.read(own.role, { tables: ['orders'] });
  SharedDatabaseLink.fromLinkAttributes(stack, 'Sales', { linkName: 'sales', target: sales }).grants.read(newRole(stack), { tables: ['orders'] });

  expect(linksOf(stack)).toEqual([]);
  expect(Object.keys(resourcesOf(stack, GRANT))).toEqual(Object.keys(resourcesOf(own.stack, GRANT)));
  expect(propertiesOf(stack, GRANT, 'AWS::IAM::Policy')).toEqual(propertiesOf(own.stack, GRANT, 'AWS::IAM::Policy'));
  expect(reportedIn(stack)).toEqual([]);
});

test('a query is followed through it, across Regions too', async () => {
  const { app, eu, us } = twoRegions();
  const role = newRole(eu, 'Analyst', { roleName: 'analyst' });
  const attributes = { linkName: 'eu_orders', database: LakeDatabase.named('links'), target: euSales.table('orders'), targetScope: eu };
  const link = SharedTableLink.fromLinkAttributes(us, 'Orders', attributes);
  link.grants.read(role);
  const { stdout, exitCode } = await lakelinks(['explain', synthesize(app).directory, '--principal', 'analyst', '--name', 'links.eu_orders']);

  expect(grantsOf(us)).toEqual(['analyst: DESCRIBE on 444455556666:links.eu_orders']);
  expect(stdout).toContain('links.eu_orders is imported as a link to sales.orders');
  expect(exitCode).toBe(0);
  LakeAssertions.fromStack(us).canRead(role, link.linkResource);
  expect(() => LakeAssertions.fromStack(us).cannotRead(role, link.linkResource)).toThrow(/It can/);
});

test('where the app makes the link too, a wrong target is an error', () => {
  const { stack, role, link } = linked();
  link.grants.read(role);
  const other = newStack(stack.node.root, 'Other');
  const target = LakeDatabase.named('hr', { catalogId: sales.catalogId });
  SharedDatabaseLink.fromLinkAttributes(other, 'Sales', { linkName: 'sales', target }).grants.read(newRole(other));

  expect(reportedIn(stack)).toContain('error link-without-target-grant at Other/Sales');
});

test('an import needs its name', () => {
  expect(() => SharedDatabaseLink.fromLinkAttributes(newStack(), 'Sales', { target: sales } as any)).toThrow(/^Eu\/Sales: linkName is not a string/);
});

test('a link has an ARN, and an L1 that takes it waits for it', () => {
  const { stack, role, link } = linked();
  link.grants.read(role);
  new CfnCrawler(stack, 'Crawler', { role: 'crawler', targets: {}, databaseName: link.databaseRef.databaseName });

  expect(flat(stack.resolve(link.linkArn))).toBe(`arn:<partition>:glue:${EU}:${CONSUMER}:database/sales`);
  expect(propertiesOf(stack, 'AWS::Glue::Crawler')[0].DatabaseName).toEqual({ Ref: Object.keys(resourcesOf(stack, 'AWS::Glue::Database'))[0] });
  expect(LakeDatabase.fromDatabase(link)).toBe(link.linkResource);
});
