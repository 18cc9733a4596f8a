import { versionToShare } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Grant, isBeside, isShare, Lake } from '../../model';
import { describeGrant, nameOf } from '../../wording';

export const crossAccountVersion: Rule = {
  name: 'cross-account-version',
  finds: "A share with another account's role or user, or a share of tags with an organization, where the templates set a cross-account version below 3. An error.",
  why: 'Both need version 3 or later in the granting account.',
  fix: 'Raise `CROSS_ACCOUNT_VERSION`.',
  page: guidePage('optimize-ram'),
  *check(lake: Lake): Generator<Problem> {
    for (const settings of lake.settings) {
      const version = settings.crossAccountVersion;
      if (version !== '1' && version !== '2') continue;
      for (const grant of lake.grants.filter((each) => needsVersion3(each) && isBeside(each, settings))) {
        yield {
          severity: 'error',
          at: grant,
          related: settings,
          message: `${describeGrant(grant)}, which needs cross-account version 3, and ${nameOf(settings)} sets version ${version}.`,
          fix: 'Set CROSS_ACCOUNT_VERSION to "3" or later. That applies to every share of the account.',
        };
      }
    }
  },
};

function needsVersion3(grant: Grant): boolean {
  return isShare(grant) && versionToShare(grant.principal, grant.object) === 3;
}
