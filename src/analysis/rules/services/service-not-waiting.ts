import { describeWorkload, throughLink, WorkloadGrants } from './workload-grants';
import { describePrincipal } from '../../../catalog';
import { grantOf } from '../../access';
import { Problem, Rule } from '../../findings';
import { Grant, isResource, Lake, Resource, Workload } from '../../model';
import { nameOf, shortNameOf } from '../../wording';
import { DEPENDS_ON_PAGE, isNotAwaited } from '../order/waiting';

export const serviceNotWaiting: Rule = {
  name: 'service-not-waiting',
  finds: 'A crawler or Firehose stream that does not wait, even indirectly, for the grant in its own template that '
    + 'its role needs. A warning.',
  why: "The service tries its role's access when the resource is created, so the deploy fails on some days and not on "
    + 'others.',
  fix: 'Call `grant.applyBefore()`, or add `DependsOn`.',
  page: DEPENDS_ON_PAGE,
  *check(lake: Lake): Generator<Problem> {
    for (const workload of lake.workloads.filter(isResource)) {
      const grants = WorkloadGrants.of(lake);
      if (!grants.isBesideLakeFormation(workload) || grants.isAdministrator(workload)) continue;
      const { link, onTarget } = throughLink(lake, workload);
      if (grants.isLeftToIam(onTarget)) continue;

      // Only a crawler that reads with Lake Formation's credentials needs its locations before it runs.
      const addresses = workload.usesLakeCredentials ? workload.addresses : [];
      const needs = [
        grants.rightsFor(onTarget).map(grantOf),
        link ? grants.rightsToSee(link, workload.role).map(grantOf) : [],
        ...addresses.map((address) => grants.locationGrantsFor(workload, address)),
      ];
      for (const choices of needs) {
        const missed = choices.filter((grant) => grant !== undefined).filter((grant) => isNotAwaited(workload, grant));
        if (missed.length > 0 && missed.length === choices.length) yield problem(workload, missed[0]);
      }
    }
  },
};

function problem(workload: Workload & Resource, grant: Grant): Problem {
  return {
    severity: 'warning',
    at: workload,
    related: grant,
    message: `${describeWorkload(workload)} as ${describePrincipal(workload.role)}, `
      + `and does not wait for that role's grant, ${nameOf(grant)}.`,
    fix: {
      inApp: `Call applyBefore() on the grant with ${nameOf(workload)}. For an L1 grant, use node.addDependency().`,
      inTemplate: `Add ${shortNameOf(grant)} to its DependsOn.`,
    },
  };
}
