import { compare, describeObject, isKnown, locateObject } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { nameOf } from '../../wording';

export const foreignTag: Rule = {
  name: 'foreign-tag',
  finds: "An association of one account's LF-Tag with another account's object. An error.",
  why: 'A tag and what it marks must belong to the same account.',
  fix: "Use a tag of the object's owner. In a consumer account, tag the link.",
  page: guidePage('lf-tag-considerations'),
  *check(lake: Lake): Generator<Problem> {
    for (const site of lake.associations.filter(isKnown)) {
      for (const tag of site.tags.filter((each) => compare(each.catalogId, site.object.catalogId) === 'different')) {
        yield {
          severity: 'error',
          at: site,
          message: `${nameOf(site)} marks ${locateObject(site.object)} with ${describeObject(tag)} of another catalog.`,
          fix: "Use a tag of the object's own catalog. In a consumer account, tag the link.",
        };
      }
    }
  },
};
