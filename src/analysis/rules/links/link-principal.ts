import { compare, linkUserFault } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { describeGrant, describeLink } from '../../wording';

export const linkPrincipal: Rule = {
  name: 'link-principal',
  finds: 'A grant on a link to a principal who cannot use it: a SAML principal across Regions (an error), or one of another account (a warning).',
  why: "Lake Formation does not follow a link across Regions for SAML users, and describes link grants only for the link's own account.",
  fix: 'Grant to an IAM role instead, or share the target and make a link in the other account.',
  page: guidePage('x-region-considerations'),
  *check(lake: Lake): Generator<Problem> {
    for (const grant of lake.knownGrants) {
      const link = lake.linkNamedBy(grant, grant);
      const isAcrossRegions = link !== undefined && compare(link.region, link.target.region) === 'different';
      const found = link && linkUserFault(grant.principal, grant.place.account, isAcrossRegions);
      if (!found) continue;
      const message = `${describeGrant(grant)}, but that is ${describeLink(link)}, and ${found.problem}.`;
      yield { severity: found.severity, at: grant, related: link, message, fix: found.fix };
    }
  },
};
