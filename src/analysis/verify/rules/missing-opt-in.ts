import { describeObject, describePrincipal, isLiteral } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { isIn, OptIn } from '../../model';
import { nameOf } from '../../wording';
import { ComparedPlace, Comparison, isSettled } from '../comparison';
import { orHidden, where } from '../describe-account';

export const missingOptIn: Rule<Comparison> = {
  name: 'missing-opt-in',
  finds: 'A declared opt-in that is not live, on something that is not enforced. An error; a warning if its stack does '
    + 'not hold it yet.',
  why: 'IAM alone decides for that principal, past every limit of its grants.',
  fix: 'Deploy the change, or opt it in again.',
  page: guidePage('view-hybrid-access'),
  *check(comparison: Comparison): Generator<Problem> {
    const { migration } = comparison.declared;
    for (const place of comparison.places.filter(({ reading }) => reading.catalog?.optIns)) {
      for (const optIn of migration.optIns.filter((each) => isIn(each, place))) {
        if (migration.enforcementOf(optIn, optIn) || mayBeLive(comparison, place, optIn)) continue;
        const isDeployed = comparison.stateOf(optIn) !== 'new';
        yield {
          severity: isDeployed && place.reading.isComplete ? 'error' : 'warning',
          at: optIn,
          message: `${nameOf(optIn)} opts ${describePrincipal(optIn.principal)} in on ${describeObject(optIn.object)}, `
            + `which is not live in ${where(place)}.${orHidden(place.reading)}`,
          fix: isDeployed ? 'Opt it in again by hand, since deploying an unchanged opt-in does nothing.' : 'Deploy the stack.',
        };
      }
    }
  },
};

function mayBeLive({ generatedNames }: Comparison, { live }: ComparedPlace, optIn: OptIn): boolean {
  const { principal, conditions } = optIn;
  if (conditions.length > 0 || !isSettled(optIn) || live.migration.optInOf(principal, optIn)) return true;
  return !isLiteral(principal.identifier) && live.migration.optIns.some((each) =>
    generatedNames.comparePrincipals(each.principal, principal) !== 'different' && live.migration.optInOf(each.principal, optIn));
}
