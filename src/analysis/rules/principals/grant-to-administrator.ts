import { comparePrincipals } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { isBeside, Lake } from '../../model';
import { describeGrant, nameOf } from '../../wording';

const IMPLICIT = ['DESCRIBE', 'CREATE_DATABASE', 'DATA_LOCATION_ACCESS'];

export const grantToAdministrator: Rule = {
  name: 'grant-to-administrator',
  finds: 'A grant that gives a data lake administrator only what every administrator already has. A warning.',
  why: 'Implicit rights cannot be revoked and read back like explicit ones, so such a grant is reported to fail on update or delete.',
  fix: 'Remove it. Administrators need grants only for the rest, such as SELECT.',
  page: guidePage('implicit-permissions'),
  *check(lake: Lake): Generator<Problem> {
    const administrators = lake.administrators.filter((administrator) => !administrator.isReadOnly);
    for (const grant of lake.knownGrants) {
      if (grant.permissions.length === 0 || !grant.permissions.every((permission) => IMPLICIT.includes(permission))) continue;
      const settings = administrators.find((each) =>
        comparePrincipals(each.principal, grant.principal) === 'same' && isBeside(each, grant));
      if (!settings) continue;
      yield {
        severity: 'warning',
        at: grant,
        related: settings,
        message: `${describeGrant(grant)}, who already has that as an administrator (${nameOf(settings)}).`,
        fix: 'Remove the grant, or use a role that is no administrator.',
      };
    }
  },
};
