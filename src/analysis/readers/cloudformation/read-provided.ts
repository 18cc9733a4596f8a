import { CatalogObject, parsePrincipal, PROVIDER_FORMAT, PROVIDER_TYPES } from '../../../catalog';
import {
  Administrator, AssumedEnforcement, Contents, Enforcement, OptIn, Resource, Settings, siteIn,
} from '../../model';
import { nameAt, namesAt, Template, textAt, valueAt } from '../../template';

const TYPES: readonly unknown[] = Object.values(PROVIDER_TYPES);

type Provided = Required<Pick<Contents, 'settings' | 'administrators' | 'enforcements' | 'optIns'>>;

/** Whether this library's function serves a custom resource. One of a format that is not known is anyone's code. */
export function isProvided({ origin: { template, logicalId, properties } }: Resource): boolean {
  const isOwnType = TYPES.includes(textAt(template.resources, logicalId, 'Type'));
  return isOwnType && textAt(properties, 'FormatVersion') === PROVIDER_FORMAT;
}

/** What the custom resources of this library's function do. */
export function readProvided(resources: ReadonlyMap<string, readonly Resource[]>): Provided {
  const all = (job: keyof typeof PROVIDER_TYPES): Resource[] => resources.get(PROVIDER_TYPES[job])?.filter(isProvided) ?? [];
  return {
    settings: all('defaults').map((resource): Settings =>
      ({ ...resource, databaseDefault: 'lake-formation', tableDefault: 'lake-formation', isProvided: true })),
    administrators: all('administrator').map((resource): Administrator =>
      ({ ...resource, principal: parsePrincipal(textAt(resource.origin.properties, 'RoleArn') ?? ''), isReadOnly: false })),
    enforcements: all('enforcement').flatMap(readEnforcements),
    optIns: all('optIn').flatMap(readOptIn),
  };
}

/** What `LakeEnforcement.assumeEnforced()` says of a stack's account and Region. */
export function readAssumptions(template: Template): AssumedEnforcement[] {
  const { account: catalogId, region } = template.place;
  return (template.source.assumptions ?? []).map((data) => {
    const database = nameAt(template.resolve(data), 'database');
    const object: CatalogObject = { kind: database === undefined ? 'catalog' : 'database', catalogId, database };
    return { ...siteIn(template, 'assumeEnforced'), object, region };
  });
}

function objectOf({ origin: { properties }, place }: Resource, kind: CatalogObject['kind'], table?: string): CatalogObject {
  const catalogId = textAt(properties, 'CatalogId') ?? place.account;
  return { kind, catalogId, database: nameAt(properties, 'DatabaseName') ?? '', table };
}

function readEnforcements(resource: Resource): Enforcement[] {
  const { origin: { properties }, place: { region } } = resource;
  const objects = valueAt(properties, 'TableNames') === undefined
    ? [objectOf(resource, 'database')]
    : namesAt(properties, 'TableNames').map((table) => objectOf(resource, 'table', table));
  return objects.map((object) => ({ ...resource, object, region }));
}

function readOptIn(resource: Resource): OptIn | [] {
  const { origin: { properties }, place: { region } } = resource;
  const [kind, identifier] = [textAt(properties, 'Kind'), textAt(properties, 'Principal')];
  if (!identifier || (kind !== 'database' && kind !== 'table' && kind !== 'all-tables')) return [];
  const object = objectOf(resource, kind, kind === 'table' ? nameAt(properties, 'TableName') : undefined);
  return { ...resource, object, region, principal: parsePrincipal(identifier) };
}
