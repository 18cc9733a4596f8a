// A lake as one CloudFormation template for each of its two accounts.
import {
  accountOf,
  Bucket,
  bucketArn,
  catalogOf,
  ColumnLimit,
  CONSUMER,
  Database,
  fullName,
  glueArns,
  Grant,
  IAM_ALLOWED_PRINCIPALS,
  Identity,
  isAccount,
  Lake,
  Link,
  Location,
  PRODUCER,
  REGION,
  Statement,
  Table,
  tableBucketOf,
} from './lake';

export interface LakeTemplate {
  readonly file: string;
  readonly account: string;
  readonly region: string;
  readonly body: object;
}

type Entry = [logicalId: string, resource: object];

const idOf = (...parts: string[]): string =>
  parts
    .join(' ')
    .split(/[^a-z0-9]+/i)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join('');
const nameOf = (arn: string): string => arn.split('/').at(-1)!;
const entry = (id: string, type: string, Properties: object, attributes: object = {}): Entry => [
  id,
  { Type: `AWS::${type}`, Properties, ...attributes },
];
const named = (names: readonly string[]): object[] => names.map((Name) => ({ Name, Type: 'string' }));

export const grantId = (lake: Lake, grant: Grant): string => `Grant${lake.grants.indexOf(grant)}`;
export const linkId = ({ database, table = '' }: Link): string => idOf('link', database, table);

function columnsProperty(limit?: ColumnLimit | null): object {
  return limit?.mode === 'include'
    ? { ColumnNames: limit.names }
    : { ColumnWildcard: { ExcludedColumnNames: limit?.names } };
}

function resourceProperty(grant: Omit<Grant, 'by' | 'to' | 'permissions'>): object {
  const { kind, catalog: CatalogId = PRODUCER, database: DatabaseName, table: Name } = grant;
  const Expression = Object.entries(grant.expression ?? {}).map(([TagKey, TagValues]) => ({ TagKey, TagValues }));
  return {
    'database': { Database: { CatalogId, Name: DatabaseName } },
    'table': { Table: { CatalogId, DatabaseName, Name } },
    'wildcard': { Table: { CatalogId, DatabaseName, TableWildcard: {} } },
    'columns': { TableWithColumns: { CatalogId, DatabaseName, Name, ...columnsProperty(grant.limit) } },
    'filter': {
      DataCellsFilter: { TableCatalogId: CatalogId, DatabaseName, TableName: Name, Name: `f${grant.filter}` },
    },
    'tagged-tables': { LFTagPolicy: { CatalogId, ResourceType: 'TABLE', Expression } },
    'tagged-databases': { LFTagPolicy: { CatalogId, ResourceType: 'DATABASE', Expression } },
  }[kind];
}

function policyDocument(statements: readonly Statement[]): object {
  const principalOf = (principal: string): unknown =>
    principal === '*' ? '*' : { AWS: isAccount(principal) ? `arn:aws:iam::${principal}:root` : principal };
  return {
    Version: '2012-10-17',
    Statement: statements.map(({ effect, principal, actions, resources, isNotResource, condition }) => ({
      Effect: effect,
      ...(principal && { Principal: principalOf(principal) }),
      Action: actions,
      [isNotResource ? 'NotResource' : 'Resource']: resources,
      ...(condition && { Condition: { StringEquals: { 'aws:SourceVpc': condition } } }),
    })),
  };
}

function identityEntries(lake: Lake, identity: Identity): Entry[] {
  const { arn, statements, attachedAs = 'inline', managedPolicies = [], boundary, groups = [] } = identity;
  const [account, name, id] = [accountOf(arn), nameOf(arn), idOf(nameOf(arn))];
  const type = idOf(arn.split(/[:/]/)[5]);
  const PolicyDocument = policyDocument(statements);
  const way = statements.length > 0 ? attachedAs : undefined;
  const Service = lake.locations.some(({ role }) => role === arn)
    ? 'lakeformation.amazonaws.com'
    : 'lambda.amazonaws.com';
  const trust = { Statement: [{ Effect: 'Allow', Principal: { Service }, Action: 'sts:AssumeRole' }] };
  const managedArns = [
    ...managedPolicies.map((policy) => `arn:aws:iam::${policy === 'unread' ? account : 'aws'}:policy/${policy}`),
    ...(way === 'managed-policy' ? [{ Ref: `${id}Policy` }] : []),
  ];
  const groupNames = groups.map((group) =>
    lake.identities.some((each) => each.arn === group) ? { Ref: idOf(nameOf(group)) } : nameOf(group),
  );
  return [
    entry(id, `IAM::${type}`, {
      [`${type}Name`]: name,
      ...(type === 'Role' && { AssumeRolePolicyDocument: trust }),
      ...(way === 'inline' && { Policies: [{ PolicyName: 'own', PolicyDocument }] }),
      ...(managedArns.length > 0 && { ManagedPolicyArns: managedArns }),
      ...(groups.length > 0 && { Groups: groupNames }),
      ...(boundary && {
        PermissionsBoundary:
          boundary === 'unread' ? `arn:aws:iam::${account}:policy/boundary` : { Ref: `${id}Boundary` },
      }),
    }),
    ...(way === 'policy'
      ? [entry(`${id}Policy`, 'IAM::Policy', { PolicyName: 'own', PolicyDocument, [`${type}s`]: [{ Ref: id }] })]
      : []),
    ...(way === 'managed-policy' ? [entry(`${id}Policy`, 'IAM::ManagedPolicy', { PolicyDocument })] : []),
    ...(boundary && boundary !== 'unread'
      ? [entry(`${id}Boundary`, 'IAM::ManagedPolicy', { PolicyDocument: policyDocument(boundary) })]
      : []),
  ];
}

function bucketEntries(bucket: Bucket): Entry[] {
  const { kind, name, isImported, policy } = bucket;
  const id = idOf(name, 'bucket');
  const [created, attached] =
    kind === 'bucket'
      ? [
        entry(id, 'S3::Bucket', { BucketName: name }),
        entry(`${id}Policy`, 'S3::BucketPolicy', {
          Bucket: isImported ? name : { Ref: id },
          PolicyDocument: policyDocument(policy),
        }),
      ]
      : [
        entry(id, 'S3Tables::TableBucket', { TableBucketName: name }),
        entry(`${id}Policy`, 'S3Tables::TableBucketPolicy', {
          TableBucketARN: arnIn(bucket),
          ResourcePolicy: policyDocument(policy),
        }),
      ];
  return [...(isImported ? [] : [created]), ...(policy.length > 0 ? [attached] : [])];
}

function arnIn(bucket: Bucket): unknown {
  return bucket.isImported ? bucketArn(bucket) : { 'Fn::GetAtt': [idOf(bucket.name, 'bucket'), 'TableBucketARN'] };
}

function tableBucketArnIn(lake: Lake, catalog: string): unknown {
  return arnIn(lake.buckets.find(({ kind, name }) => kind === 'table-bucket' && name === tableBucketOf(catalog))!);
}

function locationEntry({ arn, role, isHybrid }: Location, index: number): Entry {
  return entry(`Location${index}`, 'LakeFormation::Resource', {
    ResourceArn: arn,
    UseServiceLinkedRole: !role,
    ...(role && { RoleArn: role }),
    ...(isHybrid && { HybridAccessEnabled: true }),
    ...(arn.includes(':s3tables:') && { WithFederation: true }),
  });
}

function databaseEntry(lake: Lake, { catalog, name, defaults }: Database): Entry {
  const id = idOf(name, 'database');
  if (tableBucketOf(catalog)) {
    return entry(id, 'S3Tables::Namespace', { TableBucketARN: tableBucketArnIn(lake, catalog), Namespace: name });
  }
  const toIam = { Principal: { DataLakePrincipalIdentifier: IAM_ALLOWED_PRINCIPALS }, Permissions: ['ALL'] };
  const CreateTableDefaultPermissions = { 'none': [], 'iam-only': [toIam], 'unstated': undefined }[defaults];
  return entry(id, 'Glue::Database', {
    CatalogId: catalog,
    DatabaseInput: { Name: name, CreateTableDefaultPermissions },
  });
}

function viewProperties({ view, database }: Table): object {
  if (!view) return {};
  if (view.kind === 'definer') {
    const SubObjects = view.of.map((base) => glueArns(base).at(-1));
    return { TableType: 'VIRTUAL_VIEW', ViewDefinition: { IsProtected: true, SubObjects } };
  }
  const originalSql = view.of.map((base) => `SELECT * FROM ${fullName(base)}`).join(' UNION ALL ');
  const encoded = Buffer.from(JSON.stringify({ originalSql, catalog: 'awsdatacatalog', schema: database })).toString(
    'base64',
  );
  return { TableType: 'VIRTUAL_VIEW', ViewOriginalText: `/* Presto View: ${encoded} */` };
}

function tableEntry(lake: Lake, table: Table): Entry {
  const { catalog, database, name, columns, partitionKeys, hidesColumns, location } = table;
  const id = idOf(database, name, 'table');
  if (tableBucketOf(catalog)) {
    return entry(id, 'S3Tables::Table', {
      TableBucketARN: tableBucketArnIn(lake, catalog),
      Namespace: database,
      TableName: name,
      OpenTableFormat: 'ICEBERG',
      IcebergMetadata: { IcebergSchema: { SchemaFieldList: named(columns) } },
    });
  }
  const StorageDescriptor = {
    Columns: hidesColumns ? undefined : named(columns),
    Location: location && `s3://${location}/`,
  };
  const TableInput = {
    Name: name,
    PartitionKeys: named(partitionKeys),
    ...((!hidesColumns || location) && { StorageDescriptor }),
    ...viewProperties(table),
  };
  return entry(id, 'Glue::Table', { CatalogId: catalog, DatabaseName: database, TableInput });
}

function linkEntry(link: Link): Entry {
  const { account: CatalogId, database, table, target } = link;
  const to = { CatalogId: target.catalog, DatabaseName: target.database };
  return table
    ? entry(linkId(link), 'Glue::Table', {
      CatalogId,
      DatabaseName: database,
      TableInput: { Name: table, TargetTable: { ...to, Name: target.table } },
    })
    : entry(linkId(link), 'Glue::Database', { CatalogId, DatabaseInput: { Name: database, TargetDatabase: to } });
}

function filterEntries(lake: Lake, account: string): Entry[] {
  return lake.grants
    .filter((grant) => grant.kind === 'filter' && catalogOf(grant) === account)
    .map((grant) => {
      const { rows, limit } = lake.filters[grant.filter!];
      const FilterExpression = `area IN (${rows?.map((row) => `'${row}'`).join(', ')})`;
      return entry(idOf(grant.database!, grant.table!, `filter${grant.filter}`), 'LakeFormation::DataCellsFilter', {
        TableCatalogId: account,
        DatabaseName: grant.database,
        TableName: grant.table,
        Name: `f${grant.filter}`,
        RowFilter: rows ? { FilterExpression } : { AllRowsWildcard: {} },
        ...columnsProperty(limit),
      });
    });
}

function tagEntries(lake: Lake): Entry[] {
  // A key that a lake attaches nowhere would be taken for one that another app attaches.
  const keys = new Set(lake.grants.flatMap(({ expression = {} }) => Object.keys(expression)));
  const spare = [...keys]
    .filter((key) => !lake.tags.some((tag) => tag.key === key))
    .map((key) => ({ at: 'archive', key, value: 'a' }));
  return [...lake.tags, ...spare].map(({ at, key, value }) => {
    const [database, table, column] = at.split('.');
    const kind = column ? 'columns' : table ? 'table' : 'database';
    return entry(idOf(at, key, 'tag'), 'LakeFormation::TagAssociation', {
      Resource: resourceProperty({ kind, database, table, limit: { mode: 'include', names: [column] } }),
      LFTags: [{ CatalogId: PRODUCER, TagKey: key, TagValues: [value] }],
    });
  });
}

function grantEntry(lake: Lake, grant: Grant): Entry {
  return entry(
    grantId(lake, grant),
    'LakeFormation::PrincipalPermissions',
    {
      Principal: { DataLakePrincipalIdentifier: grant.to },
      Resource: resourceProperty(grant),
      Permissions: grant.permissions,
      PermissionsWithGrantOption: grant.isGrantable ? grant.permissions : [],
    },
    grant.isConditional ? { Condition: 'On' } : {},
  );
}

/** The resources of an account, in the stages in which they must deploy. */
function stagesOf(lake: Lake, account: string): Entry[][] {
  const isHere = (owned: string): boolean => accountOf(owned) === account;
  const Admins =
    lake.administrator && isHere(lake.administrator) ? [{ DataLakePrincipalIdentifier: lake.administrator }] : [];
  const settings = { MutationType: 'REPLACE', Admins, CreateDatabaseDefaultPermissions: [] };
  return [
    lake.identities.filter(({ arn }) => isHere(arn)).flatMap((identity) => identityEntries(lake, identity)),
    [
      entry('Settings', 'LakeFormation::DataLakeSettings', { ...settings, Parameters: { CROSS_ACCOUNT_VERSION: '4' } }),
      ...lake.buckets.filter((bucket) => isHere(bucket.account)).flatMap(bucketEntries),
    ],
    [
      ...lake.locations.filter((location) => isHere(location.account)).map(locationEntry),
      ...lake.databases.filter(({ catalog }) => isHere(catalog)).map((database) => databaseEntry(lake, database)),
    ],
    lake.tables.filter(({ catalog }) => isHere(catalog)).map((table) => tableEntry(lake, table)),
    [
      ...lake.links.filter((link) => isHere(link.account)).map(linkEntry),
      ...filterEntries(lake, account),
      ...(account === PRODUCER ? tagEntries(lake) : []),
    ],
    lake.grants.filter(({ by }) => by === account).map((grant) => grantEntry(lake, grant)),
  ].filter((stage) => stage.length > 0);
}

export function templatesOf(lake: Lake): LakeTemplate[] {
  return [PRODUCER, CONSUMER].map((account) => {
    const stages = stagesOf(lake, account);
    const Resources = Object.fromEntries(
      stages.flatMap((stage, index) => {
        const DependsOn = index === 0 ? undefined : [...new Set(stages[index - 1].map(([id]) => id))];
        return stage.map(([id, resource]) => [id, { ...resource, DependsOn }]);
      }),
    );
    const Conditions = { On: { 'Fn::Equals': [{ Ref: 'Switch' }, 'on'] } };
    const body = JSON.parse(JSON.stringify({ Parameters: { Switch: { Type: 'String' } }, Conditions, Resources }));
    return { file: account, account, region: REGION, body };
  });
}

/** The files of a cloud assembly, which is the one input that can say where each of its templates deploys. */
export function assemblyOf(templates: readonly LakeTemplate[]): Record<string, object> {
  const artifacts = Object.fromEntries(
    templates.map(({ file, account, region }) => [
      `Lake${file}`,
      {
        type: 'aws:cloudformation:stack',
        environment: `aws://${account}/${region}`,
        properties: { templateFile: `${file}.template.json` },
      },
    ]),
  );
  const files = Object.fromEntries(templates.map(({ file, body }) => [`${file}.template.json`, body]));
  return { 'manifest.json': { version: '48.0.0', artifacts }, ...files };
}
