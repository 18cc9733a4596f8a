import { App, Stack, Validations } from 'aws-cdk-lib';
import * as s3 from 'aws-cdk-lib/aws-s3';
import * as library from '../../../src';
import { CONSUMER, EU, newApp, newRole, newStack, PRODUCER, reportedIn } from '../../support/apps';
import { awaitedBy, GRANT, grantsOf, policiesOf, resourcesOf, synthesize, templateOf } from '../../support/templates';

type Library = typeof library;
type Request = Pick<library.LakeGrantOptions, 'grantee' | 'resource'>;

/** The library's modules again, over the same CDK, as when two packages need different versions. */
function loadCopy(): Library {
  const submodules = ['aws-glue', 'aws-iam', 'aws-lakeformation', 'cx-api'].map((name) => `aws-cdk-lib/${name}`);
  for (const name of ['constructs', 'aws-cdk-lib', ...submodules]) {
    const shared = jest.requireActual(name);
    jest.doMock(name, () => shared);
  }
  let copy: Library | undefined;
  jest.isolateModules(() => {
    copy = jest.requireActual('../../../src');
  });
  return copy!;
}

const one = library;
const other = loadCopy();
const { INSERT, SELECT } = library.LakePermission;

const salesOf = (copy: Library) => copy.LakeDatabase.named('sales', { catalogId: PRODUCER });
const ordersOf = (copy: Library) => copy.LakeDatabase.named('shop').table('orders');

function grant(copy: Library, stack: Stack, options: Request, permission = SELECT) {
  const id = `Set${stack.node.children.length}`;
  return new copy.LakeFormationGrantSet(stack, id).add({ ...options, permissions: [permission] });
}

/** The types of all that the stack's one grant waits for. */
function awaitedByGrant(stack: Stack): string[] {
  const resources = resourcesOf(stack);
  const [id] = Object.keys(resourcesOf(stack, GRANT));
  return [...awaitedBy(resources, id)].map((awaited) => resources[awaited].Type);
}

test('the copies have classes of their own, and share the CDK', () => {
  expect(other.LakePrincipal).not.toBe(one.LakePrincipal);
  expect(Object.getPrototypeOf(other.SharedDatabaseLink)).toBe(Object.getPrototypeOf(one.SharedDatabaseLink));
});

test('grants of both merge in one ledger', () => {
  const stack = newStack();
  const grantee = newRole(stack);
  grant(one, stack, { grantee, resource: ordersOf(one) }, SELECT);
  grant(other, stack, { grantee, resource: ordersOf(other) }, INSERT);

  expect(grantsOf(stack)).toEqual([`<Analyst>: INSERT,SELECT on ${CONSUMER}:shop.orders`]);
});

test('conflicts between them are refused', () => {
  const app = newApp();
  const [first, second] = [newStack(app, 'First'), newStack(app, 'Second')];
  const grantee = newRole(first);
  grant(one, first, { grantee, resource: ordersOf(one) });
  new one.TableLinkDatabase(first, 'Links', { databaseName: 'links' });

  expect(() => grant(other, second, { grantee, resource: ordersOf(other) })).toThrow('(duplicate-grant)');
  const someColumns = ordersOf(other).columns(['id']);
  expect(() => grant(other, first, { grantee, resource: someColumns })).toThrow('widen a column limit');
  expect(() => new other.TableLinkDatabase(second, 'Links', { databaseName: 'links' })).toThrow('already creates');
});

test("a link takes the other's share, resource and principal", () => {
  const app = newApp();
  const [producer, consumer] = [newStack(app, 'Producer', EU, PRODUCER), newStack(app, 'Consumer')];
  const share = new one.LakeShare(producer, 'Share', { recipient: other.LakePrincipal.account(CONSUMER) });
  share.read(salesOf(other));
  const link = new other.SharedDatabaseLink(consumer, 'Sales', { target: share.database(salesOf(one)) });
  link.grants.read(one.LakePrincipal.allIamPrincipals(CONSUMER));

  expect(grantsOf(consumer)).toContain(`${CONSUMER}:IAMPrincipals: SELECT on ${PRODUCER}:sales.*`);
  expect(consumer.dependencies.map(String)).toEqual(['Producer']);
});

test("a grant waits for the other's tag in another stack", () => {
  const app = newApp();
  const [tags, grants] = [newStack(app, 'Tags'), newStack(app, 'Grants')];
  const tier = new one.LakeTagDefinition(tags, 'Tier', { tagKey: 'tier', tagValues: ['open'] });
  grant(other, grants, { grantee: newRole(grants), resource: tier.tablesWith(['open']) });
  synthesize(app);

  expect(grants.dependencies.map(String)).toEqual(['Tags']);
});

test("a grant waits for the other's administrator and acceptor", () => {
  const stack = newStack();
  grant(one, stack, { grantee: newRole(stack), resource: salesOf(one).allTables() });
  new other.DeployRoleAdministrator(stack, 'Admin');
  new other.LakeShareAcceptor(stack, 'Accept', { producerAccountId: PRODUCER });

  expect(awaitedByGrant(stack)).toContain('AWS::LakeFormation::DataLakeSettings');
  expect(awaitedByGrant(stack)).toContain('Custom::LakeShareAcceptor');
});

test("a role's IAM from both goes into one policy", () => {
  const stack = newStack();
  const role = newRole(stack);
  new one.SharedDatabaseLink(stack, 'A', { target: salesOf(one), linkName: 'a' }).grants.read(role);
  new other.SharedDatabaseLink(stack, 'B', { target: salesOf(other), linkName: 'b' }).grants.read(role);

  expect(policiesOf(stack)).toHaveLength(1);
});

test('the guardrails of both hold', () => {
  const stack = newStack();
  const grantee = newRole(stack);
  const people = other.LakeDatabase.named('hr').table('people');
  new one.LakeGuardrail(stack, 'Orders', { resource: ordersOf(one), allowedReaders: [] });
  new other.LakeGuardrail(stack, 'People', { resource: people, allowedReaders: [] });
  new other.LakeFormationGrantSet(stack, 'ByOther').add({ grantee, resource: ordersOf(other), permissions: [SELECT] });
  new one.LakeFormationGrantSet(stack, 'ByOne').add({ grantee, resource: people, permissions: [SELECT] });

  expect(reportedIn(stack).filter((line) => line.includes('guardrail-broken')).sort())
    .toEqual(['error guardrail-broken at Eu/ByOne', 'error guardrail-broken at Eu/ByOther']);
});

test('each finding comes once', () => {
  const stack = newStack();
  new one.SharedDatabaseLink(stack, 'Unused', { target: salesOf(one) });
  new other.LakeFormationGrantSet(stack, 'Empty');
  Validations.of(stack.node.root).addPlugins(new other.LakeFormationChecks());

  expect(reportedIn(stack).filter((line) => line.includes('link-without-describe'))).toHaveLength(1);
});

describe('an app whose constructs come from either copy', () => {
  /** Each use of the library asks `next` which copy to take. */
  function build(next: () => Library): App {
    const app = newApp();
    const [producer, consumer] = [newStack(app, 'Producer', EU, PRODUCER), newStack(app, 'Consumer')];
    const sales = next().LakeDatabase.named('sales');
    new (next().LakeFormationSettings)(producer, 'Settings', { crossAccountVersion: 4 });
    new (next().DeployRoleAdministrator)(producer, 'Admin');
    new (next().LakeRegisteredLocation)(producer, 'Data', { bucket: s3.Bucket.fromBucketName(producer, 'B', 'data') });
    const tier = new (next().LakeTagDefinition)(producer, 'Tier', { tagKey: 'tier', tagValues: ['open'] });
    tier.attach(sales, 'open');
    grant(next(), producer, { grantee: newRole(producer), resource: tier.tablesWith(['open']) });
    const share = new (next().LakeShare)(producer, 'Share', { recipient: next().LakePrincipal.account(CONSUMER) });
    share.read(sales);

    const analyst = newRole(consumer);
    new (next().LakeShareAcceptor)(consumer, 'Accept', { producerAccountId: PRODUCER });
    new (next().SharedDatabaseLink)(consumer, 'Sales', { target: share.database(sales) }).grants.read(analyst);
    const { database } = new (next().TableLinkDatabase)(consumer, 'Links', { databaseName: 'links' });
    const target = share.table(sales.table('orders'));
    new (next().SharedTableLink)(consumer, 'Orders', { target, database }).grants.read(analyst);
    // Only the acceptor's fingerprint shows whether it saw this link.
    const elsewhere = { linkGrantsManagedElsewhere: true, targetGrantsManagedElsewhere: true };
    const web = next().LakeDatabase.named('web', { catalogId: PRODUCER });
    new (next().SharedDatabaseLink)(consumer, 'Web', { target: web, ...elsewhere });
    return app;
  }

  function outcomeOf(app: App): object[] {
    synthesize(app);
    const stacks = app.node.children.filter(Stack.isStack);
    return stacks.map((stack) => ({ template: templateOf(stack), waitsFor: stack.dependencies.map(String) }));
  }

  test.each([2, 3, 5])('has the templates of one copy, with one use in %i from the other', (period) => {
    const expected = outcomeOf(build(() => one));
    for (let offset = 0; offset < period; offset++) {
      let count = offset;
      expect(outcomeOf(build(() => count++ % period === 0 ? other : one))).toEqual(expected);
    }
  });
});
