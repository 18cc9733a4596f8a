import { AdoptedDefinition, Member, membersOf, Unit } from './adoption';
import { definitionEntry } from './definitions';
import { writtenResource } from './written';
import {
  definitionKey, display, grantLogicalId, keyText, linkLogicalId, logicalIdFor, mapObject, objectKey, OWN_ACCOUNT,
  OWN_REGION, principalKey,
} from '../../catalog';
import { dig, JsonObject } from '../template';

/** Each kind of resource, with the members that an identifier lists as null when they are not set. */
const IDENTIFIER_KINDS: Record<string, readonly string[]> = {
  Catalog: [],
  Database: [],
  Table: ['CatalogId', 'DatabaseName', 'Name', 'TableWildcard'],
  TableWithColumns: ['CatalogId', 'DatabaseName', 'Name', 'ColumnNames', 'ColumnWildcard'],
  DataLocation: [],
  DataCellsFilter: [],
  LFTag: [],
  LFTagPolicy: [],
};

const TAGGED_KINDS: Record<string, readonly string[]> = {
  Catalog: [],
  Database: [],
  Table: IDENTIFIER_KINDS.Table,
  TableWithColumns: [],
};

const PREFIXES = { tag: 'LakeTag', filter: 'LakeFilter', location: 'LakeLocation', association: 'LakeTagOn' };

/** What `cdk import --resource-mapping` reads: by logical ID, the primary identifier in each type's registry schema. */
export function importMappingOf(unit: Unit): Record<string, object> {
  return Object.fromEntries(membersOf(unit).map((member) => [importedLogicalId(member), identifierOf(member)]));
}

/** What only the deployed stack knows, as the mapping writes it: `${Analyst}` for a role's generated name. */
export function blanksInMapping(unit: Unit): string[] {
  return unit.legacy ? [...new Set(JSON.stringify(importMappingOf(unit)).match(/\$\{.*?\}/g))].sort() : [];
}

/** The ID that the constructs give by themselves, so that the code can later be reshaped freely. */
export function importedLogicalId(member: Member): string {
  if ('principal' in member && member.successor) return member.successor.logicalId;
  const { account, region } = member.site.place;
  const own = (key: readonly string[]): string[] =>
    key.map((part) => part.replaceAll(account, OWN_ACCOUNT).replaceAll(region, OWN_REGION));
  if ('kind' in member) {
    const key = own(definitionKey(member.object));
    const words = own(member.kind === 'association' ? member.object.columns?.names ?? [] : []);
    const hashed = keyText(key, own(contentOf(member)));
    return logicalIdFor(PREFIXES[member.kind], [key.slice(2).join(' '), ...words], hashed);
  }
  const { site } = member;
  return 'target' in site
    ? linkLogicalId(own(objectKey(site.object)), own([site.target.region, ...objectKey(site.target.object)]))
    : grantLogicalId(own(principalKey(site.principal)), own(objectKey(site.object)));
}

/** What goes into a definition's ID beside its names. */
function contentOf(definition: AdoptedDefinition): string[] {
  const { mode = '', names = [] } = definition.object.columns ?? {};
  if (definition.kind === 'association') return [definition.key, ...names];
  return definition.kind === 'filter' ? [definition.site.rows ?? '', mode, ...names] : [];
}

// https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-lakeformation-principalpermissions.html
function identifierOf(member: Member): object {
  if ('kind' in member) return definitionIdentifier(member);
  const { site } = member;
  const { catalogId, database, table } = site.object;
  if ('target' in site) return table === undefined ? { DatabaseName: database } : { CatalogId: catalogId, DatabaseName: database, Name: table };
  const shown = mapObject(site.object, display, (list) => list.map(display));
  return {
    PrincipalIdentifier: JSON.stringify({ DataLakePrincipalIdentifier: display(site.principal.identifier) }),
    ResourceIdentifier: resourceIdentifier(writtenResource(shown), IDENTIFIER_KINDS),
  };
}

// https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-lakeformation-tagassociation.html
function definitionIdentifier(definition: AdoptedDefinition): object {
  const { TagKey, LFTags, TableCatalogId, DatabaseName, TableName, Name } = definitionEntry(definition).Properties;
  if (definition.kind === 'tag') return { TagKey };
  // The registry schema says that a location's Id is its ARN.
  if (definition.kind === 'location') return { Id: definition.object.locationArn };
  if (definition.kind === 'filter') return { TableCatalogId, DatabaseName, TableName, Name };
  return {
    ResourceIdentifier: resourceIdentifier(writtenResource(definition.object), TAGGED_KINDS),
    TagsIdentifier: JSON.stringify(LFTags),
  };
}

function resourceIdentifier(resource: JsonObject, kinds: Record<string, readonly string[]>): string {
  return JSON.stringify(Object.fromEntries(Object.entries(kinds).map(([kind, members]) => {
    const given = dig(resource, kind);
    return [kind, given ? { ...Object.fromEntries(members.map((member) => [member, null])), ...given } : null];
  })));
}
