import {
  comparePrincipals, isFilterToPassOn, isKnown, isRestricted, listOf, overridingPermissions, reaches,
} from '../../../catalog';
import { AccessModel, grantOf, undoneLimits } from '../../access';
import { guidePage, Problem, Rule } from '../../findings';
import { coexist, Grant, isAskedByCall, isResource, KnownGrant, Lake } from '../../model';
import { isPresent } from '../../template';
import { describeGrant, isMadeHere, nameOf } from '../../wording';

export const restrictionOverridden: Rule = {
  name: 'restriction-overridden',
  finds: "A column limit or data filter beside a wider grant to the same principal or to everyone, by name or by tags. An error on the same table's columns or for a limit made by this library, and otherwise a warning.",
  why: 'The principal gets the wider access, or Lake Formation refuses the pair.',
  fix: 'Leave the table out of the wider grant.',
  page: guidePage('data-filtering-notes'),
  *check(lake: Lake): Generator<Problem> {
    for (const grant of lake.knownGrants) {
      if (!isRestricted(grant.object) || isFilterToPassOn(grant.object, grant.principal)) continue;
      const wide = lake.grantsNear(grant.object, grant.principal).alike.find((other) => overrides(lake, other, grant));
      if (!wide || !isKnown(wide)) continue;
      const overriding = overridingPermissions(grant.object, wide.permissions);
      const isRefused = grant.object.kind === 'columns' && wide.object.kind === 'table';
      yield {
        // AWS may accept the other pairs, but a limit that this library was asked for must hold.
        severity: isRefused || isMadeHere(grant) ? 'error' : 'warning',
        at: grant,
        related: wide,
        message: `${describeGrant(grant)}, but ${describeGrant(wide)}. With that, the limit does not hold.`,
        fix: wide.object.kind === 'all-tables'
          ? `Replace ${nameOf(wide)} with grants of the same permissions on each of the other tables.`
          : `Remove ${nameOf(wide)}, or take ${listOf(overriding)} out of it.`,
      };
    }
    // What undoes the limit of a `grants` call is for more-than-asked.
    for (const { grant, right } of undoneLimits(AccessModel.of(lake)).filter((each) => !isAskedByCall(each.grant))) {
      const wide = grantOf(right);
      if (!wide || isFilterToPassOn(grant.object, grant.principal)) continue;
      yield {
        severity: isMadeHere(grant) ? 'error' : 'warning',
        at: grant,
        related: wide,
        message: `${describeGrant(grant)}, but ${describeGrant(wide)}. With that, the limit does not hold.`,
        fix: `Narrow ${nameOf(wide)}, so that it leaves out what the limit hides.`,
      };
    }
  },
};

function overrides(lake: Lake, wide: Grant, restricted: KnownGrant): boolean {
  return isKnown(wide)
    && isWider(lake, wide, restricted)
    && comparePrincipals(wide.principal, restricted.principal) === 'same'
    && reaches(wide, restricted) === 'same'
    && coexist(wide, restricted)
    && overridingPermissions(restricted.object, wide.permissions).length > 0;
}

function isWider(lake: Lake, wide: KnownGrant, restricted: KnownGrant): boolean {
  const isFilter = restricted.object.kind === 'data-filter';
  // A table and its columns are one key, which duplicate-grant reports unless both are legacy grants or an account's.
  const areApart = [wide, restricted].every(({ legacy }) => legacy) || ![wide, restricted].some(isResource);
  if (wide.object.kind === 'table') return isFilter || areApart;
  if (wide.object.kind !== 'data-filter' || !isFilter) return wide.object.kind === 'all-tables';
  const [all, some] = [lake.definitionOf(wide, wide), lake.definitionOf(restricted, restricted)];
  return all?.type === 'data-filter' && some?.type === 'data-filter' && all.rows === undefined && isPresent(some.rows);
}
