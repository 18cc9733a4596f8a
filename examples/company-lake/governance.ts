import { Stack, StackProps } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as s3 from 'aws-cdk-lib/aws-s3';
import {
  DeployRoleAdministrator, LakeDatabase, LakeFormationSettings, LakePrincipal, LakeRegisteredLocation, LakeShare,
  LakeTable, LakeTagDefinition,
} from 'cdk-lakeformation-links';
import { Construct } from 'constructs';
import { Accounts } from './accounts';
import { Dataset, Table } from './load';

export interface Published {
  readonly database: LakeDatabase;
  readonly bucketName: string;
  readonly location: LakeRegisteredLocation;
}

/** The one catalog: every dataset's database, tables, tags and location, and the shares of them. */
export class Governance extends Stack {
  public readonly published = new Map<string, Published>();
  private readonly admin: DeployRoleAdministrator;
  private readonly dataset: LakeTagDefinition;
  private readonly tier: LakeTagDefinition;

  constructor(scope: Construct, id: string, props: StackProps, datasets: Dataset[], private readonly accounts: Accounts) {
    super(scope, id, props);
    this.admin = new DeployRoleAdministrator(this, 'DeployAdmin');
    new LakeFormationSettings(this, 'Settings', { crossAccountVersion: 4 });
    this.dataset = new LakeTagDefinition(this, 'Dataset', { tagKey: 'dataset', tagValues: datasets.map(({ name }) => name) });
    this.tier = new LakeTagDefinition(this, 'Tier', {
      tagKey: 'tier', tagValues: ['open', 'restricted'], sensitiveValues: ['restricted'],
    });
    for (const dataset of datasets) this.publish(dataset);
  }

  /** The share with one of the company's accounts. They are all in one organization, so none is invited. */
  public shareWith(account: string): LakeShare {
    const id = `ShareWith-${account}`;
    const recipient = LakePrincipal.account(this.accounts[account]);
    return this.node.tryFindChild(id) as LakeShare ?? new LakeShare(this, id, { recipient, sameOrganization: true });
  }

  private publish({ name, producer, tables }: Dataset): void {
    const scope = new Construct(this, `Dataset-${name}`);
    const bucketName = `${name.replaceAll('_', '-')}-${this.accounts[producer]}`;
    const role = new iam.Role(scope, 'Role', {
      roleName: `lake-${name}`,
      assumedBy: new iam.ServicePrincipal('lakeformation.amazonaws.com'),
    });
    const bucket = s3.Bucket.fromBucketName(scope, 'Bucket', bucketName);
    const location = new LakeRegisteredLocation(scope, 'Location', { bucket, role });

    const resource = new glue.CfnDatabase(scope, 'Database', {
      catalogId: this.account,
      databaseInput: { name, createTableDefaultPermissions: [] },
    });
    // The deploy role may have no right to create a database until it is an administrator.
    resource.node.addDependency(this.admin);
    const database = LakeDatabase.fromDatabase(resource);
    this.dataset.attach(database, name);
    // A column is restricted until it is tagged open, so a new one is never readable on the way.
    this.tier.attach(database, 'restricted');
    for (const table of tables) this.addTable(resource, table, `s3://${bucketName}/${table.name}/`);
    this.published.set(name, { database, bucketName, location });
  }

  private addTable(database: glue.CfnDatabase, { name, open, restricted }: Table, location: string): void {
    const table = new glue.CfnTable(database.node.scope as Construct, `Table-${name}`, {
      catalogId: this.account,
      databaseName: database.ref,
      tableInput: {
        name,
        tableType: 'EXTERNAL_TABLE',
        storageDescriptor: {
          location,
          columns: [...open, ...restricted].map((column) => ({ name: column, type: 'string' })),
          inputFormat: glue.InputFormat.PARQUET.className,
          outputFormat: glue.OutputFormat.PARQUET.className,
          serdeInfo: { serializationLibrary: glue.SerializationLibrary.PARQUET.className },
        },
      },
    });
    if (open.length > 0) this.tier.attach(LakeTable.fromCfnTable(table).columns(open), 'open');
  }
}
