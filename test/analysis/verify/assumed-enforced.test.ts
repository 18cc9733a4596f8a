import * as path from 'node:path';
import { Stack } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import { LakeDatabase, LakeEnforcement, LakeTagDefinition } from '../../../src';
import { newApp, newRole, newStack, US } from '../../support/apps';
import { database, OWN, table } from '../../support/cloudformation';
import { folderWith, lakelinks } from '../../support/command-line';
import { runVerify, useFakeAws, verifyJson } from '../../support/fake-aws';
import { listed } from '../../support/listed';
import { synthesize } from '../../support/templates';

const aws = useFakeAws();
const GROUP = 'IAM_ALLOWED_PRINCIPALS';
const TO_GROUP = [{ Principal: { DataLakePrincipalIdentifier: GROUP }, Permissions: ['ALL'] }];
const ofGroup = (...resources: object[]) => ({ permissions: resources.map((each) => listed(each, ['ALL'], GROUP)) });
const [orders, staff] = [table('sales', 'orders'), table('hr', 'staff')];
const sales = LakeDatabase.named('sales');

function account(more: object) {
  aws.places[`${OWN}/${US}`] = {
    databases: [{ Name: 'sales' }, { Name: 'hr' }],
    tables: [
      { DatabaseName: 'sales', Name: 'orders', StorageDescriptor: { Location: 's3://lake/orders' } },
      { DatabaseName: 'sales', Name: 'linked', TargetTable: { CatalogId: OWN, DatabaseName: 'hr', Name: 'staff' } },
      { DatabaseName: 'hr', Name: 'staff' },
    ],
    ...more,
  };
}

function assemblyOf(build: (stack: Stack) => void) {
  const stack = newStack(newApp(), 'Lake', US, OWN);
  newRole(stack, 'Other');
  build(stack);
  return synthesize(stack).directory;
}

const assuming = (name?: string) =>
  assemblyOf((stack) => LakeEnforcement.assumeEnforced(stack, { database: name ? LakeDatabase.named(name) : undefined }));
const lingering = async (assembly: string) =>
  (await verifyJson(assembly)).findings.filter(({ rule }: any) => rule === 'lingering-iam-access');
const errors = async (assembly: string) => (await lingering(assembly)).filter(({ severity }: any) => severity === 'error');
const IAM_DEFAULT = { settings: { CreateTableDefaultPermissions: TO_GROUP } };

test.each<[string, string | undefined, object, RegExp]>([
  ['two tables', undefined, ofGroup(orders, staff), /every database .* has table '\w+\.\w+' and table '\w+\.\w+'/],
  ['a table of its database', 'sales', ofGroup(orders, staff), /database 'sales' .* has table 'sales.orders'\./],
  ['a hybrid table', 'sales', { ...ofGroup(orders), locations: [{ ResourceArn: 'arn:aws:s3:::lake', HybridAccessEnabled: true }] }, /sales.orders/],
  ["a database's default", 'sales', { databases: [{ Name: 'sales', CreateTableDefaultPermissions: TO_GROUP }] }, /new tables/],
  ["the account's default", undefined, IAM_DEFAULT, /the account's default/],
  ["the account's default, for a database still to be made", 'marts', IAM_DEFAULT, /the account's default/],
])('the statement is refuted once by %s', async (_, name, live, message) => {
  account(live);

  expect(await errors(assuming(name))).toMatchObject([{ logicalId: 'assumeEnforced', message: expect.stringMatching(message) }]);
});

test.each<[string, string | undefined, object]>([
  ['an enforced account', undefined, {}],
  ['a table of another database', 'sales', ofGroup(staff)],
  ['a database or a link, which gives no data', undefined, ofGroup(database('sales'), table('sales', 'linked'))],
  ["the account's default, for a database that has its own", 'sales', IAM_DEFAULT],
])('the statement stands beside %s', async (_, name, live) => {
  account(live);

  expect(await errors(assuming(name))).toEqual([]);
});

test('verify fails with the fix and nothing else on those tables, and its snapshot goes with the assembly', async () => {
  account(ofGroup(orders));
  const [assembly, snapshot] = [assuming(), path.join(folderWith({}), 'snapshot.json')];
  const { exitCode, stdout } = await runVerify(assembly, '--save', snapshot);

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/assumeEnforced\(\) says[^]*LakeEnforcement of each/);
  expect(await lingering(assembly)).toHaveLength(1);
  expect((await lakelinks(['check', assembly, snapshot])).stderr).toBe('');
  expect((await lakelinks(['access', assembly, snapshot, '--resource', 'sales.orders'])).stdout).toContain(GROUP);
});

describe('diff prints no change for', () => {
  async function expectNoChange(build: (stack: Stack, isAfter: boolean) => void) {
    const sides = [false, true].map((isAfter) => assemblyOf((stack) => build(stack, isAfter)));
    const { stdout } = await lakelinks(['diff', ...sides, '--format', 'json']);

    expect(JSON.parse(stdout)).toMatchObject({ gained: [], lost: [], unplanned: [], findings: [] });
  }

  test.each([false, true])('assumeEnforced, where the app creates the database: %s', (isCreated) => expectNoChange((stack, isAfter) => {
    if (isCreated) {
      new glue.CfnDatabase(stack, 'Sales', { catalogId: OWN, databaseInput: { name: 'sales' } });
      new glue.CfnTable(stack, 'Orders', { catalogId: OWN, databaseName: 'sales', tableInput: { name: 'orders' } });
    }
    sales.grants.read(newRole(stack), { tables: ['orders'] });
    if (isAfter) LakeEnforcement.assumeEnforced(stack);
  }));

  test('anyDatabase', () => expectNoChange((stack, anyDatabase) => {
    LakeEnforcement.assumeEnforced(stack);
    new LakeTagDefinition(stack, 'Tier', { tagKey: 'tier', tagValues: ['open'] }).attach(sales, 'open');
    sales.grants.read(newRole(stack), { tags: { tier: ['open'] }, anyDatabase });
  }));
});
