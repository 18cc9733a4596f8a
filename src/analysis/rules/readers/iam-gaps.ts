import { failingQueries, FailingQuery, severityOfLack, severityOfRefusal } from './failing-queries';
import { describePrincipal, GET_DATA_ACCESS, groupBy, implies, principalId, uniqueBy } from '../../../catalog';
import { AccessModel, IamStep, refusedActions } from '../../access';
import { Problem } from '../../findings';
import { Lake } from '../../model';
import { describeNeeds, Edit } from '../../wording';

/** All that IAM lacks for one reader: through one link, or for the tables that it queries by their own names. */
export interface IamGap extends FailingQuery {
  readonly step: IamStep;
  /** Whether it is one for `reader-without-data-access`. */
  readonly lacksDataAccess: boolean;
}

export function iamGaps(lake: Lake): IamGap[] {
  const failures = failingQueries(lake).flatMap((failure): Omit<IamGap, 'lacksDataAccess'> | [] => {
    const { grant, step } = failure;
    if (step.piece !== 'iam') return [];
    // AWS documents no Glue action that every writer needs.
    const needs = step.needs.filter(({ action }) => action === GET_DATA_ACCESS || implies(grant.permissions, 'SELECT'));
    return needs.length > 0 ? { ...failure, step: { ...step, needs } } : [];
  }).concat(refusedActions(lake).map((refused) => ({ ...refused, table: AccessModel.of(lake).subjects.of(refused.grant) })));
  return [...groupBy(failures, (failure) => causeOf(lake, failure)).values()].map((all) => {
    const lacksDataAccess = ({ linkGrant, step }: typeof all[number]): boolean =>
      !linkGrant && step.needs.some(({ action, necessity }) => action === GET_DATA_ACCESS && necessity === 'required');
    const first = all.find(lacksDataAccess) ?? all[0];
    const needs = all.flatMap(({ step }) => step.cause === first.step.cause ? step.needs : []);
    const step = { ...first.step, needs: uniqueBy(needs, ({ action, arn }) => `${action} ${arn}`) };
    return { ...first, step, lacksDataAccess: lacksDataAccess(first) };
  });
}

/** A boundary is one cause for all who have it, and a Deny for all of a reader's links. */
function causeOf({ roles }: Lake, { grant: { principal }, linkGrant, step }: FailingQuery & { step: IamStep }): unknown {
  if (step.cause === 'boundary') return roles.identityOf(principal)?.boundaryArn;
  return (step.cause === 'denied' ? undefined : linkGrant) ?? principalId(principal);
}

/** @param what what the reader cannot do, such as "read through the link" */
export function iamProblem(lake: Lake, gap: IamGap, what: string): Problem {
  const { grant, linkGrant, step } = gap;
  const { principal } = grant;
  const who = describePrincipal(principal);
  const allow: Edit = { kind: 'allow', needs: step.needs };
  const problem = { at: linkGrant ?? grant, related: lake.roles.find(principal) };
  if (step.cause === 'denied') {
    const message = `A policy denies ${who} ${describeNeeds(step.needs)}, so it cannot ${what}.`;
    return { ...problem, severity: severityOfRefusal(gap), message, fix: 'Narrow that Deny statement, or remove the grant.' };
  }
  if (step.cause === 'boundary') {
    const message = `The permissions boundary of ${who} does not let it ${what}.`;
    return { ...problem, severity: severityOfRefusal(gap), message, fix: ['In the boundary, allow', allow] };
  }
  const lead = step.needs[0].action === 'glue:GetTable' ? "Allow, with Glue's other read actions," : 'Allow';
  const message = `The IAM policies of ${who} do not let it ${what}.`;
  return { ...problem, severity: severityOfLack(lake, principal), message, fix: [lead, allow] };
}
