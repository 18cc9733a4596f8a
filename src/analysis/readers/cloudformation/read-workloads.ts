import { keyArnOf } from './read-storage';
import { CatalogObject, isOpaque, isPlaceholder, parsePrincipal, Principal } from '../../../catalog';
import { Resource, WorkGroup, Workload } from '../../model';
import { isPresent, itemsAt, nameAt, namesAt, textAt, textsAt, valueAt } from '../../template';

/** Each kind of a crawler's target that lies in S3, and the property that holds its addresses. */
const S3_TARGETS = { S3Targets: 'Path', DeltaTargets: 'DeltaTables', IcebergTargets: 'Paths', HudiTargets: 'Paths' };

/** The database that a crawler creates tables in, and the existing tables that it updates. */
export function readCrawler(resource: Resource): Workload[] {
  const { origin: { properties }, place: { account: catalogId, region } } = resource;
  const role = readRole(resource, textAt(properties, 'Role'));
  if (!role) return [];
  const targets = valueAt(properties, 'Targets');
  const credentials = nameAt(properties, 'LakeFormationConfiguration', 'UseLakeFormationCredentials');
  const crawler = { ...resource, role, region, usesLakeCredentials: credentials === 'true' };

  const catalogTargets = itemsAt(targets, 'CatalogTargets');
  if (catalogTargets.length > 0) {
    return catalogTargets.flatMap((target) => namesAt(target, 'Tables')
      .flatMap((table) => tableNamed(catalogId, nameAt(target, 'DatabaseName'), table))
      .map((object): Workload => ({ ...crawler, task: 'update-table', object, addresses: [] })));
  }
  const database = nameAt(properties, 'DatabaseName');
  if (!database) return [];
  const addresses = Object.entries(S3_TARGETS)
    .flatMap(([kind, key]) => itemsAt(targets, kind).flatMap((target) => textsAt(target, key)))
    // Glue takes a path with no scheme for one in S3.
    .map((path) => path.includes('://') || isOpaque(path.split('/')[0]) ? path : `s3://${path}`);
  return [{ ...crawler, task: 'create-tables', object: { kind: 'database', catalogId, database }, addresses }];
}

/** The table that a Firehose stream converts records by, and the Iceberg tables that it writes. */
export function readDeliveryStream(resource: Resource): Workload[] {
  return [...readConversion(resource), ...readIcebergDestination(resource)];
}

/** @see https://docs.aws.amazon.com/athena/latest/ug/workgroups-settings-override.html */
export function readWorkGroup(resource: Resource): WorkGroup {
  const { origin: { properties }, place: { partition, region, account } } = resource;
  const settings = valueAt(properties, 'WorkGroupConfiguration');
  const key = ['ManagedQueryResultsConfiguration', 'ResultConfiguration']
    .map((kind) => textAt(settings, kind, 'EncryptionConfiguration', 'KmsKey')).find(Boolean);
  return {
    ...resource,
    key: key && keyArnOf(resource, key),
    arn: `arn:${partition}:athena:${region}:${account}:workgroup/${textAt(properties, 'Name')}`,
    hasManagedResults: (nameAt(settings, 'ManagedQueryResultsConfiguration', 'Enabled') ?? 'false') !== 'false',
    resultsAddress: textAt(settings, 'ResultConfiguration', 'OutputLocation') || undefined,
    isEnforced: nameAt(settings, 'EnforceWorkGroupConfiguration') === 'true',
    isDisabled: textAt(properties, 'State') === 'DISABLED',
  };
}

function readConversion(resource: Resource): Workload[] {
  const { origin: { properties }, place } = resource;
  const conversion = valueAt(properties, 'ExtendedS3DestinationConfiguration', 'DataFormatConversionConfiguration');
  const schema = valueAt(conversion, 'SchemaConfiguration');
  const role = readRole(resource, textAt(schema, 'RoleARN'));
  if (!role || !isPresent(schema) || (nameAt(conversion, 'Enabled') ?? 'true') !== 'true') return [];
  const region = textAt(schema, 'Region') ?? place.region;
  const catalogId = textAt(schema, 'CatalogId') ?? place.account;
  return tableNamed(catalogId, nameAt(schema, 'DatabaseName'), nameAt(schema, 'TableName'))
    .map((object) => ({ ...resource, task: 'read-schema', role, object, region, addresses: [] }));
}

function readIcebergDestination(resource: Resource): Workload[] {
  const destination = valueAt(resource.origin.properties, 'IcebergDestinationConfiguration');
  const role = readRole(resource, textAt(destination, 'RoleARN'));
  const catalogArn = textAt(destination, 'CatalogConfiguration', 'CatalogArn') ?? '';
  const [, region, account, nested] = /^arn:[^:]+:glue:([^:]+):([^:]+):catalog(?:\/(.+))?$/.exec(catalogArn) ?? [];
  if (!role || !account) return [];
  const catalogId = nested ? `${account}:${nested}` : account;
  return itemsAt(destination, 'DestinationTableConfigurationList')
    .flatMap((each) =>
      tableNamed(catalogId, nameAt(each, 'DestinationDatabaseName'), nameAt(each, 'DestinationTableName')))
    .map((object) => ({ ...resource, task: 'write-table', role, object, region, addresses: [] }));
}

function tableNamed(catalogId: string, database: string | undefined, table: string | undefined): CatalogObject[] {
  return database && table ? [{ kind: 'table', catalogId, database, table }] : [];
}

/** A crawler may name its role without the rest of the ARN. */
function readRole({ place: { partition, account } }: Resource, written: string | undefined): Principal | undefined {
  if (!written) return undefined;
  const mayBeArn = written.startsWith('arn:') || isPlaceholder(written);
  return parsePrincipal(mayBeArn ? written : `arn:${partition}:iam::${account}:role/${written}`);
}
