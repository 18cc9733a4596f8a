import { grantFindingKey, Problem, resourcePage, Rule } from '../../findings';
import { nameOf } from '../../wording';
import { Comparison } from '../comparison';
import { holderOf, privilegesOn, where } from '../describe-account';
import { surplusIn } from '../surplus';

export const grantAtRisk: Rule<Comparison> = {
  name: 'grant-at-risk',
  finds: 'More permissions or columns than a declared grant lists, for its principal on its object. A warning.',
  why: 'Changing or removing a `PrincipalPermissions` revokes all that its principal holds on its object.',
  fix: 'Add them to the declared grant, or revoke them.',
  page: resourcePage('lakeformation-principalpermissions'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      for (const { live, privileges, revokedBy } of surplusIn(place, comparison)) {
        if (!revokedBy) continue;
        yield {
          severity: 'warning',
          at: revokedBy,
          keys: [grantFindingKey(live, privileges)],
          message: `In ${where(place)}, ${holderOf(live, place)} also holds ${privilegesOn([privileges], live)}, `
            + `which no template declares. A deploy that changes or removes ${nameOf(revokedBy)} revokes that too.`,
          fix: `If it is needed, add it to ${nameOf(revokedBy)}. If not, revoke it now.`,
        };
      }
    }
  },
};
