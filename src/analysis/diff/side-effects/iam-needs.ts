import { allTablesOf, arnsOf, IamNeed, implies, OTHER_TABLE, Principal, uniqueBy } from '../../../catalog';
import { subjectId } from '../../access';
import { KnownGrant, Lake, RoleJudge } from '../../model';

/** The calls that stand for using each permission. */
const ON_DATABASE = { DESCRIBE: 'glue:GetDatabase', CREATE_TABLE: 'glue:CreateTable' };
const ON_TABLE = {
  DESCRIBE: 'glue:GetTable',
  SELECT: 'glue:GetPartitions',
  INSERT: 'glue:BatchCreatePartition',
  ALTER: 'glue:UpdateTable',
  DROP: 'glue:DeleteTable',
};

/**
 * The IAM that a principal needs in order to use what both sides grant it.
 *
 * @param withLinks whether to count the tables in a database link, whose ARNs follow the grants on its target
 */
export function keptNeeds(
  lake: Lake, olds: readonly KnownGrant[], news: readonly KnownGrant[], withLinks: boolean,
): IamNeed[] {
  const had = new Map(olds.map((grant) => [subjectId(grant), grant.permissions]));
  const needs = news.flatMap((grant) => {
    const keeps = (permission: string): boolean =>
      implies(grant.permissions, permission) && implies(had.get(subjectId(grant)) ?? [], permission);
    const on = (object: KnownGrant['object'], calls: Record<string, string>): IamNeed[] =>
      Object.entries(calls)
        .filter(([permission]) => keeps(permission))
        .flatMap(([, action]) =>
          arnsOf({ object, region: grant.region }, grant.place.partition, OTHER_TABLE).map((arn) => ({ action, arn })),
        );

    const { object } = grant;
    if (object.kind === 'database') {
      const isLink = withLinks && lake.linkNamedBy(grant, grant) !== undefined;
      return [...on(object, ON_DATABASE), ...isLink ? on(allTablesOf(object), { DESCRIBE: ON_TABLE.DESCRIBE }) : []];
    }
    const readsData = ['SELECT', 'INSERT', 'DELETE'].some(keeps);
    return [
      ...readsData ? [{ action: 'lakeformation:GetDataAccess', arn: '*' }] : [],
      ...object.database !== undefined ? on(object, ON_TABLE) : [],
    ];
  });
  return uniqueBy(needs, ({ action, arn }) => `${action} ${arn}`);
}

/** The needs that the old policies met, or may have, and that the new ones meet less surely. */
export function unmetNeeds(before: Lake, after: Lake, principal: Principal, needs: readonly IamNeed[]): IamNeed[] {
  const [old, now] = [before, after].map((lake) => lake.roles.judgeOf(principal));
  const rank = (judge: RoleJudge, effect: 'Allow' | 'Deny', need: IamNeed): number =>
    ['different', 'unknown', 'same'].indexOf(judge.applies(effect, need).match);
  return needs.filter((need) => {
    const mayHaveWorked = rank(old, 'Allow', need) > 0 || !old.isComplete;
    return rank(now, 'Allow', need) < rank(old, 'Allow', need)
      || (mayHaveWorked && rank(now, 'Deny', need) > rank(old, 'Deny', need));
  });
}
