import { describeGranted, isOutside, listOf, listSome, parsePrincipal, quote } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { isShare, privilegesOf } from '../../model';
import { readCatalogPolicy, readResource } from '../../readers';
import { ComparedPlace, Comparison } from '../comparison';
import { holderOf, placeProblem, privilegesOn, where } from '../describe-account';

export const externalShare: Rule<Comparison> = {
  name: 'external-share',
  finds: 'A grant to another account, one of its principals, an organization or a unit, that no template declares. '
    + 'Also a Glue resource policy that allows another account. A note; a warning if a baseline does not hold it.',
  why: "The data leaves the account, and the recipient's administrators may choose who reads it.",
  fix: 'Confirm it with the owner of the data, and then accept it in a baseline or declare it. Otherwise revoke it.',
  page: guidePage('viewing-permissions'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      for (const grant of place.live.grants.filter((each) => isShare(each) && !comparison.declares(each))) {
        const what = privilegesOn([privilegesOf(grant)], grant);
        const message = `In ${where(place)}, a share gives ${what} to ${holderOf(grant, place)}.`;
        yield { severity: 'info', at: grant, message, fix: this.fix };
      }
      yield* sharedUnderConditions(place, this.fix);
      yield* sharedByPolicy(place);
    }
  },
};

/** The model cannot say whom such a grant reaches, but the account that it goes to is plain. */
function* sharedUnderConditions(place: ComparedPlace, fix: string): Generator<Problem> {
  for (const { Principal, Resource, Condition, Permissions } of place.catalog.permissions) {
    const principal = Condition && parsePrincipal(Principal.DataLakePrincipalIdentifier);
    if (!principal || !isOutside(principal, place.account)) continue;
    const object = readResource(Resource, place.account);
    const message = `In ${where(place)}, a share gives ${listOf(Permissions)} on ${describeGranted(object)} to `
      + `${holderOf({ principal }, place)}, where ${quote(Condition.Expression ?? '')} holds.`;
    const keys = Permissions.map((each) => ({ principal, object, detail: `${each} where ${Condition.Expression}` }));
    yield placeProblem(place, 'info', message, fix, keys);
  }
}

function* sharedByPolicy(place: ComparedPlace): Generator<Problem> {
  const fix = 'Confirm it and accept it in a baseline, or take it out of the policy. Lake Formation does not list it.';
  const statements = readCatalogPolicy(place.catalog) ?? [];
  for (const { identities, isForOthers, actions, resources } of statements.filter(({ effect }) => effect === 'Allow')) {
    const [calls, arns] = [actions, resources].map(({ patterns, isNegated }) =>
      isNegated ? [`all but ${listOf([...patterns].sort())}`] : patterns);
    for (const principal of (isForOthers ? ['*'] : identities).map(parsePrincipal)) {
      const isAnyone = principal.identifier === '*';
      if (!isAnyone && !isOutside(principal, place.account)) continue;
      const who = isAnyone ? 'anyone who meets its conditions' : holderOf({ principal }, place);
      const message = `The Glue resource policy of ${where(place)} allows ${listSome(calls.map(quote))} `
        + `on ${listSome(arns.map(quote))} to ${who}.`;
      const keys = calls.flatMap((call) => arns.map((arn) => ({ principal, detail: `${call} ${arn}` })));
      yield placeProblem(place, 'info', message, fix, keys);
    }
  }
}
