// Writes a plan with the library's constructs, and synthesizes it.
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { Stack } from 'aws-cdk-lib';
import * as athena from 'aws-cdk-lib/aws-athena';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { Call, COLUMNS, FILTERS, Plan, PlannedDatabase, READERS, TABLES, TAG_VALUES } from './plans';
import {
  DeployRoleAdministrator, LakeDatabase, LakeDataFilter, LakeEnforcement, LakeEngine, LakePrincipal,
  LakeRegisteredLocation, LakeTagDefinition,
} from '../../../src';
import { grant, newApp, newRole, newStack, reportedIn } from '../apps';
import { ColumnLimit, PRODUCER, REGION } from '../random-lakes';

export interface Synthesized {
  /** The template's, which is written even if the checks then refuse it. */
  readonly resources: Record<string, any>;
  /** "severity rule at path" for each error and warning. */
  readonly reported: string[];
}

const optionsOf = (limit: ColumnLimit | null): { columns?: string[]; excludeColumns?: string[] } =>
  limit ? { [limit.mode === 'include' ? 'columns' : 'excludeColumns']: [...limit.names] } : {};

function addDatabase(stack: Stack, { name, control }: PlannedDatabase): LakeDatabase {
  const defaults = control === 'enforced' ? { createTableDefaultPermissions: [] } : {};
  const databaseInput = { name, locationUri: `s3://lake/${name}/`, ...defaults };
  const resource = new glue.CfnDatabase(stack, name, { catalogId: PRODUCER, databaseInput });
  for (const table of TABLES[name]) {
    const columns = COLUMNS.map((column) => ({ name: column, type: 'string' }));
    const tableInput = { name: table, storageDescriptor: { location: `s3://lake/${name}/${table}/`, columns } };
    new glue.CfnTable(stack, table, { catalogId: PRODUCER, databaseName: resource.ref, tableInput });
  }
  const database = LakeDatabase.fromDatabase(resource);
  if (control === 'assumed') LakeEnforcement.assumeEnforced(stack, { database });
  return database;
}

function filterFor(stack: Stack, database: LakeDatabase, { table, filter }: Call): string {
  const { rows, limit } = FILTERS[filter];
  const filterName = `${table}_${filter}`;
  if (!stack.node.tryFindChild(filterName)) {
    const condition = rows!.map((row) => `area = '${row}'`).join(' OR ');
    const props = { table: database.table(table), filterName, rows: condition, ...optionsOf(limit) };
    new LakeDataFilter(stack, filterName, props);
  }
  return filterName;
}

export function synthesizePlan(plan: Plan): Synthesized {
  const app = newApp();
  const stack = newStack(app, 'Lake', REGION, PRODUCER);
  new DeployRoleAdministrator(stack, 'Admin');
  const roles = Object.fromEntries([...READERS, 'job'].map((name) => [name, newRole(stack, name, { roleName: name })]));
  const [bucket, resultsBucket] = ['lake', 'results'].map((name) => new s3.Bucket(stack, name, { bucketName: name }));
  const location = new LakeRegisteredLocation(stack, 'Location', { bucket });
  const workGroup = new athena.CfnWorkGroup(stack, 'Queries', { name: 'queries' });
  const databases = Object.fromEntries(plan.databases.map((each) => [each.name, addDatabase(stack, each)]));

  const tier = new LakeTagDefinition(stack, 'Tier', { tagKey: 'tier', tagValues: TAG_VALUES });
  for (const { at, value } of plan.tags) {
    const [name, table, column] = at.split('.');
    const database = databases[name];
    tier.attach(column ? database.table(table).columns([column]) : table ? database.table(table) : database, value);
  }
  for (const { name, job } of plan.databases) {
    if (job !== 'none') databases[name].grants.createTables(roles.job, { location, existingTables: job === 'all' });
  }
  for (const { database, table } of plan.forEveryone) {
    grant(stack, LakePrincipal.allIamPrincipals(), databases[database].table(table), 'SELECT');
  }
  for (const { who, database } of plan.fileReads) bucket.grantRead(roles[who], `${database}/*`);

  for (const call of plan.calls) {
    const [database, role, resultsPrefix] = [databases[call.database], roles[call.who], call.results];
    const verb = call.writes ? 'readWrite' : 'read';
    const engine = resultsPrefix ? LakeEngine.athena({ workGroup, resultsBucket, resultsPrefix }) : undefined;
    const { grants } = database.table(call.table);
    ({
      table: () => grants[verb](role, { engine }),
      database: () => database.grants[verb](role, { engine }),
      columns: () => grants.read(role, { engine, ...optionsOf(call.limit) }),
      filter: () => grants.read(role, { engine, dataFilter: filterFor(stack, database, call) }),
      tags: () => database.grants[verb](role, { engine, tags: { tier: call.values }, anyDatabase: call.anyDatabase }),
    })[call.kind]();
  }
  const reported = reportedIn(app);
  return { reported, resources: JSON.parse(readFileSync(path.join(app.outdir, stack.templateFile), 'utf8')).Resources };
}
