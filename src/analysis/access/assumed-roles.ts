import {
  authorize, describePrincipal, display, parsePrincipal, Principal, principalId, withoutLabels,
} from '../../catalog';
import { Lake } from '../model';

const ASSUME_ROLE = 'sts:AssumeRole';

/** Whether a statement of the inputs lets a principal assume any role. */
export function namesAssumeRole({ roles }: Lake, principal: Principal): boolean {
  return roles.callerOf(principal).policies.naming(ASSUME_ROLE).some(({ unread }) => !unread);
}

/**
 * Those whom a role's trust policy names, and those of some callers who may assume it by their own policies. Each is
 * in words, under a key that also holds its condition. Undefined for a role that the inputs do not create.
 */
export function whoCanAssume({ roles }: Lake, principal: Principal, callers: readonly Principal[]): Map<string, string> | undefined {
  const role = roles.find(principal);
  if (!role) return undefined;
  const named = role.trust.filter(({ effect }) => effect !== 'Deny').flatMap(({ identities, services, condition = '' }) => [
    ...identities.map(parsePrincipal).map((each) => [`${principalId(each)} ${condition}`, describePrincipal(each)] as const),
    ...services.map((service) => [`${withoutLabels(service)} ${condition}`, display(service)] as const),
  ]);
  const trust = { account: role.place.account, policy: role.trust, mustDelegate: true };
  const allowed = callers.filter((caller) => {
    const { answer, allows } = authorize(roles.callerOf(caller), { action: ASSUME_ROLE, arn: role.principal.identifier }, trust);
    return answer !== 'no' && allows.some(({ unread }) => !unread);
  });
  return new Map([...named, ...allowed.map((each) => [`${principalId(each)} `, describePrincipal(each)] as const)]);
}
