import { CfnCondition, Fn, NestedStack, Stack, Validations } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import { Role } from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import { CfnPrincipalPermissions } from 'aws-cdk-lib/aws-lakeformation';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { AwsSolutionsChecks } from 'cdk-nag';
import {
  LakeAssertions, LakeDatabase, LakeEnforcedDefaults, LakeEnforcement, LakeFormationProvider, LakeGuardrail, LakePrincipal,
  LakeRegisteredLocation, LakeShare,
} from '../../src';
import { acknowledge, CONSUMER, linked, newApp, newRole, newStack, PRODUCER, reportedIn, US, warningsIn } from '../support/apps';
import { awaitedBy, GRANT, propertiesOf, resourcesOf } from '../support/templates';

const ENFORCEMENT = 'Custom::LakeEnforcement';
const marts = LakeDatabase.named('marts');

function created(stack: Stack) {
  const database = new glue.CfnDatabase(stack, 'Marts', { catalogId: stack.account, databaseInput: { name: 'marts' } });
  new glue.CfnTable(stack, 'Orders', { catalogId: stack.account, databaseName: database.ref, tableInput: { name: 'orders' } });
  return LakeDatabase.fromDatabase(database);
}

const share = (stack: Stack) => new LakeShare(stack, 'Share', { recipient: LakePrincipal.account(PRODUCER), sameOrganization: true });
const idsOf = (stack: Stack, type: string) => Object.keys(resourcesOf(stack, type));

describe('its place in the deploy', () => {
  test.each([['an env', () => newStack()], ['no env', () => new Stack(newApp(), 'Eu')]])('is after readers and before shares, with %s', (_, stackOf) => {
    const stack = stackOf();
    new LakeEnforcement(stack, 'Enforce', { database: marts });
    const role = newRole(stack);
    share(stack).read(created(stack));
    marts.grants.read(role);
    marts.grants.read(role, { tags: { tier: ['open'] }, anyDatabase: true });
    new CfnPrincipalPermissions(stack, 'ByHand', {
      principal: { dataLakePrincipalIdentifier: role.roleArn },
      resource: { database: { catalogId: stack.account, name: 'marts' } },
      permissions: ['ALTER'],
      permissionsWithGrantOption: [],
    }).node.addDependency(stack.node.findChild('Marts'));

    const resources = resourcesOf(stack);
    const [enforcement] = idsOf(stack, ENFORCEMENT);
    const [before, shares] = [awaitedBy(resources, enforcement), idsOf(stack, GRANT).filter((id) => id.includes(PRODUCER))];
    const readers = Object.keys(resources).filter((id) => /^(Marts|Orders|ByHand|LakeGrantAnalyst|LakeIam)/.test(id));
    expect([readers.length, shares.length]).toEqual([6, 2]);
    expect(readers.filter((id) => !before.has(id))).toEqual([]);
    expect(shares.filter((id) => !awaitedBy(resources, id).has(enforcement))).toEqual([]);
    expect(before.has(enforcement)).toBe(false);
  });

  test('orders other stacks too, and only those that grant there', () => {
    const app = newApp();
    const [lake, readers, others, shares] = ['Lake', 'Readers', 'Others', 'Shares'].map((id) => newStack(app, id));
    new LakeEnforcement(lake, 'Enforce', { database: marts });
    marts.grants.read(newRole(readers));
    LakeDatabase.named('hr').grants.read(newRole(others));
    marts.grants.read(newRole(newStack(app, 'Us', US)));
    share(shares).read(marts);

    expect(warningsIn(app)).toEqual([]);
    expect([lake, shares].map(({ dependencies }) => dependencies.map(({ stackName }) => stackName))).toEqual([['Readers'], ['Lake']]);
  });

  test('warns where the stacks deploy the other way round', () => {
    const app = newApp();
    const [shares, lake, readers] = ['Shares', 'Lake', 'Readers'].map((id) => newStack(app, id));
    lake.addStackDependency(shares);
    readers.addStackDependency(lake);
    new LakeEnforcement(lake, 'Enforce', { database: marts });
    marts.grants.read(newRole(readers));
    share(shares).read(marts);

    expect(warningsIn(app)).toEqual([expect.stringMatching(/cannot wait for the grants.* in Readers/), expect.stringMatching(/shares in Shares cannot wait/)]);
  });

  test.each<[string, (stack: Stack) => [Stack, Stack]]>([
    ['another stack', (stack) => [stack, newStack(stack.node.root as any, 'Readers')]],
    ['a nested stack', (stack) => [stack, new NestedStack(stack, 'Readers')]],
    ['the parent', (stack) => [new NestedStack(stack, 'Lake'), stack]],
  ])('closes no cycle, and raises no alarm, with the readers of a new database in %s', (_, split) => {
    const [lake, readers] = split(newStack());
    const database = created(lake);
    new LakeEnforcement(lake, 'Enforce', { database });
    database.grants.read(newRole(readers));

    expect(reportedIn(lake)).toEqual([]);
  });

  test('does not wait for a table that waits for it, nor for the grants on that', () => {
    const stack = newStack();
    const enforcement = new LakeEnforcement(stack, 'Enforce', { database: created(stack) });
    stack.node.findChild('Orders').node.addDependency(enforcement);
    marts.table('orders').grants.read(newRole(stack));

    expect(awaitedBy(resourcesOf(stack), 'Orders').has('Orders')).toBe(false);
  });

  test('takes the condition of its database', () => {
    const stack = newStack();
    new LakeEnforcement(stack, 'Enforce', { database: created(stack) });
    const condition = new CfnCondition(stack, 'IsOn', { expression: Fn.conditionEquals(stack.stackId, 'x') });
    for (const id of ['Marts', 'Orders']) (stack.node.findChild(id) as glue.CfnTable).cfnOptions.condition = condition;

    expect(Object.values(resourcesOf(stack, ENFORCEMENT))).toMatchObject([{ Condition: 'IsOn' }]);
  });
});

test.each<[string, (stack: Stack) => object, RegExp]>([
  ['a link', (stack) => ({ database: linked(stack).link.linkResource }), /a link holds no tables.*Enforce its target/],
  ["another account's database", () => ({ database: LakeDatabase.named('a', { catalogId: PRODUCER }) }), /own account's default catalog, received.*111122223333/],
  ['S3 Tables', () => ({ database: LakeDatabase.named('a', { catalogId: `${CONSUMER}:s3tablescatalog/b` }) }), /LakeRegisteredTableBucket/],
  ['another Region', () => ({ database: LakeDatabase.named('a', { region: US }) }), /in us-east-1\. Put it in a stack/],
  ['a table', () => ({ database: marts.table('a') }), /must be a database/],
  ['an empty list', () => ({ database: marts, tables: [] }), /tables is empty.*whole database/],
  ['a misspelled prop', () => ({ database: marts, table: ['a'] }), /'table' is not an option/],
  ['too many tables', () => ({ database: marts, tables: Array.from({ length: 1001 }, (_, index) => `t${index}`) }), /at most 1000 names, received 1001/],
])('refuses %s', (_, propsIn, message) => {
  const stack = newStack();

  expect(() => new LakeEnforcement(stack, 'Enforce', propsIn(stack) as any)).toThrow(message);
});

describe('what the checks make of it', () => {
  test.each<[string, (stack: Stack) => unknown, string[]]>([
    ['nothing', () => undefined, ['share-under-iam-control', 'share-under-iam-control']],
    ['an enforcement', (stack) => new LakeEnforcement(stack, 'Enforce', { database: marts }), []],
    ['an enforcement of one table', (stack) => new LakeEnforcement(stack, 'Enforce', { database: marts, tables: ['orders'] }),
      ['share-under-iam-control', 'share-under-iam-control']],
    ['cleared defaults', (stack) => new LakeEnforcedDefaults(stack, 'Defaults'), []],
    ['defaults that another stack clears in its own time', (stack) => new LakeEnforcedDefaults(newStack(stack.node.root as any, 'Other'), 'Defaults'),
      ['share-under-iam-control', 'share-under-iam-control']],
  ])('a share of a new database, beside %s', (_, add, rules) => {
    const stack = newStack();
    share(stack).read(created(stack));
    add(stack);

    expect(reportedIn(stack).map((line) => line.split(' ')[1])).toEqual(rules);
  });

  test.each<[string, object | undefined, string[]]>([
    ['not enforced', undefined, ['guardrail-undecided', 'guardrail-undecided']],
    ['enforced with its database', {}, []],
    ['enforced alone', { tables: ['orders'] }, []],
    ['beside one that is enforced', { tables: ['items'] }, ['guardrail-undecided', 'guardrail-undecided']],
  ])('a guardrail on a hybrid table that is %s', (_, props, rules) => {
    const stack = newStack();
    const [database, role] = [created(stack), newRole(stack)];
    new LakeRegisteredLocation(stack, 'Location', { bucket: Bucket.fromBucketName(stack, 'Lake', 'lake'), hybridAccess: true });
    database.grants.read(role);
    new LakeGuardrail(stack, 'Guard', { resource: database.table('orders'), allowedReaders: [role] });
    if (props) new LakeEnforcement(stack, 'Enforce', { database, ...props });

    expect(reportedIn(stack).map((line) => line.split(' ')[1])).toEqual(rules);
  });

  test('assertions believe an opt-in for its own role and table alone', () => {
    const stack = newStack();
    const [analyst, intern] = [newRole(stack), newRole(stack, 'Intern')];
    new LakeRegisteredLocation(stack, 'Location', { bucket: Bucket.fromBucketName(stack, 'Lake', 'lake'), hybridAccess: true });
    const orders = marts.table('orders');
    orders.grants.read(analyst, { columns: ['id'], optIn: true });
    orders.grants.read(intern, { columns: ['id'] });
    acknowledge(stack, 'more-than-asked');
    const access = LakeAssertions.fromStack(stack);

    access.canRead(analyst, orders.columns(['id']));
    access.cannotRead(analyst, orders.columns(['email']));
    expect(() => access.cannotRead(analyst, marts.table('items'))).toThrow('hybrid');
    expect(() => access.cannotRead(intern, orders.columns(['email']))).toThrow('hybrid');
    expect(() => access.canRead(intern, orders.columns(['id']))).toThrow('optIn');
  });
});

describe('the function', () => {
  function withAll(stack: Stack) {
    new LakeEnforcedDefaults(stack, 'Defaults');
    const database = created(stack);
    database.grants.read(newRole(stack), { optIn: true });
    new LakeEnforcement(stack, 'Enforce', { database });
    new LakeEnforcement(stack, 'Hr', { database: LakeDatabase.named('hr'), tables: ['people'] });
    return stack;
  }

  test("is one for the stack, and passes cdk-nag and the CDK's validator", () => {
    delete process.env.CDK_VALIDATION;
    const app = newApp();
    Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
    const stack = withAll(newStack(app));
    const reported = reportedIn(app);
    process.env.CDK_VALIDATION = 'false';

    expect(reported).toEqual([]);
    expect(idsOf(stack, 'AWS::Lambda::Function')).toEqual(['LakeProviderFunction']);
  });

  test('can update only the databases that it enforces whole', () => {
    const statements = propertiesOf(withAll(newStack()), 'AWS::IAM::Policy').flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
    const updated = statements.filter(({ Action }) => [Action].flat().includes('glue:UpdateDatabase'));

    expect(JSON.stringify(updated).match(/:database\/[^"]*/g)).toEqual([':database/marts']);
  });

  test('is no administrator where it only clears the defaults, and can be given a key', () => {
    const stack = newStack();
    new LakeEnforcedDefaults(stack, 'Defaults');
    new Key(stack, 'Key').grantDecrypt(LakeFormationProvider.of(stack));

    expect(idsOf(stack, 'Custom::LakeProviderAdministrator')).toEqual([]);
    expect(propertiesOf(stack, 'AWS::IAM::Policy')).toMatchObject([{ Roles: [{ Ref: 'LakeProviderRole' }], PolicyDocument: { Statement: [{ Action: 'kms:Decrypt' }] } }]);
  });

  test('closes no cycle with a database that has no name', () => {
    const stack = newStack();
    new LakeEnforcedDefaults(stack, 'Defaults');
    const database = new glue.CfnDatabase(stack, 'Unnamed', { catalogId: stack.account, databaseInput: {} });
    new LakeEnforcement(stack, 'Enforce', { database: LakeDatabase.fromDatabase(database) });

    expect(awaitedBy(resourcesOf(stack), 'Unnamed').has('Unnamed')).toBe(false);
  });

  test('works with a precreated role', () => {
    const stack = newStack();
    Role.customizeRoles(stack, { usePrecreatedRoles: { 'Eu/Analyst': 'analyst', 'Eu/LakeFormationProvider/Role': 'provider' } });

    expect(JSON.stringify(propertiesOf(withAll(stack), 'Custom::LakeProviderAdministrator'))).toContain('role/provider');
  });
});
