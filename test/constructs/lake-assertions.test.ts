import { CfnParameter, Stack } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lakeformation from 'aws-cdk-lib/aws-lakeformation';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { LakeAssertions, LakeDatabase, LakeEnforcement, LakePrincipal, LakeTable, LakeTagExpression, SharedDatabaseLink } from '../../src';
import {
  acknowledge, CONSUMER, EU, euSales, grant, linked, newApp, newRole, newStack, PRODUCER, sales, tableLinked, twoRegions,
} from '../support/apps';
import { synthesize } from '../support/templates';

const orders = sales.table('orders');

function outcomes(stack: Stack, grantee: iam.IGrantable, ...resources: any[]) {
  const access = LakeAssertions.fromStack(stack);
  const passes = (assertion: () => void) => {
    try {
      assertion();
      return true;
    } catch (error) {
      if (!String(error).includes('Expected ')) throw error;
      return false;
    }
  };
  return resources.map((resource) =>
    [passes(() => access.canRead(grantee, resource)) && 'can', passes(() => access.cannotRead(grantee, resource)) && 'cannot'].filter(Boolean).join() || 'neither');
}

test.each([['an env', () => newStack()], ['no env', () => new Stack(newApp(), 'Eu')]])('columns, tables and databases, with %s', (_, stackOf) => {
  const { stack, role, link } = linked(stackOf());
  link.grants.read(role, { tables: ['orders', 'items'], excludeColumns: { orders: ['email'] } });

  expect(outcomes(stack, role, orders.columns(['id']), orders.columns(['email']), orders, sales.table('items'), link.linkResource.table('items'), sales.table('payroll'), sales))
    .toEqual(['can', 'cannot', 'neither', 'can', 'can', 'cannot', 'neither']);
});

test('an unnamed role is followed across Regions', () => {
  const { eu, us } = twoRegions();
  const [reader, other] = [newRole(us), newRole(eu)];
  new SharedDatabaseLink(us, 'Sales', { target: euSales, targetScope: eu }).grants.read(reader);

  expect([outcomes(us, reader, euSales), outcomes(eu, other, euSales)]).toEqual([['can'], ['cannot']]);
});

test('a table link, and a filter that hides no one knows what', () => {
  const { stack, role, link } = tableLinked();
  link.grants.read(role, { dataFilter: 'eu' });

  expect(outcomes(stack, role, link.linkResource, orders.columns(['email']))).toEqual(['neither', 'neither']);
  expect(() => LakeAssertions.fromStack(stack).canRead(role, orders.dataFilter('eu'))).not.toThrow();
});

test.each<[string, (stack: Stack, role: iam.Role) => unknown]>([
  ['tags that the app does not attach', (stack, role) => grant(stack, role, LakeTagExpression.tables({ tier: ['gold'] }, { catalogId: PRODUCER }), 'SELECT')],
  ['a table name from a parameter', (stack, role) => grant(stack, role, sales.table(new CfnParameter(stack, 'Table').valueAsString), 'SELECT')],
  ['a principal from a parameter', (stack) => grant(stack, new iam.ArnPrincipal(new CfnParameter(stack, 'Arn').valueAsString), orders, 'SELECT')],
  ['grants managed elsewhere', (stack, role) => new SharedDatabaseLink(stack, 'Sales', { target: sales, targetGrantsManagedElsewhere: true }).grants.read(role)],
])('"cannot tell" passes neither assertion: %s', (_, add) => {
  const stack = newStack();
  const role = newRole(stack);
  add(stack, role);

  expect(outcomes(stack, role, orders)).toEqual(['neither']);
  expect(() => LakeAssertions.fromStack(stack).cannotRead(role, orders)).toThrow(/Cannot tell: /);
});

const PROVIDER = `arn:aws:iam::${CONSUMER}:saml-provider/idp`;
const DIRECTORY_ID = '12345678-90ab-cdef-1234-567890abcdef';

test.each([
  ['SAML', LakePrincipal.samlGroup(PROVIDER, 'analysts'), LakePrincipal.samlUser(PROVIDER, 'ana')],
  ['QuickSight', LakePrincipal.quickSightGroup('analysts', EU), LakePrincipal.quickSightUser('ana', EU)],
  ['Identity Center', LakePrincipal.identityCenterGroup(DIRECTORY_ID), LakePrincipal.identityCenterUser(DIRECTORY_ID)],
])("a %s group's grant may reach any user of its directory, and reaches no role", (_, group, user) => {
  const stack = newStack();
  const role = newRole(stack);
  const people = LakeDatabase.named('hr').table('people');
  LakeEnforcement.assumeEnforced(stack);
  grant(stack, group, people, 'SELECT');

  expect([outcomes(stack, user, people), outcomes(stack, role, people)]).toEqual([['neither'], ['cannot']]);
});

test('a missing link or policy fails canRead and protects nothing', () => {
  const { stack, role, link } = linked();
  const linkless = newRole(stack, 'Linkless');
  link.grants.read(role, { attachIam: false });
  grant(stack, linkless, LakeDatabase.named('hr', { catalogId: PRODUCER }).allTables(), 'SELECT');
  synthesize(stack);
  const access = LakeAssertions.fromStack(stack);

  expect(() => access.canRead(role, orders)).toThrow(/Expected role Eu\/Analyst of 444455556666 to read table 'sales.orders'.*\n.*Fix: Allow glue:GetTable/);
  expect(() => access.cannotRead(role, orders)).toThrow(/It can: .* because of Eu\/Sales/);
  expect(() => access.canRead(linkless, LakeDatabase.named('hr', { catalogId: PRODUCER }))).toThrow(/new SharedDatabaseLink/);
});

test('a name that was likely not meant proves nothing', () => {
  const { stack, role, link } = linked();
  link.grants.read(role);

  expect(() => LakeAssertions.fromStack(stack).cannotRead(role, LakeDatabase.named('sale'))).toThrow(/did you mean 'sales'/);
  expect(() => LakeAssertions.fromStack({} as any)).toThrow(/not a Stack/);
});

describe('with a lake of its own', () => {
  function ownLake(stack = newStack()) {
    const bucket = new s3.Bucket(stack, 'Data');
    const { ref } = new glue.CfnDatabase(stack, 'Db', { catalogId: stack.account, databaseInput: { name: 'own', createTableDefaultPermissions: [] } });
    const tableInput = { name: 'orders', storageDescriptor: { location: bucket.s3UrlForObject('orders/') } };
    const table = LakeTable.fromCfnTable(new glue.CfnTable(stack, 'T', { catalogId: stack.account, databaseName: ref, tableInput }));
    return { stack, bucket, table, role: newRole(stack) };
  }
  const onFiles = (resource: string, effect = iam.Effect.ALLOW) => new iam.PolicyStatement({ effect, actions: ['s3:GetObject'], resources: [resource] });

  test('the deploy role of a stack with no env is not taken for an unnamed role', () => {
    const { stack, table, role } = ownLake(new Stack(newApp(), 'Eu'));

    expect(outcomes(stack, role, table)).toEqual(['cannot']);
  });

  test.each([['eu-*', false, 'neither'], ['eu-*', true, 'cannot'], ['us-*', false, 'cannot']])('a bucket with a generated name, and an Allow of %s (denied: %s)', (pattern, isDenied, expected) => {
    const { stack, bucket, table, role } = ownLake();
    role.addToPolicy(onFiles(`arn:aws:s3:::${pattern}/*`));
    if (isDenied) role.addToPolicy(onFiles(bucket.arnForObjects('*'), iam.Effect.DENY));

    expect(outcomes(stack, role, table)).toEqual([expected]);
  });

  test.each([['lakeformation', 'can'], ['glue', 'neither']])("a location's role that trusts %s", (service, expected) => {
    const { stack, bucket, table, role } = ownLake();
    const reader = newRole(stack, 'Reader', { assumedBy: new iam.ServicePrincipal(`${service}.amazonaws.com`) });
    bucket.grantRead(reader);
    new lakeformation.CfnResource(stack, 'Location', { resourceArn: bucket.bucketArn, useServiceLinkedRole: false, roleArn: reader.roleArn });
    table.grants.read(role);
    acknowledge(stack, 'location-role');

    expect(outcomes(stack, role, table)).toEqual([expected]);
  });
});
