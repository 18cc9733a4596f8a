// Account B queries account A's daily-partitioned table in Athena:
//
//     SELECT count(*) FROM shared.clicks WHERE day = '2026-01-31'
//
// Glue follows the link to A's own partitions. None is ever copied, and a new day shows up in B as soon as A adds it.
// First create B's `default` database if its Region lacks one: see README.md in this folder.
import { App, Stack, Validations } from 'aws-cdk-lib';
import * as athena from 'aws-cdk-lib/aws-athena';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as s3 from 'aws-cdk-lib/aws-s3';
import {
  DeployRoleAdministrator, LakePrincipal, LakeRegisteredLocation, LakeShare, LakeTable, SharedTableLink, TableLinkDatabase,
} from 'cdk-lakeformation-links';

export const app = new App();
const a = new Stack(app, 'AccountA', { env: { account: '111122223333', region: 'eu-west-1' } });
const b = new Stack(app, 'AccountB', { env: { account: '444455556666', region: 'eu-west-1' } });

// Account A owns the table and shares it with B.
const admin = new DeployRoleAdministrator(a, 'DeployAdmin');
const logs = new s3.Bucket(a, 'AccessLogs', { enforceSSL: true });
const data = new s3.Bucket(a, 'Data', { enforceSSL: true, serverAccessLogsBucket: logs });

// A table that is still under IAM-only control cannot be shared.
const web = new glue.CfnDatabase(a, 'Web', { catalogId: a.account, databaseInput: { name: 'web', createTableDefaultPermissions: [] } });
// The deploy role may have no right to create a database until it is an administrator.
web.node.addDependency(admin);
const table = new glue.CfnTable(a, 'Clicks', {
  catalogId: a.account,
  databaseName: web.ref,
  tableInput: {
    name: 'clicks',
    tableType: 'EXTERNAL_TABLE',
    partitionKeys: [{ name: 'day', type: 'string' }],
    storageDescriptor: {
      columns: [{ name: 'page', type: 'string' }, { name: 'clicked_at', type: 'timestamp' }],
      location: data.s3UrlForObject('clicks/'),
      inputFormat: glue.DataFormat.PARQUET.inputFormat.className,
      outputFormat: glue.DataFormat.PARQUET.outputFormat.className,
      serdeInfo: { serializationLibrary: glue.DataFormat.PARQUET.serializationLibrary.className },
    },
  },
});
// Registered last, so that creating the table needs no grant on the location.
new LakeRegisteredLocation(a, 'Location', { bucket: data }).node.addDependency(table);

// Outside one organization, leave sameOrganization out, and accept the RAM invitation between the two deploys.
const clicks = LakeTable.fromCfnTable(table);
const share = new LakeShare(a, 'Share', { recipient: LakePrincipal.account(b.account), sameOrganization: true });
share.read(clicks);

// Account B links to it.
new DeployRoleAdministrator(b, 'DeployAdmin');
const analyst = new iam.Role(b, 'Analyst', { assumedBy: new iam.AccountRootPrincipal() });
const shared = new TableLinkDatabase(b, 'Shared', { databaseName: 'shared' });
const link = new SharedTableLink(b, 'Clicks', { target: share.table(clicks), database: shared.database });
link.grants.read(analyst, { athena: true });
Validations.of(link).acknowledge({
  id: 'LakeFormation::default-database',
  reason: "Athena needs the Region's default database, which is created by hand before the first deploy.",
});

const workGroup = new athena.CfnWorkGroup(b, 'WorkGroup', {
  name: 'analysts',
  workGroupConfiguration: { enforceWorkGroupConfiguration: true, managedQueryResultsConfiguration: { enabled: true } },
});
analyst.addToPrincipalPolicy(new iam.PolicyStatement({
  actions: ['athena:GetQueryExecution', 'athena:GetQueryResults', 'athena:GetWorkGroup', 'athena:StartQueryExecution', 'athena:StopQueryExecution'],
  resources: [b.formatArn({ service: 'athena', resource: 'workgroup', resourceName: workGroup.name })],
}));
