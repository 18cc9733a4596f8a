import { guidePage, Problem, Rule } from '../../findings';
import { isBeside, Lake } from '../../model';
import { describeGrant, nameOf } from '../../wording';

export const enforcementContradicted: Rule = {
  name: 'enforcement-contradicted',
  finds: 'A grant to `IAM_ALLOWED_PRINCIPALS` on something that is enforced, or defaults that give new objects to that '
    + 'group beside a `LakeEnforcedDefaults`. A warning.',
  why: 'Each undoes the other, so whether IAM alone decides depends on which of them ran last.',
  fix: 'Remove one of the two.',
  page: guidePage('change-settings'),
  *check(lake: Lake): Generator<Problem> {
    const fix = 'Remove one of the two.';
    for (const grant of lake.knownGrants.filter(({ principal }) => principal.kind === 'iam-allowed-principals')) {
      const related = lake.linkNamedBy(grant, grant) ? undefined : lake.migration.enforcementOf(grant, grant);
      if (!related) continue;
      const message = `${describeGrant(grant)}, and ${nameOf(related)} revokes that.`;
      yield { severity: 'warning', at: grant, related, message, fix };
    }
    for (const at of lake.settings.filter((each) => each.databaseDefault === 'iam' || each.tableDefault === 'iam')) {
      const related = lake.settings.find((other) => other.isProvided && isBeside(other, at));
      if (!related) continue;
      const message = `${nameOf(at)} gives new objects to IAM_ALLOWED_PRINCIPALS, and ${nameOf(related)} clears that.`;
      yield { severity: 'warning', at, related, message, fix };
    }
  },
};
