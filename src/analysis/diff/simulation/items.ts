import {
  CatalogObject, definitionKey, describeGranted, describeObject, describePrincipal, generatedNameIn, isIamIdentity,
  isKnown, Located, objectKey, parsePrincipal, prerequisitesOf, Principal, principalKey, quote, withoutLabels,
} from '../../../catalog';
import { objectsOf } from '../../access';
import { Administrator, Declared, Grant, isLink, Lake, Resource, Site, TagAssociation } from '../../model';
import { namesAt, textAt, TYPES, valueAt } from '../../template';
import { nameOfSubject } from '../../wording';

/** The settings that only one resource in each account and Region may hold. */
export const BOOLEAN_SETTINGS = ['AllowExternalDataFiltering', 'AllowFullTableExternalDataAccess'];

interface Common<Kind, T extends Site> {
  readonly kind: Kind;
  readonly site: T & Resource;
  /** The parts of what AWS identifies it by, such as a grant's principal and object. */
  readonly key: readonly string[];
  /**
   * The key as one string. Two resources with the same physical ID manage one thing, and deleting either deletes it.
   */
  readonly physicalId: string;
  /** The physical IDs of what it names. AWS deletes it along with any of them, and CloudFormation does not notice. */
  readonly needs: readonly string[];
}

export type GrantItem = Common<'grant', Grant> & { readonly object: CatalogObject };

/** One tag on one database, table or column. */
export type AssociationItem = Common<'association', TagAssociation> & { readonly part: TagAssociation };

export type ObjectItem = Common<'object', Declared>;

/**
 * One thing that a resource puts into an account. A resource can have several: an LF-Tag has an item for itself and one
 * for each value, and a tag association has one for each column and tag.
 */
export type Item =
  | GrantItem
  | AssociationItem
  | ObjectItem
  | Common<'tag-value', Declared> & { readonly object: CatalogObject }
  | Common<'identity' | 'administrator', Site> & { readonly principal: Principal }
  | Common<'inline-policy', Site> & { readonly name: string; readonly role: string }
  | Common<'boolean-settings', Site>;

type ItemSource = readonly [sites: readonly Site[], read: (site: any) => Item[]];

/** The entities of a lake that put something into an account, each list with the function that says what. */
export function itemSourcesOf(lake: Lake): ItemSource[] {
  return [
    [lake.grants, grantItems],
    [lake.associations, associationItems],
    [lake.declared, objectItems],
    [lake.administrators, administratorItems],
    [lake.resources(TYPES.settings), booleanSettingsItems],
    [[...lake.resources(TYPES.role), ...lake.resources(TYPES.user)], identityItems],
    [[...lake.resources(TYPES.policy), ...lake.resources(TYPES.rolePolicy)], inlinePolicyItems],
  ];
}

function keyed(key: readonly string[], needs: readonly string[] = []): Pick<Item, 'key' | 'physicalId' | 'needs'> {
  return { key, physicalId: physicalIdOf(key), needs };
}

function physicalIdOf(key: readonly string[]): string {
  return withoutLabels(key.join('\r'));
}

function keyOfObject({ object, region }: Located): string[] {
  return ['object', region, ...definitionKey(object)];
}

export function physicalIdOfObject(located: Located): string {
  return physicalIdOf(keyOfObject(located));
}

/** A new path replaces an unnamed role, which then gets a new name, so the path is part of its key. */
function keyOfIdentity(principal: Principal): string[] {
  const isUnnamedRole = principal.kind === 'role' && generatedNameIn(principal.name) !== undefined;
  return ['identity', ...principalKey(principal), isUnnamedRole ? principal.path ?? '' : ''];
}

function valuesOf(object: CatalogObject): CatalogObject[] {
  return (object.tags ?? []).flatMap(({ key, values }) =>
    values.map((value): CatalogObject => ({
      kind: 'tag',
      catalogId: object.catalogId,
      tags: [{ key, values: [value] }],
    })),
  );
}

function keyOfValue({ object, region }: Located): string[] {
  return ['tag-value', region, ...objectKey(object)];
}

function needsOf(object: CatalogObject, region: string): string[] {
  return [
    ...prerequisitesOf(object).map((each) => physicalIdOfObject({ object: each, region })),
    ...valuesOf(object).map((each) => physicalIdOf(keyOfValue({ object: each, region }))),
  ];
}

/** A grant of several tag values is stored as a grant of each. */
function grantItems(site: Grant & Resource): Item[] {
  const { principal, region, place } = site;
  const holder = keyOfIdentity(principal);
  const ofHolder = isIamIdentity(principal) ? [physicalIdOf(holder)] : [];
  const objects = isKnown(site) && site.object.kind !== 'tag' ? [site.object] : objectsOf(site);
  return objects.map((object) => {
    const key = ['grant', place.account, region, ...holder, ...objectKey(object)];
    return { kind: 'grant', site, object, ...keyed(key, [...ofHolder, ...needsOf(object, region)]) };
  });
}

/** Splits an association into parts, one for each column and tag, since each of those can change by itself. */
export function partsOf(association: TagAssociation): TagAssociation[] {
  const { object, tags } = association;
  const onColumn = (name: string): CatalogObject | undefined =>
    object && { ...object, columns: { mode: 'include', names: [name] } };
  const objects = object?.columns?.mode === 'include' ? object.columns.names.map(onColumn) : [object];
  return objects.flatMap((each) => tags.map((tag) => ({ ...association, object: each, tags: [tag] })));
}

/** The key of one part of an association: the tagged object and the tag key, without the value. */
export function keyOfPart({ object, region, tags: [tag] }: TagAssociation): string[] {
  return ['association', region, ...object ? objectKey(object) : [], object?.columns?.names[0] ?? '', tagKeyOf(tag)];
}

export function tagKeyOf({ tags }: CatalogObject): string {
  return tags?.[0].key ?? '';
}

function associationItems(site: TagAssociation & Resource): Item[] {
  return partsOf(site).map((part) => {
    const needs = [...part.object ? [part.object] : [], ...part.tags].flatMap((each) => needsOf(each, site.region));
    return { kind: 'association', site, part, ...keyed(keyOfPart(part), needs) };
  });
}

function objectItems(site: Declared & Resource): Item[] {
  const { object, region } = site;
  const own = keyed(keyOfObject(site));
  const needs = object.kind === 'tag' ? [] : needsOf(object, region).filter((id) => id !== own.physicalId);
  const values = valuesOf(object).map((value): Item => ({
    kind: 'tag-value',
    site,
    object: value,
    ...keyed(keyOfValue({ object: value, region })),
  }));
  return [{ kind: 'object', site, ...own, needs }, ...values];
}

function administratorItems(site: Administrator & Resource): Item[] {
  const { principal, place, isReadOnly } = site;
  const key = ['administrator', place.account, place.region, String(isReadOnly), ...principalKey(principal)];
  return [{ kind: 'administrator', site, principal, ...keyed(key) }];
}

export function replacesSettings({ origin }: Resource): boolean {
  return textAt(origin.properties, 'MutationType') === 'REPLACE';
}

function booleanSettingsItems(site: Resource): Item[] {
  const { origin, place } = site;
  const setsAny = BOOLEAN_SETTINGS.some((name) => valueAt(origin.properties, name) !== undefined);
  if (!setsAny && !replacesSettings(site)) return [];
  return [{ kind: 'boolean-settings', site, ...keyed(['boolean-settings', place.account, place.region]) }];
}

export function identityOfResource({ origin: { template, logicalId } }: Resource): Principal {
  return parsePrincipal(String(template.getAtt(logicalId, 'Arn')));
}

function identityItems(site: Resource): Item[] {
  const principal = identityOfResource(site);
  return [{ kind: 'identity', site, principal, ...keyed(keyOfIdentity(principal)) }];
}

function inlinePolicyItems(site: Resource): Item[] {
  const { origin: { properties }, place } = site;
  const name = textAt(properties, 'PolicyName') ?? '';
  return [...namesAt(properties, 'Roles'), ...namesAt(properties, 'RoleName')].map((role) => ({
    kind: 'inline-policy',
    site,
    name,
    role,
    ...keyed(['inline-policy', place.account, role, name]),
  }));
}

/** The item in words that can stand inside a sentence. */
export function describeItem(item: Item): string {
  switch (item.kind) {
    case 'grant': {
      const object = item.site.object && item.object;
      return `the grant on ${describeGranted(object)} to ${describePrincipal(item.site.principal)}`;
    }
    case 'association': return `${describeObject(item.part.tags[0])} on ${describeGranted(item.part.object)}`;
    case 'object': return describeDeclared(item.site);
    case 'tag-value': return describeObject(item.object);
    case 'identity': return describePrincipal(item.principal);
    case 'administrator': return `administrator ${describePrincipal(item.principal)}`;
    case 'inline-policy': return `inline policy ${quote(item.name)} of role ${quote(item.role)}`;
    case 'boolean-settings': return "the resource that holds the account's boolean settings";
  }
}

function describeDeclared(declared: Declared): string {
  if (isLink(declared)) return `link ${quote(nameOfSubject(declared))}`;
  return declared.type === 'tag' ? `LF-Tag ${quote(tagKeyOf(declared.object))}` : describeObject(declared.object);
}
