import { isKnown, isLiteral, versionToShare } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { isShare, KnownGrant } from '../../model';
import { describeGrant } from '../../wording';
import { ComparedPlace, Comparison } from '../comparison';
import { where } from '../describe-account';
import { Reading } from '../survey';

export const lowCrossAccountVersion: Rule<Comparison> = {
  name: 'low-cross-account-version',
  finds: 'A declared share that needs a later cross-account version than its account has. An error. Not reported where the templates set the version.',
  why: 'Sharing with a role or user, or by tags with an organization or with an account on version 3, needs version 3. Sharing in hybrid mode needs 4.',
  fix: 'Raise the version in the granting account.',
  page: guidePage('optimize-ram'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      if (place.settings.some(({ crossAccountVersion }) => crossAccountVersion !== undefined)) continue;
      for (const grant of place.grants.filter(isKnown).filter((each) => isShare(each) && isLiteral(each.principal.account ?? ''))) {
        const [needed, version] = [versionNeeded(grant, place, comparison), versionOf(place.reading)];
        if (version >= needed) continue;
        yield {
          severity: grant.conditions.length > 0 ? 'warning' : 'error',
          at: grant,
          message: `${describeGrant(grant)}, which needs cross-account version ${needed}, and ${where(place)} has version ${version}.`,
          fix: `Set the version to ${needed} or later, with LakeFormationSettings or in the console. That applies to every share of the account.`,
        };
      }
    }
  },
};

function versionOf(reading: Reading | undefined): number {
  return Number(reading?.settings.Parameters?.CROSS_ACCOUNT_VERSION) || 1;
}

function versionNeeded({ object, principal }: KnownGrant, place: ComparedPlace, comparison: Comparison): number {
  if (object.database !== undefined && place.isHybrid(object)) return 4;
  return versionToShare(principal, object, versionOf(comparison.readingAt(principal.account, place.region)));
}
