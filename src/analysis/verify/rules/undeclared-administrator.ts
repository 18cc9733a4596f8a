import { comparePrincipals, describePrincipal, identityOf, Principal } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Administrator, isIn, isResource } from '../../model';
import { isProvided } from '../../readers';
import { ComparedPlace, Comparison, deployRoleOf } from '../comparison';
import { where } from '../describe-account';

export const undeclaredAdministrator: Rule<Comparison> = {
  name: 'undeclared-administrator',
  finds: 'Each data lake administrator that no template declares, other than the deploy role. A note; a warning if the '
    + 'templates list the administrators, or a baseline does not hold it.',
  why: 'An administrator can grant anything to anyone, itself included. A read-only one sees all metadata and grants.',
  fix: 'Confirm it, and then accept it in a baseline or declare it. Otherwise remove it.',
  page: guidePage('implicit-permissions'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      const declared = comparison.declared.administrators.filter((each) => isIn(each, place));
      const deployRoles = comparison.declared.templates.filter((each) => each.place.account === place.account)
        .flatMap(({ deployRole }) => deployRole ?? []);
      const list = declared.find(isChosenByUser);
      for (const live of place.live.administrators) {
        const { principal, isReadOnly } = live;
        if (declared.some((each) => mayBeAdministrator(each, live, comparison))) continue;
        if (deployRoles.some((role) => isSame(role, principal))) continue;
        // The caller has to be one, or it could not compare anything.
        const isCaller = comparison.hasTemplates && isCallerOf(place, principal);
        if (isCaller && !list) continue;
        yield {
          severity: list && !isCaller ? 'warning' : 'info',
          at: list ?? live,
          keys: [{ principal, detail: isReadOnly ? 'read-only' : 'full' }],
          message: `In ${where(place)}, ${describePrincipal(principal)} is a ${isReadOnly ? 'read-only ' : ''}`
            + `data lake administrator${list ? ', which no template declares' : ''}.`,
          fix: this.fix,
        };
      }
    }
  },
};

/** A declared administrator's name may be one that CloudFormation makes up, as that of this library's function is. */
export function mayBeAdministrator(declared: Administrator, live: Administrator, comparison: Comparison): boolean {
  return declared.isReadOnly === live.isReadOnly
    && comparison.generatedNames.comparePrincipals(declared.principal, live.principal) !== 'different';
}

/** Templates that add only the roles which deploy them say nothing of who else should administer. */
function isChosenByUser(declared: Administrator): boolean {
  const deployRole = deployRoleOf(declared);
  return !(isResource(declared) && isProvided(declared)) && !(deployRole && isSame(deployRole, declared.principal));
}

function isCallerOf({ reading: { caller } }: ComparedPlace, principal: Principal): boolean {
  return caller !== undefined && isSame(identityOf(caller), principal);
}

function isSame(a: Principal, b: Principal): boolean {
  return comparePrincipals(a, b) === 'same';
}
