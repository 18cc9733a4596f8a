import { Sides } from './sides';
import { CallNeed, callNeeding, implies, uniqueBy } from '../../../catalog';
import { AccessModel, iamStep, Queries, subjectId } from '../../access';
import { KnownGrant, Lake } from '../../model';

/** The permissions that a query or a Glue call stands for, on a database and on a table. */
const USES = { database: ['DESCRIBE', 'CREATE_TABLE'], table: ['DESCRIBE', 'SELECT', 'INSERT', 'ALTER', 'DROP'] };

/** From the worst to the best. A call that only a policy from elsewhere can allow is worse off than one that is allowed. */
const RANKS = ['no', 'cannot-tell denied', 'cannot-tell boundary', 'cannot-tell unread', 'cannot-tell not-allowed', 'yes'];

/**
 * What IAM gave a principal, or may have, for the grants that both sides hold, and now gives less surely.
 *
 * @param withLinks whether to count queries through links, whose ARNs follow the grants on their targets
 */
export function lostNeeds(
  { before, after }: Sides, olds: readonly KnownGrant[], news: readonly KnownGrant[], withLinks: boolean,
): CallNeed[] {
  const [{ principal }] = news;
  const had = new Map(olds.map((grant) => [subjectId(grant), grant.permissions]));
  const model = AccessModel.withOwnTags(after);
  const needs = news.flatMap((grant) => {
    const on = grant.object.kind === 'database' ? 'database' : 'table';
    return USES[on].filter((each) => implies(grant.permissions, each) && implies(had.get(subjectId(grant)) ?? [], each))
      .flatMap((permission) => Queries.of(model).needsFor(grant, callNeeding(permission, on), withLinks));
  });
  const rankIn = (lake: Lake, need: CallNeed): number => {
    const { answer, cause } = iamStep(lake, principal, principal.account ?? '', [need]);
    return RANKS.indexOf(answer === 'cannot-tell' ? `${answer} ${cause}` : answer);
  };
  return uniqueBy(needs, ({ action, arn, necessity }) => `${action} ${arn} ${necessity}`)
    .map((need): CallNeed => need.necessity === 'optional' ? need : { ...need, necessity: 'required' })
    .filter((need) => rankIn(after, need) < rankIn(before, need));
}
