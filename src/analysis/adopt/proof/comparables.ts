import { CatalogObject, keyText, objectKey, principalKey } from '../../../catalog';
import { Administrator, Lake } from '../../model';
import { Candidate } from '../adoption';
import { definitionsIn, keyOfDefinition } from '../definitions';

/** Something that both an account and a template describe in full, so that the two can be compared. */
export type Comparable = Candidate | Administrator;

export function comparablesIn(lake: Lake): Comparable[] {
  return [...lake.links, ...definitionsIn(lake), ...lake.grants, ...lake.administrators];
}

/** A key for which an account can hold only one thing, such as a principal and an object for a grant. */
export function identityOf(site: Comparable): string {
  return keyText([site.place.account, site.place.region], keyOf(site));
}

function keyOf(site: Comparable): string[] {
  if ('isReadOnly' in site) return ['administrator', ...principalKey(site.principal)];
  if ('principal' in site) {
    const object = site.object ? objectKey(site.object) : [site.unknownObject ?? ''];
    return ['grant', ...principalKey(site.principal), ...object];
  }
  return 'target' in site ? ['link', ...objectKey(site.object)] : keyOfDefinition(site);
}

/** A key for its identity and all its content. One with an unknown value equals none from an account. */
export function contentKeyOf(site: Comparable): string {
  return identityOf(site) + keyText(...contentOf(site));
}

function contentOf(site: Comparable): string[][] {
  if ('isReadOnly' in site) return [[site.principal.identifier, String(site.isReadOnly)]];
  if ('principal' in site) {
    return [[site.principal.identifier], columnsOf(site.object), asSet(site.permissions), asSet(site.grantable)];
  }
  if ('tags' in site) return [columnsOf(site.object), ...site.tags.map(objectKey)];
  if (site.type === 'link') return [[site.target.region], objectKey(site.target.object)];
  if (site.type === 'location') return [[site.object.locationArn ?? '', site.roleArn ?? '', String(site.mayBeHybrid)]];
  if (site.type === 'tag') return [objectKey(site.object)];
  return [columnsOf(site.object), site.rows === undefined ? [] : [site.rows]];
}

function columnsOf(object: CatalogObject | undefined): string[] {
  return object?.columns ? [object.columns.mode, ...asSet(object.columns.names)] : [];
}

function asSet(list: readonly string[]): string[] {
  return [...new Set(list)].sort();
}
