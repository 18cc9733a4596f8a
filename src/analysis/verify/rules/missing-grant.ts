import { append, certainRemainder, describeObject, isKnown, listSome, ownerOf } from '../../../catalog';
import { grantFindingKey, guidePage, Problem, Rule } from '../../findings';
import { fileOf, Grant, privilegesOf } from '../../model';
import { nameOf } from '../../wording';
import { Comparison } from '../comparison';
import { holderOf, orHidden, privilegesOn, where } from '../describe-account';
import { missingPartOf } from '../missing-objects';

const GRANT_AGAIN = 'If the template has changed, deploy it. If not, grant it again by hand, since deploying an '
  + 'unchanged grant does nothing.';
const MAY_BE_UNLISTED = " Or it is there and not listed, as is reported of some grants on another account's objects.";

export const missingGrant: Rule<Comparison> = {
  name: 'missing-grant',
  finds: 'A declared permission, column or grant option that is not live. An error; a warning if its stack does not '
    + "hold it yet, or it passes on another account's object, since an account may not list such a grant.",
  why: 'CloudFormation does not notice when a grant is revoked by hand, or is lost because its table was dropped and made again.',
  fix: 'Deploy the change, or make the grant again.',
  page: guidePage('viewing-permissions'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      const undeployed = new Map<string, Array<[Grant, string]>>();
      for (const { declared, live } of place.matcher.all) {
        for (const grant of declared) {
          const lacking = certainRemainder(privilegesOf(grant), live.map(privilegesOf));
          if (!lacking) continue;
          const what = `${privilegesOn([lacking], grant)} to ${holderOf(grant, place)}`;
          if (comparison.stateOf(grant) === 'new') {
            append(undeployed, fileOf(grant), [grant, what]);
            continue;
          }
          const isRegrant = grant.object !== undefined && ownerOf(grant.object) !== place.account;
          const doubt = orHidden(place.reading) || (isRegrant ? MAY_BE_UNLISTED : '');
          const gone = !doubt && isKnown(grant) && missingPartOf(grant, grant, comparison);
          yield {
            severity: doubt ? 'warning' : 'error',
            at: grant,
            keys: [grantFindingKey(grant, lacking)],
            message: `${nameOf(grant)} grants ${what}, which is not live in ${where(place)}.${doubt}`,
            fix: gone ? `There is no ${describeObject(gone)}. Remove the grant, or make both again.` : GRANT_AGAIN,
          };
        }
      }
      for (const grants of undeployed.values()) {
        const message = `Not deployed yet in ${where(place)}: ${listSome(grants.map(([, what]) => what))}.`;
        const keys = grants.map(([grant]) => grantFindingKey(grant));
        yield { severity: 'warning', at: grants[0][0], keys, message, fix: 'Deploy the stack.' };
      }
    }
  },
};
