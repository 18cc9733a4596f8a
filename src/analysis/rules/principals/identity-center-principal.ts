import { compare, describePrincipal, ownerOf } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { describeGrant, nameOf } from '../../wording';

export const identityCenterPrincipal: Rule = {
  name: 'identity-center-principal',
  finds: "An Identity Center user or group as an administrator (an error), or granted another account's object (a warning).",
  why: 'They cannot be administrators, and such a grant is refused as cross-account unless sharing with Identity Center is set up.',
  fix: 'Use an IAM role, such as that of a permission set.',
  page: guidePage('identity-center-lf-notes'),
  *check(lake: Lake): Generator<Problem> {
    const fix = 'Use an IAM role instead, such as that of a permission set.';
    for (const site of lake.administrators.filter(({ principal }) => principal.kind.startsWith('identity-center-'))) {
      yield { severity: 'error', at: site, message: `${nameOf(site)} makes ${describePrincipal(site.principal)} an administrator, which it cannot be.`, fix };
    }
    for (const grant of lake.knownGrants.filter(({ principal }) => principal.kind.startsWith('identity-center-'))) {
      if (compare(ownerOf(grant.object), grant.place.account) !== 'different') continue;
      const message = `${describeGrant(grant)}, but that belongs to another account, and Lake Formation may refuse it as a cross-account grant.`;
      yield { severity: 'warning', at: grant, message, fix };
    }
  },
};
