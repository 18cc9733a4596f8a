import { App, Stack } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import {
  CrossRegionTableLink, DeployRoleAdministrator, LakeDatabase, LakeEnforcement, LakeEngine, LakeFormationGrantSet, LakeLocation, LakePermission,
  LakePrincipal, SharedDatabaseLink, TableLinkDatabase,
} from '../../src';

export const PRODUCER = '111122223333';
export const CONSUMER = '444455556666';

/** The second version renames and moves every link and grant set, removes a reader, and changes two grants. */
export function synthesize(outdir: string, version: 1 | 2) {
  const app = new App({ outdir });
  const producer = new Stack(app, 'Producer', { env: { account: PRODUCER, region: 'eu-west-1' } });
  const us = new Stack(app, 'Us', { env: { account: CONSUMER, region: 'us-east-1' } });
  const eu = new Stack(app, 'Eu', { env: { account: CONSUMER, region: 'eu-west-1' } });
  for (const stack of [producer, us, eu]) new DeployRoleAdministrator(stack, 'DeployAdmin');
  const within = (stack: Stack) => version === 1 ? stack : stack.node.tryFindChild('Moved') ?? new Construct(stack, 'Moved');

  const database = new glue.CfnDatabase(producer, 'Sales', { catalogId: PRODUCER, databaseInput: { name: 'sales', createTableDefaultPermissions: [] } });
  new glue.CfnTable(producer, 'Orders', { catalogId: PRODUCER, databaseName: database.ref, tableInput: { name: 'orders' } });
  const sales = LakeDatabase.fromDatabase(database);
  const shared = [LakePermission.SELECT, LakePermission.INSERT, LakePermission.DELETE];
  new LakeFormationGrantSet(within(producer), `Share${version}`, {
    grants: [{ grantee: LakePrincipal.account(CONSUMER), resource: sales.allTables(), permissions: shared, grantablePermissions: shared }],
  });

  const role = (name: string) => new iam.Role(eu, name, { roleName: name, assumedBy: new iam.AccountRootPrincipal() });
  const [analyst, etl, intern, leaver] = ['analyst', 'etl', 'intern', 'leaver'].map(role);

  const link = new SharedDatabaseLink(within(eu), `Sales${version}`, { target: sales });
  link.grants.read(analyst);
  link.grants[version === 1 ? 'read' : 'readWrite'](etl, { tables: ['orders'] });
  if (version === 1) link.grants.read(leaver);

  const orders = new CrossRegionTableLink(within(us), `Orders${version}`, {
    target: sales.table('orders'),
    database: new TableLinkDatabase(within(us), `Links${version}`, { databaseName: 'links' }).database,
    linkName: 'eu_orders',
    targetScope: eu,
  });
  orders.grants.read(intern, { columns: version === 1 ? ['id'] : ['id', 'total'] });

  const engine = LakeEngine.spark();
  const marts = LakeDatabase.named('marts');
  marts.grants.createTables(etl, { location: LakeLocation.fromArn('arn:aws:s3:::lake/marts'), engine });
  LakeEnforcement.assumeEnforced(eu);
  marts.grants.read(analyst, { tags: { tier: ['open'] }, anyDatabase: true });
  LakeDatabase.named('web', { catalogId: `${CONSUMER}:s3tablescatalog/events` }).table('clicks').grants.read(intern);
  SharedDatabaseLink.fromLinkAttributes(within(eu), `Hr${version}`, { linkName: 'hr', target: LakeDatabase.named('staff') }).grants.read(etl);
  return app.synth().directory;
}
