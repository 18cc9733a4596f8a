// A consumer account reads another account's eu-west-1 database, from there and from us-east-1.
import { App, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import {
  CrossRegionTableLink, DeployRoleAdministrator, LakeDatabase, LakeEnforcement, SharedDatabaseLink, TableLinkDatabase,
} from 'cdk-lakeformation-links';

const account = '444455556666';
export const app = new App();
const eu = new Stack(app, 'Eu', { env: { account, region: 'eu-west-1' } });
const us = new Stack(app, 'Us', { env: { account, region: 'us-east-1' } });

// Each Region has its own deploy role and its own administrators.
new DeployRoleAdministrator(eu, 'DeployAdmin');
new DeployRoleAdministrator(us, 'DeployAdmin');

const assumedBy = new iam.AccountRootPrincipal();
const analyst = new iam.Role(eu, 'Analyst', { assumedBy });
const auditor = new iam.Role(eu, 'Auditor', { assumedBy });
const intern = new iam.Role(eu, 'Intern', { assumedBy, roleName: 'intern' });

const sales = LakeDatabase.named('sales', { catalogId: '111122223333', region: 'eu-west-1' });

const link = new SharedDatabaseLink(eu, 'Sales', { target: sales });
link.grants.read(analyst);
link.grants.read(auditor, { tables: ['orders', 'customers'], excludeColumns: { customers: ['email'] } });

const orders = new CrossRegionTableLink(us, 'Orders', {
  target: sales.table('orders'),
  database: new TableLinkDatabase(us, 'Links', { databaseName: 'links' }).database,
  linkName: 'eu_orders',
  targetScope: eu,
});
orders.grants.read(intern, { columns: ['id', 'total'] });

// The account's own data needs no link. Tags limit nobody under IAM-only control, so say that it is off.
const marts = LakeDatabase.named('marts');
LakeEnforcement.assumeEnforced(eu, { database: marts });
// Another app attaches the tag, so the grant may reach other databases too.
marts.grants.read(analyst, { tags: { tier: ['open'] }, anyDatabase: true });
