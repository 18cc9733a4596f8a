import {
  describeObject, describePrincipal, groupBy, keyText, objectKey, principalKey, tableOf,
} from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { nameOf } from '../../wording';

const MAX_FILTERS = 100;

export const tooManyDataFilters: Rule = {
  name: 'too-many-data-filters',
  finds: `More than ${MAX_FILTERS} data filters of one table granted to one principal. An error.`,
  why: "That is Lake Formation's limit.",
  fix: 'Join those that show the same columns into one filter, with OR between their expressions.',
  page: guidePage('data-filtering-notes'),
  *check(lake: Lake): Generator<Problem> {
    const onFilters = lake.knownGrants.filter((each) => each.object.kind === 'data-filter' && !each.conditions.length);
    const held = groupBy(onFilters, ({ region, principal, object }) =>
      keyText([region], principalKey(principal), objectKey(tableOf(object))));
    for (const grants of [...held.values()].filter(({ length }) => length > MAX_FILTERS)) {
      const grant = grants[MAX_FILTERS];
      yield {
        severity: 'error',
        at: grant,
        message: `With ${nameOf(grant)}, ${describePrincipal(grant.principal)} passes the limit of ${MAX_FILTERS} data filters on `
          + `${describeObject(tableOf(grant.object))}, and has ${grants.length} in all.`,
        fix: this.fix,
      };
    }
  },
};
