// The lake that a plan's template deploys. Grants and IAM come from the template, since the library writes those.
import { COLUMNS, FILTERS, Plan, roleArn, TABLES } from './plans';
import { Grant, Identity, Lake, PRODUCER, REGION, Statement, Table } from '../random-lakes';

const PSEUDO_PARAMETERS: Record<string, string> = {
  'AWS::Partition': 'aws',
  'AWS::AccountId': PRODUCER,
  'AWS::Region': REGION,
};

/** The properties of each resource of a type, with every reference replaced by its value. */
function resolved(resources: Record<string, any>, type: string): any[] {
  const nameOf = (id: string): string => {
    if (id in PSEUDO_PARAMETERS) return PSEUDO_PARAMETERS[id];
    const { DatabaseInput, TableInput, RoleName, BucketName, Name } = resources[id].Properties;
    return (DatabaseInput ?? TableInput)?.Name ?? RoleName ?? BucketName ?? Name ?? id;
  };
  const arnOf = (id: string): string =>
    resources[id].Type === 'AWS::IAM::Role' ? roleArn(nameOf(id)) : `arn:aws:s3:::${nameOf(id)}`;
  const all = Object.values(resources).filter(({ Type }) => Type === `AWS::${type}`)
    .map(({ Properties }) => Properties);
  return JSON.parse(JSON.stringify(all), (_, value) => {
    if (value?.['Fn::Join']) return value['Fn::Join'][1].join(value['Fn::Join'][0]);
    if (value?.['Fn::GetAtt']) return arnOf(value['Fn::GetAtt'][0]);
    return value?.Ref ? nameOf(value.Ref) : value;
  });
}

function grantOf({ Principal, Permissions: permissions, Resource }: any): Grant | [] {
  const common = { by: PRODUCER, to: Principal.DataLakePrincipalIdentifier, permissions };
  const { Database, DataCellsFilter: filter, DataLocation, LFTagPolicy: policy, TableWithColumns: limited } = Resource;
  if (DataLocation) return [];
  if (Database) return { ...common, kind: 'database', database: Database.Name };
  if (policy) {
    const expression = Object.fromEntries(policy.Expression.map((each: any) => [each.TagKey, each.TagValues]));
    return { ...common, kind: policy.ResourceType === 'TABLE' ? 'tagged-tables' : 'tagged-databases', expression };
  }
  const { DatabaseName: database, Name: table, TableWildcard } = filter ?? limited ?? Resource.Table;
  if (filter) return { ...common, kind: 'filter', database, table: filter.TableName, filter: Number(table.at(-1)) };
  if (!limited) return { ...common, kind: TableWildcard ? 'wildcard' : 'table', database, table };
  const names = limited.ColumnNames ?? limited.ColumnWildcard.ExcludedColumnNames;
  const mode = limited.ColumnNames ? 'include' : 'exclude';
  return { ...common, kind: 'columns', database, table, limit: { mode, names } };
}

function identitiesIn(resources: Record<string, any>): Identity[] {
  const policies = [...resolved(resources, 'IAM::Policy'), ...resolved(resources, 'IAM::ManagedPolicy')];
  return [...new Set<string>(policies.flatMap(({ Roles }) => Roles))].map((name) => ({
    arn: roleArn(name),
    statements: policies.filter(({ Roles }) => Roles.includes(name))
      .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
      .map(({ Effect, Action, Resource }): Statement =>
        ({ effect: Effect, actions: [Action].flat(), resources: [Resource].flat() })),
  }));
}

export function tableAt(database: string, name: string): Table {
  const location = `lake/${database}/${name}`;
  return { catalog: PRODUCER, database, name, columns: COLUMNS, partitionKeys: [], location };
}

export function deployedLake(plan: Plan, resources: Record<string, any>): Lake {
  return {
    databases: plan.databases.map(({ name, control }) =>
      ({ catalog: PRODUCER, name, defaults: control === 'plain' ? 'unstated' : 'none' })),
    tables: plan.databases.flatMap(({ name }) => TABLES[name].map((table) => tableAt(name, table))),
    links: [],
    grants: resolved(resources, 'LakeFormation::PrincipalPermissions').flatMap(grantOf),
    tags: plan.tags,
    filters: FILTERS,
    administrator: null,
    identities: identitiesIn(resources),
    buckets: [{ kind: 'bucket', account: PRODUCER, name: 'lake', policy: [] }],
    locations: resolved(resources, 'LakeFormation::Resource')
      .map(({ ResourceArn, RoleArn }) => ({ account: PRODUCER, arn: ResourceArn.replace(/\/$/, ''), role: RoleArn })),
  };
}
