import { authorizerOf } from './iam';
import { IamStep } from './step';
import { iamStep } from './steps/iam-step';
import { CallNeed, groupBy, isIamIdentity, OTHER_FILE, Principal, principalId } from '../../catalog';
import { intentsOf, KnownGrant, Lake } from '../model';

/**
 * The calls that need more than a plain query, such as to start one in Athena, and whose grantee is refused that by a
 * Deny or its boundary on everything that its own policies allow it on.
 */
export function refusedActions(lake: Lake): Array<{ grant: KnownGrant; step: IamStep }> {
  const byGrantee = groupBy(lake.knownGrants.filter(({ principal }) => isIamIdentity(principal)), ({ principal }) => principalId(principal));
  return [...byGrantee.values()].flatMap((grants) => {
    const [{ principal }] = grants;
    const { policies, boundaries } = lake.roles.callerOf(principal);
    if (boundaries.length === 0 && !policies.mayDeny) return [];
    const calls = grants.flatMap((grant) => intentsOf(grant).flatMap(({ actions, runsAs }) =>
      runsAs ? [] : actions.map((action) => ({ grant, action }))));
    const refused = [...groupBy(calls, ({ action }) => action)]
      .map(([action, [{ grant }]]) => ({ grant, needs: refusedNeeds(lake, principal, action) }))
      .filter(({ needs }) => needs.length > 0);
    const needs = refused.flatMap((each) => each.needs);
    return refused.slice(0, 1).map(({ grant }) => ({ grant, step: iamStep(lake, principal, grant.place.account, needs) }));
  });
}

function refusedNeeds(lake: Lake, principal: Principal, action: string): CallNeed[] {
  const byStatement = lake.roles.callerOf(principal).policies.naming(action)
    .filter(({ effect, unread, isOfAws, resources }) => effect === 'Allow' && !unread && !isOfAws && !resources.isNegated)
    .map(({ resources }) => resources.patterns.map((arn) => ({ action, arn: arn.replace(/\*$/, OTHER_FILE) })))
    .map((needs) => needs.filter((need) => authorizerOf(lake, principal)(need).answer === 'no'));
  const isRefused = byStatement.every(({ length }) => length > 0);
  return isRefused ? byStatement.flat().map((need) => ({ ...need, necessity: 'required' })) : [];
}
