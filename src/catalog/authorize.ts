import { Answer, answerFor } from './answer';
import { globsMeet, IamNeed, PolicySet, StatementMatch } from './iam-policy';
import { ResourcePolicy, ResourceStatement, Statement } from './policy-statements';
import { comparePrincipals, parsePrincipal, Principal } from './principals';
import { allOf, anyOf, asGlob, compare, isOpaque, Match, not } from './symbolic';

/** A role or a user, with all the policies that IAM judges its calls by. */
export interface Caller<S extends Statement> {
  readonly principal: Principal;
  readonly policies: PolicySet<S>;
  /** More than one only where a condition chooses among them. */
  readonly boundaries: ReadonlyArray<PolicySet<S>>;
}

/** A bucket, a table bucket or a key, which has a policy of its own. */
export interface PolicyResource<S extends Statement> {
  readonly account: string;
  readonly policy: ReadonlyArray<S & ResourceStatement>;
  /** Whether identity policies count only where its own policy allows the caller's account, as with a KMS key. */
  readonly mustDelegate: boolean;
}

/**
 * Why a call is not surely allowed. With the answer `no` the cause is certain, and otherwise it is possible.
 *
 * - `denied`: a Deny statement applies.
 * - `not-allowed`: no Allow statement applies, or one does only under a condition or by an unknown name.
 * - `unread`: only a policy that was not read can allow it, or one may deny it.
 * - `boundary`: its permissions boundary does not allow it.
 */
export type DenialCause = 'denied' | 'not-allowed' | 'unread' | 'boundary';

export type Authorization<S> = {
  /** The statements that do or may allow it, and those that do or may deny it. */
  readonly allows: readonly S[];
  readonly denies: readonly S[];
} & (
  | { readonly answer: 'yes'; readonly cause?: undefined }
  | { readonly answer: 'no' | 'cannot-tell'; readonly cause: DenialCause }
);

/** Whether some statements allow a call, and whether they do so whatever a permissions boundary allows. */
interface Allowance<S> extends StatementMatch<S> {
  readonly unbounded?: Match;
}

/**
 * IAM's verdict on one action on one ARN. An organization's policies and session policies are not in view.
 *
 * @see https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_evaluation-logic.html
 */
export function authorize<S extends Statement>(
  caller: Caller<S>, need: IamNeed, resource?: PolicyResource<S>,
): Authorization<S> {
  const { principal, policies, boundaries } = caller;
  const ownDenial = policies.matching('Deny', need);
  const denial = resource ? either(ownDenial, statementsFor(resource.policy, principal, 'or its account').matching('Deny', need))
    : ownDenial;
  const { match: denied, statements: denies } = denial;
  const own = policies.matching('Allow', need);
  const allowance: Allowance<S> = resource ? allowanceOn(resource, principal, own, need) : own;
  const bounded = boundaries.reduce<Match>((soFar, boundary) => allOf(
    soFar,
    anyOf(allowance.unbounded ?? 'different', boundary.matching('Allow', need).match),
    not(boundary.matching('Deny', need).match),
  ), 'same');
  const allows = allowance.statements;
  const refusal = (answer: 'no' | 'cannot-tell', cause: DenialCause): Authorization<S> =>
    ({ answer, cause, allows, denies });

  // Any one of these settles it, whatever is unknown about the others.
  if (denied === 'same') return refusal('no', 'denied');
  if (allowance.match === 'different') return refusal('no', 'not-allowed');
  if (bounded === 'different') return refusal('no', 'boundary');
  // Nothing surely stops the call, so the first thing that may stop it is the cause.
  if (denies.some(isRead)) return refusal('cannot-tell', 'denied');
  if (allowance.match === 'unknown') return refusal('cannot-tell', allows.every(isRead) ? 'not-allowed' : 'unread');
  if (bounded === 'unknown') return refusal('cannot-tell', 'boundary');
  if (denied === 'unknown') return refusal('cannot-tell', 'unread');
  return { answer: 'yes', allows, denies };
}

function either<S>(a: StatementMatch<S>, b: StatementMatch<S>): StatementMatch<S> {
  return { match: anyOf(a.match, b.match), statements: [...a.statements, ...b.statements] };
}

function isRead({ unread }: Statement): boolean {
  return unread === undefined;
}

/** Within an account, either the caller's policies or the resource's will do. Across accounts, both must allow. */
function allowanceOn<S extends Statement>(
  resource: PolicyResource<S>, caller: Principal, own: StatementMatch<S>, need: IamNeed,
): Allowance<S> {
  const toAccount = statementsFor(resource.policy, caller, 'or its account').matching('Allow', need);
  const byBoth = allOf(own.match, toAccount.match);
  const isAtHome = caller.account === undefined ? 'unknown' : compare(caller.account, resource.account);
  if (isAtHome === 'different') {
    return { match: byBoth, statements: byBoth === 'different' ? [] : own.statements };
  }
  const toCaller = statementsFor(resource.policy, caller, 'itself').matching('Allow', need);
  const atHome = anyOf(toCaller.match, resource.mustDelegate ? byBoth : own.match);
  // A boundary limits what a resource's policy gives to a role's ARN, and not what it gives to a user or to everyone.
  const isUnbounded = ({ identities, unread }: ResourceStatement): boolean =>
    !unread && (caller.kind === 'user' || identities.includes('*'));
  return {
    match: isAtHome === 'same' || atHome === byBoth ? atHome : 'unknown',
    statements: [...own.statements, ...toCaller.statements],
    unbounded: toCaller.statements.some(isUnbounded) ? toCaller.match : 'different',
  };
}

/** Whether any statement may allow a caller an action, on whatever resource. */
export function mayAllowAnywhere({ policies }: Caller<Statement>, action: string): boolean {
  return policies.naming(action).some(({ effect }) => effect !== 'Deny');
}

/** Whether a role's trust policy, or a catalog's policy, lets a service take an action, such as `sts:AssumeRole`. */
export function trustsService(trust: ResourcePolicy, service: string, action: string, arn: string = '*'): Answer {
  const policy = narrowed(trust, ({ identities, services, isForOthers }) => {
    const match = anyOf(
      ...services.map((each) => compare(each.replace(/\.cn$/, ''), service)),
      identities.includes('*') ? 'unknown' : 'different',
    );
    return isForOthers ? not(match) : match;
  });
  const need = { action, arn };
  return answerFor(allOf(policy.matching('Allow', need).match, not(policy.matching('Deny', need).match)));
}

/** The statements that may be for someone. Those that only may be count as conditional. */
function narrowed<S extends ResourceStatement>(policy: readonly S[], isFor: (statement: S) => Match): PolicySet<S> {
  return new PolicySet(policy.flatMap((statement) => {
    const match = isFor(statement);
    return match === 'different' ? [] : match === 'same' ? statement : { ...statement, isConditional: true };
  }));
}

function statementsFor<S extends ResourceStatement>(
  policy: readonly S[], caller: Principal, as: 'itself' | 'or its account',
): PolicySet<S> {
  const isCaller = (identity: string): Match => {
    if (identity === '*') return 'same';
    const named = parsePrincipal(identity);
    if (named.kind !== 'account') return comparePrincipals(named, caller);
    if (as === 'itself') return 'different';
    return caller.account === undefined ? 'unknown' : compare(named.account ?? '', caller.account);
  };
  return narrowed(policy, ({ identities, callerArns, exceptArns = [], isForOthers }) => {
    const isNamed = anyOf(...identities.map(isCaller));
    const isLetThrough = callerArns?.map((pattern) => matchesCaller(pattern, caller)) ?? ['same'];
    const isExcepted = anyOf(...exceptArns.map((pattern) => matchesCaller(pattern, caller)));
    return allOf(isForOthers ? not(isNamed) : isNamed, anyOf(...isLetThrough), not(isExcepted));
  });
}

function matchesCaller(pattern: string, caller: Principal): Match {
  if (!/[*?]/.test(pattern)) return comparePrincipals(parsePrincipal(pattern), caller);
  if (globsMeet(pattern, caller.identifier)) return 'same';
  const isOpen = isOpaque(pattern) || isOpaque(caller.identifier);
  return isOpen && globsMeet(asGlob(pattern), asGlob(caller.identifier)) ? 'unknown' : 'different';
}
