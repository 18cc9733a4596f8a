import { CfnCondition, CfnResource, Fn, RemovalPolicy, Stack } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { LakeAssertions, LakeDatabase, LakeEnforcement, LakeGuardrail, LakeLocation, LakePrincipal, LakeRegisteredLocation, LakeShare, LakeTagDefinition, SharedDatabaseLink } from '../../src';
import { CONSUMER, EU, euSales, linked, newApp, newRole, newStack, PRODUCER, reportedIn, sales, twoRegions, US } from '../support/apps';
import { arnsAllowed, GRANT, grantsOf, resourcesOf, synthesize } from '../support/templates';

const marts = LakeDatabase.named('marts');
const open = { tags: { tier: ['open'] }, anyDatabase: true };
const byTags = (catalogId: string) =>
  JSON.stringify({ LFTagPolicy: { CatalogId: catalogId, Expression: [{ TagKey: 'tier', TagValues: ['open'] }], ResourceType: 'TABLE' } });

function created(stack: Stack, name = 'marts') {
  const databaseInput = { name, createTableDefaultPermissions: [] };
  return LakeDatabase.fromDatabase(new glue.CfnDatabase(stack, name, { catalogId: stack.account, databaseInput }));
}

describe('with no link', () => {
  test.each<[string, (role: iam.Role) => unknown, string]>([
    ['read', (role) => marts.grants.read(role), 'SELECT on 444455556666:marts.*'],
    ['a limit', (role) => marts.table('a').grants.read(role, { excludeColumns: ['b'] }), 'SELECT on 444455556666:marts.a(all but b)'],
    ['write', (role) => marts.grants.write(role, { tables: ['a'] }), 'DELETE,INSERT on 444455556666:marts.a'],
    ['readWrite', (role) => marts.table('a').grants.readWrite(role, { alter: true }), 'ALTER,DELETE,INSERT,SELECT on 444455556666:marts.a'],
    ['drop', (role) => marts.table('a').grants.drop(role), 'DROP on 444455556666:marts.a'],
    ['createTables', (role) => marts.grants.createTables(role), 'CREATE_TABLE on 444455556666:marts'],
    ['tags', (role) => marts.grants.read(role, open), `SELECT on ${byTags(CONSUMER)}`],
  ])('%s makes its grants', (_, call, expected) => {
    const role = newRole(newStack());
    LakeEnforcement.assumeEnforced(role.stack);
    call(role);
    const onDatabase = expected.includes(byTags(CONSUMER)) ? [`<Analyst>: DESCRIBE on ${CONSUMER}:marts`] : [];

    expect(grantsOf(role.stack)).toEqual([...onDatabase, `<Analyst>: ${expected}`]);
    expect(reportedIn(role)).toEqual([]);
  });

  test('its IAM covers only what is granted', () => {
    const role = newRole(newStack());
    marts.table('orders').grants.read(role);

    expect(arnsAllowed(role.stack, 'glue:GetTable')).toEqual(['catalog', 'database/marts', 'table/marts/orders'].map((arn) => `${EU}:${CONSUMER}:${arn}`));
    expect(arnsAllowed(role.stack, 'lakeformation:GetDataAccess')).toEqual(['*']);
    expect(arnsAllowed(role.stack, 'glue:UpdateTable')).toEqual([]);
  });

  test("it is merged with a link's grant on the target, under that grant's ID", () => {
    const [alone, both] = [linked(), linked()];
    for (const { link, role } of [alone, both]) link.grants.read(role);
    sales.grants.write(both.role);

    expect(Object.keys(resourcesOf(both.stack, GRANT))).toEqual(Object.keys(resourcesOf(alone.stack, GRANT)));
    expect(grantsOf(both.stack)).toContain('<Analyst>: DELETE,INSERT,SELECT on 111122223333:sales.*');
  });

  test("it lands in the scope, else the grantee's stack, else the object's", () => {
    const app = newApp();
    const [data, roles, more] = ['Data', 'Roles', 'More'].map((id) => newStack(app, id));
    const database = created(data);
    database.grants.read(newRole(roles, 'A', { roleName: 'a' }), { scope: more });
    database.grants.read(newRole(roles, 'B', { roleName: 'b' }));
    database.grants.read(newRole(newStack(app, 'Us', US), 'C', { roleName: 'c' }));
    database.grants.read(LakePrincipal.quickSightGroup('d', EU));
    const holders = (stack: Stack) => grantsOf(stack).map((line) => line.split(': ')[0].slice(-1));

    expect([more, roles, data].map(holders)).toEqual([['a'], ['>'], ['d', 'c']]);
    expect(roles.dependencies).toContain(data);
  });

  test('a reader whose stack is full gets one more table from another stack', () => {
    const { stack, role, link } = linked();
    const more = newStack(stack.node.root, 'More');
    link.grants.read(role, { tables: ['orders'] });
    link.target.table('returns').grants.read(role, { scope: more });

    expect(grantsOf(more)).toEqual(['<Fn::ImportValue>: SELECT on 111122223333:sales.returns']);
    LakeAssertions.fromStack(stack).canRead(role, link.linkResource.table('returns'));
  });

  test("a reader of another account's catalog is not asked for the link that others use", () => {
    const { stack, role, link } = linked();
    link.grants.read(role);
    sales.grants.read(newRole(stack, 'Spark'));

    expect(reportedIn(stack)).toEqual([]);
  });

  test('a grant and its IAM follow the condition of the database', () => {
    const role = newRole(newStack());
    const database = created(role.stack);
    const expression = Fn.conditionEquals(role.stack.partition, 'aws');
    (role.stack.node.findChild('marts') as CfnResource).cfnOptions.condition = new CfnCondition(role.stack, 'Has', { expression });
    database.grants.read(role, { removalPolicy: RemovalPolicy.RETAIN });

    expect(Object.values(resourcesOf(role.stack, GRANT, 'AWS::IAM::Policy')).map(({ Condition }) => Condition)).toEqual(['Has', 'Has']);
  });

  test('a guardrail counts it', () => {
    const role = newRole(newStack());
    marts.grants.read(role);
    new LakeGuardrail(role.stack, 'Pii', { resource: marts.table('people'), allowedReaders: [newRole(role.stack, 'Other')] });

    expect(() => synthesize(role)).toThrow(/role Eu\/Analyst of \d+ can read/);
  });

  test.each<[string, (stacks: { eu: Stack; us: Stack }) => unknown, RegExp]>([
    ['no stack is known', () => marts.grants.read(LakePrincipal.quickSightGroup('d', EU)), /no stack there .* \{ scope: stack \}/],
    ['the role is in another Region', ({ us }) => euSales.grants.read(newRole(us)), /must deploy in .* eu-west-1/],
    ['the scope is in another Region', ({ eu, us }) => euSales.grants.read(newRole(eu), { scope: us }), /scope is elsewhere, received Us/],
    ['the stack has no env', ({ eu }) => euSales.grants.read(newRole(new Stack(eu.node.root, 'Any'))), /cannot be told whether Any/],
    ['the grantee is an account', ({ eu }) => created(eu).grants.read(LakePrincipal.account(PRODUCER)), /use a LakeShare/],
    ['the grantee is of another account', ({ eu }) => created(eu).grants.read(new iam.ArnPrincipal(`arn:aws:iam::${PRODUCER}:role/a`)), /use a LakeShare/],
    ['it is a link', ({ eu }) => linked(eu).link.linkResource.grants.read(newRole(eu, 'B')), /Use link.grants/],
    ['Athena has no link to shared data', ({ eu }) => sales.grants.read(newRole(eu), { athena: true }), /only through a link/],
    ['an option is misspelled', ({ eu }) => marts.grants.read(newRole(eu), { table: ['a'] } as any), /^The grants of database 'marts': 'table' is not an option/],
  ])('it is refused where %s', (_, call, message) => expect(() => call(twoRegions())).toThrow(message));
});

describe('by tags', () => {
  test("a link grants on its owner's tags, and the IAM stays in its database", () => {
    const { stack, role, link } = linked();
    link.grants.read(role, open);

    expect(grantsOf(stack)).toEqual(['<Analyst>: DESCRIBE on 444455556666:sales', `<Analyst>: SELECT on ${byTags(PRODUCER)}`]);
    expect(arnsAllowed(stack, 'glue:GetTable').filter((arn) => arn.includes('*'))).toEqual([PRODUCER, CONSUMER].map((id) => `${EU}:${id}:table/sales/*`));
    expect(reportedIn(stack)).toEqual([]);
  });

  test('a column with another value cannot be read, and the rest can', () => {
    const role = newRole(newStack());
    const tier = new LakeTagDefinition(role.stack, 'Tier', { tagKey: 'tier', tagValues: ['open', 'pii'] });
    LakeEnforcement.assumeEnforced(role.stack);
    tier.attach(marts, 'open');
    tier.attach(marts.table('people').columns(['email']), 'pii');
    marts.grants.read(role, open);
    const access = LakeAssertions.fromStack(role.stack);

    access.canRead(role, marts.table('people').columns(['id']));
    expect(() => access.canRead(role, marts.table('people'))).toThrow(/does not cover/);
    access.cannotRead(role, marts.table('people').columns(['email']));
  });

  test('a permission on the database is left as it is, and shows the database', () => {
    const role = newRole(newStack());
    LakeEnforcement.assumeEnforced(role.stack);
    marts.grants.read(role, open);
    marts.grants.createTables(role);

    expect(grantsOf(role.stack)).toEqual([`<Analyst>: CREATE_TABLE on ${CONSUMER}:marts`, `<Analyst>: SELECT on ${byTags(CONSUMER)}`]);
  });

  test.each<[object, RegExp]>([
    [{ anyDatabase: true }, /anyDatabase is for a call by tags/],
    [{ tags: {} }, /1 to 5 tag keys/],
    [{ tags: null }, /1 to 5 tag keys/],
    [{ tags: { tier: [] } }, /is empty/],
    [{ ...open, tables: ['a'] }, /tags cannot go with tables/],
    [{ ...open, excludeColumns: { a: ['b'] } }, /tags cannot go with excludeColumns/],
    [{ excludeColumns: { a: ['b'] } }, /pass tags: \{ tier/],
  ])('%j is refused', (options, message) => expect(() => marts.grants.read(newRole(newStack()), options)).toThrow(message));

  test('it is refused where the target is granted elsewhere, since nothing would carry the limit', () => {
    const link = new SharedDatabaseLink(newStack(), 'Sales', { target: sales, targetGrantsManagedElsewhere: true });

    expect(() => link.grants.read(newRole(link.stack), open)).toThrow(/no grant that could carry a limit/);
  });
});

describe('creating tables', () => {
  const locationOf = (catalogId: string, arn: string) => expect.stringMatching(new RegExp(`DATA_LOCATION_ACCESS on .*"${catalogId}".*${arn}`));

  test('it grants the location, and nothing on tables or files', () => {
    const role = newRole(newStack());
    const location = new LakeRegisteredLocation(role.stack, 'Lake', { bucket: Bucket.fromBucketName(role.stack, 'B', 'lake'), prefix: 'marts' });
    marts.grants.createTables(role, { location });

    expect(grantsOf(role.stack)).toEqual(['<Analyst>: CREATE_TABLE on 444455556666:marts', locationOf(CONSUMER, 'lake/marts')]);
    expect(arnsAllowed(role.stack, 'glue:CreateTable')).toContain(`${EU}:${CONSUMER}:table/marts/*`);
    expect(arnsAllowed(role.stack, 's3:PutObject')).toHaveLength(1);
    expect(reportedIn(role)).toEqual([]);
  });

  test("through a link across Regions, the location is the owner's and is granted in the target's Region", () => {
    const { eu, us } = twoRegions();
    const link = new SharedDatabaseLink(us, 'Sales', { target: euSales, targetScope: eu });
    link.grants.createTables(newRole(eu, 'Dbt', { roleName: 'dbt' }), { location: LakeLocation.fromArn('arn:aws:s3:::lake/sales'), existingTables: true });

    expect(grantsOf(eu)).toEqual([
      '<Dbt>: ALTER,DROP on 111122223333:sales.*', '<Dbt>: CREATE_TABLE on 111122223333:sales', locationOf(PRODUCER, 'lake/sales'),
    ]);
    expect(grantsOf(us)).toEqual(['dbt: DESCRIBE on 444455556666:sales']);
    expect(reportedIn(eu)).toEqual([]);
  });

  test('a share that lacks it fails synth', () => {
    const app = newApp();
    const share = new LakeShare(newStack(app, 'Producer', EU, PRODUCER), 'Share', { recipient: LakePrincipal.account(CONSUMER) });
    share.read(sales);
    const stack = newStack(app);
    new SharedDatabaseLink(stack, 'Sales', { target: share.database(sales) }).grants.createTables(newRole(stack));

    expect(() => synthesize(app)).toThrow(/CREATE_TABLE/);
  });

  test('what is no location is refused', () => {
    expect(() => marts.grants.createTables(newRole(newStack()), { location: 's3://lake' as any })).toThrow(/location is not a location, received 's3:\/\/lake'/);
  });
});
