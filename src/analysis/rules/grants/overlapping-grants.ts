import { comparePrincipals, implies, reaches } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { coexist, Grant, KnownGrant, Lake } from '../../model';
import { describeGrant, nameOf } from '../../wording';

export const overlappingGrants: Rule = {
  name: 'overlapping-grants',
  finds: 'A grant on one table that a wildcard grant to the same principal already covers. Advice.',
  why: 'It narrows nothing, and removing it takes no access away. AWS does not say whether deleting one of the two affects the other.',
  fix: 'Keep the one that you mean.',
  page: guidePage('granting-table-permissions'),
  *check(lake: Lake): Generator<Problem> {
    const wildcards = new Set(lake.knownGrants.filter(({ object }) => object.kind === 'all-tables').map(({ object }) => object.database));
    for (const grant of lake.knownGrants) {
      if (grant.object.kind !== 'table' || !wildcards.has(grant.object.database)) continue;
      const wide = lake.grantsNear(grant.object, grant.principal).alike.find((other) => covers(other, grant));
      if (!wide) continue;
      yield {
        severity: 'info',
        at: grant,
        related: wide,
        message: `${describeGrant(grant)}, which ${nameOf(wide)} already grants on all tables.`,
        fix: 'Remove one of them: the wildcard, if only this table was meant.',
      };
    }
  },
};

function covers(wide: Grant, grant: KnownGrant): boolean {
  return wide.object?.kind === 'all-tables'
    && comparePrincipals(wide.principal, grant.principal) === 'same'
    && reaches(wide, grant) === 'same'
    && coexist(wide, grant)
    && grant.permissions.every((permission) => implies(wide.permissions, permission))
    && grant.grantable.every((permission) => implies(wide.grantable, permission));
}
