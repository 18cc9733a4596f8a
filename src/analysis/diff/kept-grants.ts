import {
  CallNeed, callNeeding, groupBy, implies, isIamIdentity, Principal, principalId, uniqueBy,
} from '../../catalog';
import { AccessModel, mayCallAny, Queries, subjectId } from '../access';
import { KnownGrant, Lake } from '../model';

/** A grant that both sides hold, as each has it. */
export interface Kept {
  readonly old: KnownGrant;
  readonly now: KnownGrant;
}

/** The permissions that a query or a Glue call stands for, on a database and on a table. */
const USES = { database: ['DESCRIBE', 'CREATE_TABLE'], table: ['DESCRIBE', 'SELECT', 'INSERT', 'ALTER', 'DROP'] };

/** One role's or user's grants. */
export interface KeptGrants {
  readonly principal: Principal;
  readonly kept: readonly Kept[];
  readonly losesAny: boolean;
  readonly gainsAny: boolean;
}

/** For each role and user, the grants that both sides give it. */
export function keptGrants(before: Lake, after: Lake): KeptGrants[] {
  const callers = callersIn([before, after]);
  const olds = grantsByHolder(before, callers);
  return [...grantsByHolder(after, callers)].flatMap(([id, news]) => {
    // Its own grant and one to everyone can be on the same thing.
    const had = groupBy(olds.get(id) ?? [], subjectId);
    const kept = news.flatMap((now) => (had.get(subjectId(now)) ?? []).map((old): Kept => ({ old, now })));
    const losesAny = new Set(kept.map(({ old }) => subjectId(old))).size < had.size;
    const gainsAny = news.some((now) => !had.has(subjectId(now)));
    return kept.length === 0 ? [] : { principal: news[0].principal, kept, losesAny, gainsAny };
  });
}

/** What IAM must allow for the permissions that those grants give on both sides. */
export function keptNeeds(
  after: AccessModel, kept: readonly Kept[], withLinks: boolean,
): Array<{ grant: KnownGrant; need: CallNeed }> {
  return kept.flatMap(({ old, now: grant }) => {
    const on = grant.object.kind === 'database' ? 'database' : 'table';
    return USES[on].filter((each) => implies(grant.permissions, each) && implies(old.permissions, each))
      .flatMap((permission) => Queries.of(after).needsFor(grant, callNeeding(permission, on), withLinks))
      .map((need) => ({ grant, need }));
  });
}

/** @param callers those who get a copy of each grant to all of their account's principals */
function grantsByHolder({ knownGrants }: Lake, callers: readonly Principal[]): Map<string, KnownGrant[]> {
  const own = knownGrants.flatMap((grant) => {
    const { principal: holder } = grant;
    if (holder.kind !== 'all-iam-principals') return isIamIdentity(holder) ? grant : [];
    return callers.filter(({ account }) => account === holder.account).map((principal) => ({ ...grant, principal }));
  });
  return groupBy(own, ({ principal }) => principalId(principal));
}

/** The roles and users that the inputs give any IAM for a query. */
function callersIn(lakes: readonly Lake[]): Principal[] {
  if (!lakes.some(({ grants }) => grants.some(({ principal }) => principal.kind === 'all-iam-principals'))) return [];
  return uniqueBy(lakes.flatMap((lake) => lake.roles.principals.filter((principal) =>
    isIamIdentity(principal) && mayCallAny(lake, principal, ['glue:GetTable']))), principalId);
}
