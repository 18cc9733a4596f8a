import { codeObstacle, entryObstacle, keptAttributes, UNSETTLED } from './adopt-resource';
import { AdoptedGrant } from './adoption';
import { asWritten, entryOf, WRITTEN_OWN_ACCOUNT } from './written';
import {
  CatalogObject, groupBy, isKnown, isLiteral, keyText, listOf, logicalIdFor, objectKey, principalId, withoutLabels,
} from '../../catalog';
import { IMPORTED_GRANT_PREFIX } from '../diff';
import { fileOf, Grant, isResource, Lake, mayDeployApart, Resource } from '../model';
import { readGrantObject } from '../readers';
import { dig, textAt } from '../template';

type TemplateGrant = Grant & Resource;

/**
 * For each `AWS::LakeFormation::Permissions`, the grant that is imported in its place, or why there can be none.
 * Those of one principal on one resource get the same answer, since the new type holds them as one.
 */
export function replaceLegacyGrants(lake: Lake): Map<Grant, AdoptedGrant | string> {
  const answers = new Map<Grant, AdoptedGrant | string>();
  for (const alike of groupBy(lake.grants.filter(isResource), keyOf).values()) {
    for (const own of groupBy(alike.filter(({ legacy }) => legacy), fileOf).values()) {
      const other = alike.find((each) => !own.includes(each) && !mayDeployApart(each, own[0]));
      const answer = other ? heldToo(other) : merged(own, lake);
      for (const grant of own) answers.set(grant, answer);
    }
  }
  return answers;
}

/** The mapping needs the new logical ID, so it is made from the old one and not from what only a deployment knows. */
export function successorIdOf(legacyId: string): string {
  return logicalIdFor(IMPORTED_GRANT_PREFIX, [legacyId], legacyId);
}

function keyOf({ place, region, principal, object, unknownObject = '' }: Grant): string {
  const what = object ? objectKey(object) : [unknownObject];
  return withoutLabels(keyText([place.account, region, principalId(principal)], what));
}

function heldToo(other: TemplateGrant): string {
  return `${other.origin.logicalId} in ${fileOf(other)} grants on the same resource to the same principal, and `
    + 'deleting an imported grant would revoke that too. Make them one first';
}

function merged(grants: readonly TemplateGrant[], lake: Lake): AdoptedGrant | string {
  const ids = [...new Set(grants.map(({ origin }) => origin.logicalId))];
  const together = (reason: string): string =>
    ids.length === 1 ? reason : `${listOf(ids)} must become one grant, and ${reason}`;
  const [first] = grants;
  if (first.origin.template.source.parent) return 'it is in a nested stack, which "cdk import" does not import into';
  for (const grant of grants) {
    const isListed = [...grant.permissions, ...grant.grantable].every(isLiteral);
    const obstacle = entryObstacle(grant) ?? (isListed ? undefined : UNSETTLED);
    if (obstacle) return ids.length === 1 ? obstacle : together(`of ${grant.origin.logicalId}, ${obstacle}`);
  }
  if (new Set(grants.map(({ object }) => columnsKey(object))).size > 1) {
    return together('they are not on the same columns. Decide which columns it may read, and make them one first');
  }

  const union = (list: 'permissions' | 'grantable'): string[] => [...new Set(grants.flatMap((each) => each[list]))];
  const site = { ...first, legacy: false, permissions: union('permissions'), grantable: union('grantable') };
  const written = asWritten(entryOf(first).Properties);
  const object = readGrantObject(dig(written, 'Resource'), WRITTEN_OWN_ACCOUNT);
  const principal = textAt(written, 'DataLakePrincipal', 'DataLakePrincipalIdentifier');
  if (!isKnown(site) || !object || !principal || hasDeferredColumns(first)) return UNSETTLED;
  if (site.object.locationArn?.endsWith('/')) {
    return 'its location ends in a slash, which the constructs would drop, and so name another location';
  }
  const obstacle = codeObstacle(site, object, principal, lake);
  if (obstacle) return together(obstacle);

  const logicalId = successorIdOf(ids[0]);
  const metadata = new Map(grants.flatMap((grant) => [...keptAttributes(grant).metadata]));
  return { site, object, principal, overrides: [], metadata, successor: { logicalId, replaces: grants } };
}

function columnsKey(object: CatalogObject | undefined): string {
  return object?.columns ? keyText([object.columns.mode], [...new Set(object.columns.names)].sort()) : '';
}

/** Whether a function gives the whole list of columns, which the code would take for one name. */
function hasDeferredColumns(grant: TemplateGrant): boolean {
  const table = dig(asWritten(entryOf(grant).Properties), 'Resource', 'TableWithColumnsResource');
  const wildcard = dig(table, 'ColumnWildcard');
  return [dig(table, 'ColumnNames'), wildcard, dig(wildcard, 'ExcludedColumnNames')]
    .some((list) => typeof list === 'string');
}
