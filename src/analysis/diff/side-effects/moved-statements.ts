import { Sides } from './sides';
import { describePrincipal, displayArn, listSome, uniqueBy } from '../../../catalog';
import { AccessModel, policiesAllowing } from '../../access';
import { Site, siteKey } from '../../model';
import { Hazard } from '../hazards';
import { keptGrants, keptNeeds } from '../kept-grants';
import { Plan } from '../plan/plan';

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

  for (const { principal, kept } of keptGrants(before, after)) {
    const needs = keptNeeds(AccessModel.withOwnTags(after), kept, true).map(({ need }) => need)
      .filter(({ necessity }) => necessity !== 'optional');
    const moves = uniqueBy(needs, ({ action, arn }) => `${action} ${arn}`).flatMap((need) => {
      const [olds, news] = [before, after].map((lake) => policiesAllowing(lake, principal, need));
      const isKept = olds.some((old) => news.some((now) => isSeamless(old, now)));
      return olds.length > 0 && news.length > 0 && !isKept ? need.arn : [];
    });
    if (moves.length === 0) continue;
    const arns = listSome([...new Set(moves)], displayArn);
    yield {
      rule: 'access-gap',
      severity: 'warning',
      at: kept[0].now,
      message: `What allows ${describePrincipal(principal)} its calls on ${arns} moves to another IAM policy. They can `
        + 'fail until both policies are updated, or for longer if the deploy stops in between.',
      advice: 'Add new tables and calls after the deployed ones, so that nothing moves. Or make two deploys: first add '
        + 'a separate policy that allows those calls, and then make the change and remove that policy.',
    };
  }
}
