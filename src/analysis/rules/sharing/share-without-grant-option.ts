import { isAccountOrWider } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { isShare, Lake } from '../../model';
import { describeGrant } from '../../wording';

export const shareWithoutGrantOption: Rule = {
  name: 'share-without-grant-option',
  finds: 'A grant to another account, an organization or a unit with no grant option at all. A warning.',
  why: "That account's administrators cannot pass it on, so none of its roles can use it.",
  fix: 'Repeat the permissions in `PermissionsWithGrantOption`.',
  page: guidePage('cross-account-named-resource'),
  *check(lake: Lake): Generator<Problem> {
    for (const grant of lake.grants) {
      // DESCRIBE on a tag is all that a consumer needs to write expressions of its own.
      if (!isShare(grant) || !isAccountOrWider(grant.principal) || grant.grantable.length > 0 || grant.object?.kind === 'tag') continue;
      yield {
        severity: 'warning',
        at: grant,
        message: `${describeGrant(grant)} without the grant option, so it cannot be passed on to any role there.`,
        fix: 'Repeat the permissions in PermissionsWithGrantOption (in a grant set, grantablePermissions).',
      };
    }
  },
};
