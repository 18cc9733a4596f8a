import { append, isLiteral, listOf, placeName } from '../../../catalog';
import { Problem, resourcePage, Rule } from '../../findings';
import { coexist, Lake, Resource, siteKey } from '../../model';
import { isPresent, textAt, TYPES, valueAt } from '../../template';
import { nameOf } from '../../wording';

const BOOLEANS = ['AllowExternalDataFiltering', 'AllowFullTableExternalDataAccess'];

export const settingsOwnedTwice: Rule = {
  name: 'settings-owned-twice',
  finds: 'Two data lake settings of one account and Region that each use REPLACE or set a boolean, such as '
    + '`fullTableAccess`. An error; a warning within one stack, or where the account or Region was not given.',
  why: "Either takes the settings' one id, `main`, and no other stack can then manage the booleans.",
  fix: 'Set them in one stack, and only append lists in the others.',
  page: resourcePage('lakeformation-datalakesettings'),
  *check(lake: Lake): Generator<Problem> {
    const owners = new Map<string, Resource[]>();
    for (const site of lake.resources(TYPES.settings).filter((each) => claimsOf(each).length > 0)) {
      const place = placeName(site.place);
      const first = owners.get(place)?.find((other) => coexist(other, site) && !isOneResource(other, site));
      append(owners, place, site);
      if (!first) continue;
      const claims = claimsOf(site);
      yield {
        severity: areTwoStacksInOnePlace(first, site) ? 'error' : 'warning',
        at: site,
        property: [claims[0].split(':')[0]],
        related: first,
        message: `${nameOf(site)} sets ${listOf(claims)}, and ${nameOf(first)} sets ${listOf(claimsOf(first))}. `
          + 'Only one resource of an account and Region can use REPLACE or set a boolean.',
        fix: `Move what it sets into ${nameOf(first)}. Here, keep only lists and Parameters, under APPEND.`,
      };
    }
  },
};

/** What makes settings the owner of the account's booleans. */
function claimsOf({ origin: { properties } }: Resource): string[] {
  const booleans = BOOLEANS.filter((key) => isPresent(valueAt(properties, key)));
  return textAt(properties, 'MutationType') === 'REPLACE' ? ['MutationType: REPLACE', ...booleans] : booleans;
}

/** An app may hold one stack twice, such as on its own and in a pipeline's Stage. */
function isOneResource(a: Resource, b: Resource): boolean {
  const [left, right] = [a.origin.template.top, b.origin.template.top];
  const isOneStack = left !== right && left.source.stackName !== undefined
    && left.source.stackName === right.source.stackName;
  return isOneStack || siteKey(a) === siteKey(b);
}

/** Stacks with no `env` may be meant for different accounts, unless one is nested in the other's stack. */
function areTwoStacksInOnePlace({ origin: a, place }: Resource, { origin: b }: Resource): boolean {
  return a.template !== b.template && (a.template.top === b.template.top || isLiteral(placeName(place)));
}
