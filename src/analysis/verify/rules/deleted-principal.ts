import { describeObject, describePrincipal, parsePrincipal, Principal, principalId } from '../../../catalog';
import { findingKeyOf, guidePage, Problem, Rule } from '../../findings';
import { Site } from '../../model';
import { describeGrant } from '../../wording';
import { Comparison } from '../comparison';
import { where } from '../describe-account';

/** Where AWS kept a role's or user's unique id, it shows that in place of the ARN once the principal is deleted. */
const UNIQUE_ID = /^(AROA|AIDA)[A-Z0-9]{12,}$/;

export const deletedPrincipal: Rule<Comparison> = {
  name: 'deleted-principal',
  finds: "A grantee, an administrator or a location's role that IAM no longer has. A warning. Only the account's own "
    + 'roles and users are looked for.',
  why: 'A grant may pass to the next role of that name. A deleted administrator blocks every change of the settings, '
    + 'and no query can read a location whose role is gone.',
  fix: 'Revoke the grant, remove the administrator, or give the location another role.',
  page: guidePage('troubleshooting'),
  *check({ places }: Comparison): Generator<Problem> {
    for (const place of places) {
      const deleted = new Set(place.catalog.deletedPrincipals?.map(parsePrincipal).map(principalId));
      const isGone = (each: Principal): boolean => deleted.has(principalId(each)) || UNIQUE_ID.test(each.identifier);
      const problem = (at: Site, said: string, fix: string): Problem =>
        ({ severity: 'warning', at, message: `${said}, which no longer exists.`, fix });

      for (const grant of place.live.grants.filter(({ principal }) => isGone(principal))) {
        yield problem(grant, describeGrant(grant), 'Revoke the grant, and remove it from any template that holds it.');
      }
      for (const each of place.live.administrators.filter(({ principal }) => isGone(principal))) {
        const said = `The administrators of ${where(place)} include ${describePrincipal(each.principal)}`;
        yield problem(each, said, 'Remove it from the list. Until then, the settings cannot be changed.');
      }
      for (const location of place.live.locations) {
        const role = parsePrincipal(location.roleArn ?? '');
        if (!isGone(role)) continue;
        const said = `Lake Formation reaches ${describeObject(location.object)} as ${describePrincipal(role)}`;
        const found = problem(location, said, 'Give the location a role that exists, or deregister it.');
        yield { ...found, keys: [{ ...findingKeyOf(location), principal: role }] };
      }
    }
  },
};
