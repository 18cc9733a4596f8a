import { Sides } from './sides';
import {
  CallNeed, callNeeding, describePrincipal, displayArn, groupBy, implies, isIamIdentity, listSome, matchesResource,
  Principal, principalId, uniqueBy,
} from '../../../catalog';
import { AccessModel, Queries, subjectId } from '../../access';
import { KnownGrant, Lake, Site, siteKey } from '../../model';
import { Hazard } from '../hazards';
import { Plan } from '../plan/plan';

/** The permissions that a query or a Glue call stands for, on a database and on a table. */
const USES = { database: ['DESCRIBE', 'CREATE_TABLE'], table: ['DESCRIBE', 'SELECT', 'INSERT', 'ALTER', 'DROP'] };

/**
 * Reports what a kept grant needs of IAM, where one policy may stop allowing it before another starts to. The library
 * fills a grantee's policies in the order of the calls, so an edit early in a long list moves ARNs between them.
 */
export function* movedStatementFindings({ before, after }: Sides, plan: Plan): Generator<Hazard> {
  const changes = plan.changes.filter(({ type }) => type.startsWith('AWS::IAM::'));
  if (changes.length < 2 || !changes.some(({ end }) => end)) return;
  const ends = new Map(changes.flatMap(({ before: olds, end }) => olds.map((old) => [siteKey(old), end])));
  const starts = new Map(changes.flatMap(({ after: news, start }) => news.map((now) => [siteKey(now), start])));
  const isSeamless = (old: Site, now: Site): boolean => {
    const [end, start] = [ends.get(siteKey(old)), starts.get(siteKey(now))];
    return !end || !start || siteKey(old) === siteKey(now) || plan.order.precedes(start, end);
  };

  const had = grantsByPrincipal(before);
  for (const [id, grants] of grantsByPrincipal(after)) {
    const [{ principal }] = grants;
    const moves = keptNeeds(after, had.get(id) ?? [], grants).flatMap((need) => {
      const [olds, news] = [before, after].map((lake) => policiesAllowing(lake, principal, need));
      const isKept = olds.some((old) => news.some((now) => isSeamless(old, now)));
      return olds.length > 0 && news.length > 0 && !isKept ? need.arn : [];
    });
    if (moves.length === 0) continue;
    const arns = listSome([...new Set(moves)], displayArn);
    yield {
      rule: 'access-gap',
      severity: 'warning',
      at: grants[0],
      message: `What allows ${describePrincipal(principal)} its calls on ${arns} moves to another IAM policy. They can `
        + 'fail until both policies are updated, or for longer if the deploy stops in between.',
      advice: 'Add new tables and calls after the deployed ones, so that nothing moves. Or make two deploys: first add '
        + 'a separate policy that allows those calls, and then make the change and remove that policy.',
    };
  }
}

/** A verdict names only the first statement that settles it, and any other may bridge the gap. */
function policiesAllowing({ roles }: Lake, principal: Principal, { action, arn }: CallNeed): Site[] {
  return roles.callerOf(principal).policies.naming(action)
    .filter(({ effect, unread }) => effect === 'Allow' && !unread)
    .filter(({ resources }) => matchesResource(resources, arn) === 'same')
    .flatMap(({ site }) => site ?? []);
}

function grantsByPrincipal({ knownGrants }: Lake): Map<string, KnownGrant[]> {
  const ofIdentities = knownGrants.filter(({ principal }) => isIamIdentity(principal));
  return groupBy(ofIdentities, ({ principal }) => principalId(principal));
}

/** What IAM must allow for the permissions that a principal holds on both sides. */
function keptNeeds(after: Lake, olds: readonly KnownGrant[], news: readonly KnownGrant[]): CallNeed[] {
  const had = groupBy(olds, subjectId);
  const queries = Queries.of(AccessModel.withOwnTags(after));
  const needs = news.flatMap((grant) => {
    const on = grant.object.kind === 'database' ? 'database' : 'table';
    const held = (had.get(subjectId(grant)) ?? []).flatMap(({ permissions }) => permissions);
    return USES[on].filter((each) => implies(grant.permissions, each) && implies(held, each))
      .flatMap((permission) => queries.needsFor(grant, callNeeding(permission, on), true));
  });
  return uniqueBy(needs.filter(({ necessity }) => necessity !== 'optional'), ({ action, arn }) => `${action} ${arn}`);
}
