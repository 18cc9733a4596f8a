import { isRestricted } from '../../../catalog';
import { AccessModel } from '../../access';
import { guidePage, Problem, Rule } from '../../findings';
import { isAskedByCall, isShare, Lake } from '../../model';
import { describeGrant, nameOf } from '../../wording';

export const iamAllowedPrincipals: Rule = {
  name: 'iam-allowed-principals',
  finds: "A grant on an object that the templates also give to `IAM_ALLOWED_PRINCIPALS`, by a grant or by its database's defaults. An error for a share, and otherwise a warning. Not reported where its data may be in a hybrid location.",
  why: 'While that group holds ALL, IAM alone decides: finer grants limit no one, and the object cannot be shared.',
  fix: "Remove the grant to that group, and set the database's `CreateTableDefaultPermissions` to `[]`.",
  page: guidePage('change-settings'),
  *check(lake: Lake): Generator<Problem> {
    const hasGroupGrants = lake.grants.some((grant) => grant.principal.kind === 'iam-allowed-principals');
    if (!hasGroupGrants && !lake.declared.some((each) => each.type === 'database' && each.tableDefault === 'iam')) return;
    const model = AccessModel.of(lake);
    for (const grant of lake.knownGrants) {
      if (grant.principal.kind === 'iam-allowed-principals' || grant.object.database === undefined) continue;
      // more-than-asked reports the limit of a call.
      if (isRestricted(grant.object) && isAskedByCall(grant)) continue;
      const control = model.controlOf(model.subjects.of(grant), grant);
      // What the account's settings hand to IAM has other rules.
      if (control.by !== 'iam' || !('object' in control.site)) continue;
      const cause = control.site;
      const effect = isShare(grant) ? 'it cannot be shared' : `IAM alone decides, and ${isRestricted(grant.object) ? 'the limit hides nothing' : 'this grant changes nothing'}`;
      yield {
        severity: isShare(grant) ? 'error' : 'warning',
        at: grant,
        related: cause,
        message: `${describeGrant(grant)}, but ${nameOf(cause)} gives that to IAM_ALLOWED_PRINCIPALS, so ${effect}.`,
        fix: `Take IAM_ALLOWED_PRINCIPALS out of ${nameOf(cause)}, after granting to everyone who relies on it. Or register the location in hybrid mode.`,
      };
    }
  },
};
