import { App, CfnParameter, Stack } from 'aws-cdk-lib';
import * as athena from 'aws-cdk-lib/aws-athena';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as s3 from 'aws-cdk-lib/aws-s3';
import {
  LakeDatabase, LakeDataFilter, LakeEnforcement, LakeEngine, LakePrincipal, LakeRegisteredLocation, LakeTagDefinition,
} from '../../../../src';
import { grant, linked, newApp, newRole, newStack, reportedIn, US } from '../../../support/apps';
import { lakelinks } from '../../../support/command-line';
import { ownLake, OwnLake } from '../../../support/own-lake';

const OPEN = { tags: { tier: ['open'] } };
const NO_EMAIL = { excludeColumns: ['email'] };
const [ERROR, WARNING] = [['error'], ['warning']];

const severitiesIn = (stack: Stack) => reportedIn(stack).filter((line) => line.includes(' more-than-asked ')).map((line) => line.split(' ')[0]);
const database = (stack: Stack, name: string, more: object = { createTableDefaultPermissions: [] }) =>
  LakeDatabase.fromDatabase(new glue.CfnDatabase(stack, name, { catalogId: stack.account, databaseInput: { name, ...more } }));
const workGroup = (stack: Stack, name: string, enabled = false) =>
  new athena.CfnWorkGroup(stack, name, { name, workGroupConfiguration: { managedQueryResultsConfiguration: { enabled } } });

function judged(build: (lake: OwnLake & { location: LakeRegisteredLocation }) => unknown) {
  const lake = ownLake();
  build({ ...lake, location: new LakeRegisteredLocation(lake.stack, 'Location', { bucket: lake.bucket }) });
  return severitiesIn(lake.stack);
}

function filtered({ stack, people, role }: OwnLake, columns = ['id', 'email']) {
  new LakeDataFilter(stack, 'Few', { table: people, filterName: 'few', rows: "id < '5'", columns });
  people.grants.read(role, { dataFilter: 'few' });
}

function tagged({ hr, people, tier }: OwnLake) {
  const tag = tier();
  tag.attach(hr, 'open');
  tag.attach(people.columns(['email']), 'pii');
  return tag;
}

describe('a role that may not read email', () => {
  test.each<[string, string[], (lake: OwnLake) => unknown]>([
    ['nothing else', [], () => {}],
    ['tags that reach email', ERROR, ({ hr, role, tier }) => [tier().attach(hr, 'open'), hr.grants.read(role, OPEN)]],
    ['tags that leave email out', [], (lake) => [tagged(lake), lake.hr.grants.read(lake.role, OPEN)]],
    ["another role's tags", [], ({ stack, hr, tier }) => [tier().attach(hr, 'open'), hr.grants.read(newRole(stack, 'Other'), OPEN)]],
    ['a grant to everyone', ERROR, ({ stack, people }) => grant(stack, LakePrincipal.allIamPrincipals(), people, 'SELECT')],
    ['a grant of id to everyone', [], ({ stack, people }) => grant(stack, LakePrincipal.allIamPrincipals(), people.columns(['id']), 'SELECT')],
    ['a filter that has email', ERROR, filtered],
    ['a filter that has not', [], (lake) => filtered(lake, ['id'])],
    ['the bucket', ERROR, ({ bucket, role }) => bucket.grantRead(role)],
    ['another folder', [], ({ bucket, role }) => bucket.grantRead(role, 'logs/*')],
    ['a bucket that a parameter names', WARNING, ({ stack, role }) =>
      s3.Bucket.fromBucketName(stack, 'Scripts', new CfnParameter(stack, 'Name').valueAsString).grantRead(role)],
    ['a policy from elsewhere', WARNING, ({ stack, role }) => role.addManagedPolicy(iam.ManagedPolicy.fromManagedPolicyName(stack, 'P', 'corp'))],
    ['a second table over the files', ERROR, ({ table, role }) => table('raw', { storageDescriptor: { location: 's3://lake/people/' } }).grants.read(role)],
    ['the same, with the same columns and limit', [], ({ table, role }) =>
      table('raw', { storageDescriptor: { location: 's3://lake/people/', columns: [{ name: 'id' }, { name: 'email' }] } }).grants.read(role, NO_EMAIL)],
  ])('and has %s', (_, expected, add) => {
    expect(judged((lake) => [lake.people.grants.read(lake.role, NO_EMAIL), add(lake)])).toEqual(expected);
  });
});

test.each<[string, string[], Parameters<typeof judged>[0]]>([
  ['a filter beside tags', ERROR, (lake) => [filtered(lake), lake.tier().attach(lake.hr, 'open'), lake.hr.grants.read(lake.role, OPEN)]],
  ['a filter beside writing', ERROR, (lake) => [filtered(lake), lake.people.grants.write(lake.role)]],
  ['a filter beside a list of columns', [], (lake) => [filtered(lake), lake.people.grants.read(lake.role, { columns: ['id'] })]],
  ['a list of all its columns beside the bucket', [], ({ people, role, bucket }) => [people.grants.read(role, { columns: ['id', 'email'] }), bucket.grantRead(role)]],
  ['no limit beside the bucket', [], ({ people, role, bucket }) => [people.grants.read(role), bucket.grantRead(role)]],
  ['tags that hide a column beside the bucket', ERROR, (lake) => [tagged(lake), lake.hr.grants.read(lake.role, OPEN), lake.bucket.grantRead(lake.role)]],
  ['a limit beside the files that creating tables takes', ERROR, ({ stack, people, role, location }) =>
    [people.grants.read(role, NO_EMAIL), database(stack, 'marts').grants.createTables(role, { location, engine: LakeEngine.spark() })]],
  ['results in a bucket that holds another table', ERROR, ({ stack, table, role, bucket }) =>
    table('teams').grants.read(role, { engine: LakeEngine.athena({ workGroup: workGroup(stack, 'wg'), resultsBucket: bucket }) })],
  ['results in a folder of their own', [], ({ stack, table, role, bucket }) =>
    table('teams').grants.read(role, { engine: LakeEngine.athena({ workGroup: workGroup(stack, 'wg'), resultsBucket: bucket, resultsPrefix: 'results' }) })],
])('%s', (_, expected, build) => expect(judged(build)).toEqual(expected));

describe('the results of an analyst who reads email', () => {
  const inS3 = (...prefixes: Array<string | undefined>) => (stack: Stack) => {
    const common = { workGroup: workGroup(stack, 'wg'), resultsBucket: new s3.Bucket(stack, 'Results') };
    return prefixes.map((resultsPrefix) => LakeEngine.athena({ ...common, resultsPrefix }));
  };
  const managed = (...names: string[]) => (stack: Stack) => names.map((name) =>
    LakeEngine.athena({ workGroup: stack.node.tryFindChild(name) as athena.CfnWorkGroup ?? workGroup(stack, name, true) }));

  test.each([
    ['one folder', ERROR, inS3('all', 'all')],
    ["a folder inside the intern's", ERROR, inS3('analyst', undefined)],
    ['a folder each', [], inS3('analyst', 'intern')],
    ['one managed workgroup', ERROR, managed('all', 'all')],
    ['a managed workgroup each', [], managed('analyst', 'intern')],
  ])('%s', (_, expected, enginesIn) => {
    expect(judged(({ stack, people, role }) => {
      const [analysts, interns] = enginesIn(stack);
      people.grants.read(role, { engine: analysts });
      people.grants.read(newRole(stack, 'Intern'), { ...NO_EMAIL, engine: interns });
    })).toEqual(expected);
  });

  test("QuickSight's are its users'", () => {
    expect(judged(({ stack, people, role }) => {
      const common = { workGroup: workGroup(stack, 'all', true) };
      const engine = LakeEngine.quickSight({ ...common, serviceRole: newRole(stack, 'Service') });
      people.grants.read(LakePrincipal.quickSightGroup('all', stack.region), { engine, scope: stack });
      people.grants.read(role, { ...NO_EMAIL, engine: LakeEngine.athena(common) });
    })).toEqual(ERROR);
  });

  test('a policy may name the workgroup by reference', () => {
    expect(judged(({ stack, people, role }) => {
      const all = workGroup(stack, 'all', true);
      const resources = [stack.formatArn({ service: 'athena', resource: 'workgroup', resourceName: all.ref })];
      people.grants.read(role);
      role.addToPolicy(new iam.PolicyStatement({ actions: ['athena:*'], resources }));
      people.grants.read(newRole(stack, 'Intern'), { ...NO_EMAIL, engine: LakeEngine.athena({ workGroup: all }) });
    })).toEqual(ERROR);
  });

  test('readers with one limit may share them', () => {
    expect(judged(({ stack, people }) => managed('all', 'all')(stack).map((engine, index) =>
      people.grants.read(newRole(stack, `Intern${index}`), { ...NO_EMAIL, engine })))).toEqual([]);
  });
});

describe('IAM-only control', () => {
  const made = LakeDatabase.named('made');
  const hr = LakeDatabase.named('hr');

  test.each<[string, string[], (stack: Stack) => unknown]>([
    ['is reported once for a database that is made elsewhere', ERROR, () => {}],
    ['is reported for one with no defaults', ERROR, (stack) => database(stack, 'made', {})],
    ['is off in one with empty defaults', [], (stack) => database(stack, 'made')],
    ['is off once it is enforced', [], (stack) => new LakeEnforcement(stack, 'Enforce', { database: made })],
    ['is off where the app says so', [], (stack) => LakeEnforcement.assumeEnforced(stack)],
    ['is off where it says so of the database', [], (stack) => LakeEnforcement.assumeEnforced(stack, { database: made })],
    ['is not, where it says so of another', ERROR, (stack) => LakeEnforcement.assumeEnforced(stack, { database: hr })],
    ['is not, where it says so in another Region', ERROR, (stack) => LakeEnforcement.assumeEnforced(newStack(stack.node.root, 'Us', US))],
    ['is not, where the app itself turns it on', ERROR, (stack) => {
      LakeEnforcement.assumeEnforced(stack);
      database(stack, 'made', { createTableDefaultPermissions: [{ permissions: ['ALL'], principal: { dataLakePrincipalIdentifier: 'IAM_ALLOWED_PRINCIPALS' } }] });
    }],
  ])('%s', (_, expected, add) => {
    const stack = newStack();
    add(stack);
    for (const name of ['a', 'b']) made.table(name).grants.read(newRole(stack, name), NO_EMAIL);

    expect(severitiesIn(stack)).toEqual(expected);
  });

  test("has no part in another account's data", () => {
    const { stack, role, link } = linked();
    role.addManagedPolicy(iam.ManagedPolicy.fromAwsManagedPolicyName('ReadOnlyAccess'));
    link.grants.read(role, { tables: ['people'], excludeColumns: { people: ['email'] } });

    expect(severitiesIn(stack)).toEqual([]);
  });
});

describe('a call by tags', () => {
  type Databases = { hr: LakeDatabase; sales: LakeDatabase; role: iam.Role; tier: LakeTagDefinition };

  test.each<[string, string[], (databases: Databases) => unknown]>([
    ['that reaches another database', ERROR, ({ sales, role }) => sales.grants.read(role, OPEN)],
    ['that asks for any', [], ({ sales, role }) => sales.grants.read(role, { ...OPEN, anyDatabase: true })],
    ['on each database', [], ({ sales, hr, role }) => [sales, hr].map((each) => each.grants.read(role, OPEN))],
    ['beside a call on all of the other', [], ({ sales, hr, role }) => [sales.grants.read(role, OPEN), hr.grants.read(role)]],
    ['that writes where another only reads', ERROR, ({ sales, hr, role }) => [sales.grants.readWrite(role, OPEN), hr.grants.read(role, OPEN)]],
    ['with a key of its own database', [], ({ sales, role }) => {
      new LakeTagDefinition(role.stack, 'Set', { tagKey: 'set', tagValues: ['sales'] }).attach(sales, 'sales');
      sales.grants.read(role, { tags: { tier: ['open'], set: ['sales'] } });
    }],
    ['whose key someone else may attach', [...ERROR, ...ERROR], ({ sales, hr, role, tier }) => {
      grant(role.stack, newRole(role.stack, 'Steward'), tier.resourceFor(['open']), 'ASSOCIATE');
      for (const each of [sales, hr]) each.grants.read(role, { tags: { tier: [each === hr ? 'pii' : 'open'] } });
    }],
  ])('%s', (_, expected, call) => {
    expect(judged(({ stack, hr, role, tier: define }) => {
      const [sales, tier] = [database(stack, 'sales'), define()];
      for (const each of [hr, sales]) tier.attach(each, 'open');
      call({ hr, sales, role, tier });
    })).toEqual(expected);
  });

  test.each([['open', 'pii', ERROR], ['pii', 'open', []]])('where tables are made again, in a database that is %s', (ofDatabase, ofColumn, expected) => {
    expect(judged(({ stack, role, location, tier: define }) => {
      const [marts, tier] = [database(stack, 'marts'), define()];
      marts.grants.createTables(newRole(stack, 'Dbt'), { location });
      tier.attach(marts, ofDatabase);
      tier.attach(marts.table('people').columns(['email']), ofColumn);
      marts.grants.read(role, OPEN);
    })).toEqual(expected);
  });
});

test.each([[false, 1], [true, 0]])('check finds the same in the assembly (assumed: %s)', async (isAssumed, status) => {
  const stack = newStack(newApp({ '@aws-cdk/core:failSynthOnValidationErrors': false }));
  LakeDatabase.named('hr').table('people').grants.read(newRole(stack), NO_EMAIL);
  if (isAssumed) LakeEnforcement.assumeEnforced(stack);
  const { stdout, exitCode } = await lakelinks(['check', (stack.node.root as App).synth().directory]);

  expect(exitCode).toBe(status);
  expect(stdout.includes('more-than-asked')).toBe(!isAssumed);
});

test('a call by tags needs no IAM in the other databases that it asks for', () => {
  const { stack, hr, role, bucket, tier } = ownLake();
  new LakeRegisteredLocation(stack, 'Location', { bucket });
  const [sales, tag] = [database(stack, 'sales'), tier()];
  for (const each of [hr, sales]) tag.attach(each, 'open');
  sales.grants.read(role, { ...OPEN, anyDatabase: true });

  expect(reportedIn(stack)).toEqual([]);
});

test('a Deny that stops a call is an error, once for all its links', () => {
  const { stack, role, link } = linked();
  role.addToPolicy(new iam.PolicyStatement({ effect: iam.Effect.DENY, actions: ['lakeformation:*'], resources: ['*'] }));
  link.grants.read(role, { tables: ['a', 'b'] });

  expect(reportedIn(stack)).toEqual(['error reader-iam at Eu/Sales']);
});

test.each([[['athena:*'], []], [[], ['error reader-iam at Eu/Sales']]])('a boundary with %j for a call with Athena', (more, expected) => {
  const { stack, link } = linked();
  const statements = [new iam.PolicyStatement({ actions: ['glue:*', 'lakeformation:*', ...more], resources: ['*'] })];
  const role = newRole(stack, 'Bounded', { permissionsBoundary: new iam.ManagedPolicy(stack, 'Boundary', { statements }) });
  link.grants.read(role, { engine: LakeEngine.athena({ workGroup: workGroup(stack, 'wg', true) }) });

  expect(reportedIn(stack).filter((line) => line.includes('reader-iam'))).toEqual(expected);
});
