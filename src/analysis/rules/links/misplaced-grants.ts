import {
  allTablesOf, CatalogObject, comparePrincipals, implies, isKnown, LINK_PERMISSIONS, permissionsOn, Principal, reaches,
} from '../../../catalog';
import { KnownGrant, Lake, Link } from '../../model';
import { Edit } from '../../wording';

// A fix moves a misplaced grant to the link's target as it is, so that it neither widens nor loses access.

/** What a grant asks for, on the link's target. What belongs on the link itself stays there. */
export function movedToTarget(lake: Lake, grant: KnownGrant, link: Link): Edit[] {
  const { catalogId, database, table } = link.target.object;
  const isOnLink = lake.linkNamedBy(grant, grant) === link;
  const object = { ...grant.object, catalogId, database, table: isOnLink ? table : grant.object.table };
  const asked = grant.permissions.filter((each) => !isOnLink || !LINK_PERMISSIONS.includes(each));

  // SELECT on a database link can only be meant for its tables.
  const forTables = isOnLink && object.kind === 'database' ? onlyForTables(object, asked) : [];
  const parts: Array<[CatalogObject, string[]]> = [
    [object, asked.filter((each) => !forTables.includes(each))],
    [allTablesOf(object), forTables],
  ];
  return parts.filter(([, permissions]) => permissions.length > 0).map(([each, permissions]) => ({
    kind: 'move',
    principal: grant.principal,
    on: { object: each, region: link.target.region },
    permissions,
    grantable: grant.grantable.filter((permission) => permissions.includes(permission)),
  }));
}

function onlyForTables(database: CatalogObject, permissions: readonly string[]): string[] {
  const onTables = permissionsOn(allTablesOf(database));
  return permissions.filter((each) => onTables.includes(each) && !permissionsOn(database).includes(each));
}

/** A principal's grants that were likely meant for a link's target: on the link, through it, or in another place. */
export function grantsMeantFor(lake: Lake, link: Link, principal: Principal): KnownGrant[] {
  const { catalogId } = link.target.object;
  const isByLinksName = (grant: KnownGrant): boolean =>
    (lake.linkNamedBy(grant, grant) ?? lake.databaseLinkAround(grant, grant)) === link;
  const isByTargetsName = (grant: KnownGrant): boolean => !lake.mayDeclareDatabaseOf(grant)
    && reaches({ object: { ...grant.object, catalogId }, region: link.target.region }, link.target) === 'same';

  const near = new Set([link.object, link.target.object]
    .flatMap((object) => [...lake.grantsNear(object, principal).alike]));
  return [...near].filter(isKnown)
    .filter((grant) => comparePrincipals(grant.principal, principal) === 'same')
    .filter((grant) => isByLinksName(grant) || isByTargetsName(grant));
}

/** Whether the principal's own grant on the target already says how much of it SELECT reaches. */
export function readsTarget(lake: Lake, link: Link, principal: Principal): boolean {
  return lake.grantsNear(link.target.object, principal).some((grant) =>
    grant.object?.kind !== 'database' && implies(grant.permissions, 'SELECT')
      && reaches(grant, link.target) !== 'different' && !(isKnown(grant) && lake.linkNamedBy(grant, grant)));
}
