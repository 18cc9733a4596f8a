import { FindingKey, Problem } from './finding';
import { CatalogObject, Principal, Privileges } from '../../catalog';
import { Grant, isResource, privilegesOf, Site } from '../model';

export function isGrant(site: Site): site is Grant {
  return 'permissions' in site;
}

/** @param privileges the part of the grant that is at issue */
export function grantFindingKey(grant: Grant, privileges: Privileges = privilegesOf(grant)): FindingKey {
  return { principal: grant.principal, object: grant.object, unknownObject: grant.unknownObject, privileges };
}

/** Identifies an entity by what it names, so that its key stays the same when it is moved or renamed. */
export function findingKeyOf(site: Site, detail?: string): FindingKey {
  if (isGrant(site)) return { ...grantFindingKey(site), detail };
  const { principal, object } = site as { principal?: Principal; object?: CatalogObject };
  if (principal || object || !isResource(site)) return { principal, object, detail };
  return { detail: detail === undefined ? site.origin.logicalId : `${site.origin.logicalId} ${detail}` };
}

export function findingKeysOf({ keys, at, property }: Problem): readonly FindingKey[] {
  return keys ?? [findingKeyOf(at, property?.join('.'))];
}
