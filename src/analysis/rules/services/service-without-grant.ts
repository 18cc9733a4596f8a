import { describeWorkload, TASKS, throughLink, WorkloadGrants } from './workload-grants';
import { compare, describePrincipal, listOf, ownerOf } from '../../../catalog';
import { Links } from '../../access';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake, Link, Workload } from '../../model';
import { describeLink, Edit, nameOf } from '../../wording';

export const serviceWithoutGrant: Rule = {
  name: 'service-without-grant',
  finds: 'A crawler, or a Firehose stream that converts records or writes Iceberg tables, whose role lacks its grant '
    + 'in a database that the templates create and take out of IAM-only control, or behind a link to another account. '
    + 'A warning. Not reported where the templates hold nothing of Lake Formation.',
  why: 'A service acts as its role, and IAM alone is not enough there.',
  fix: 'Grant CREATE_TABLE on the database to a crawler, DESCRIBE on the table to a stream that converts records, and '
    + 'ALL on it to one that writes it.',
  page: guidePage('lf-permissions-overview'),
  *check(lake: Lake): Generator<Problem> {
    for (const workload of lake.workloads) {
      const { link, onTarget } = throughLink(lake, workload);
      const cause = whyGoverned(lake, onTarget, link);
      const grants = WorkloadGrants.of(lake);
      if (!cause || !grants.isBesideLakeFormation(workload) || grants.isAdministrator(workload)) continue;
      if (grants.mayBeGrantedElsewhere(onTarget) || grants.rightsFor(onTarget).length > 0) continue;

      const { role: principal, task, object, region } = onTarget;
      const { anyOf, advised } = TASKS[task];
      const edits: Edit[] = [{ kind: 'grant', principal, on: { object, region }, permission: advised }];
      if (link && !Links.of(lake).maySee(link, principal)) {
        edits.push({ kind: 'grant', principal, on: link, permission: 'DESCRIBE' });
      }
      yield {
        severity: 'warning',
        at: workload,
        related: lake.roles.find(principal),
        message: `${describeWorkload(onTarget)} as ${describePrincipal(principal)}, who holds no `
          + `${listOf(anyOf, 'or')} on it, and ${cause}.`,
        fix: [`Grant it, and let ${nameOf(workload)} wait for that:`, ...edits],
      };
    }
  },
};

/** Why IAM alone is not enough for a workload, if the inputs show that. */
function whyGoverned(lake: Lake, onTarget: Workload, link: Link | undefined): string | undefined {
  const grants = WorkloadGrants.of(lake);
  if (link?.marker?.targetGrantsManagedElsewhere || grants.isLeftToIam(onTarget)) return undefined;
  if (link && compare(ownerOf(onTarget.object), link.place.account) === 'different') {
    return `${describeLink(link)} leads to it in another account`;
  }
  const database = lake.databaseAround(onTarget);
  if (!database || !grants.isGoverned(onTarget)) return undefined;
  return `${nameOf(database)} leaves its tables to Lake Formation`;
}
