import { compare, didYouMean, isLiteral, prerequisitesOf, quote } from '../../../catalog';
import { findingKeyOf, guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { nameOf } from '../../wording';

export const unknownTagValue: Rule = {
  name: 'unknown-tag-value',
  finds: 'A value in a grant or association that its LF-Tag does not declare. An error.',
  why: 'Lake Formation refuses a value that the tag lacks.',
  fix: "Correct the value, or add it to the tag's `TagValues`.",
  page: guidePage('TBAC-assigning-tags'),
  *check(lake: Lake): Generator<Problem> {
    for (const use of lake.uses) {
      for (const object of use.object.tags ? prerequisitesOf(use.object) : []) {
        const tag = lake.definitionOf({ object, region: use.region }, use);
        const [used, declared] = [object.tags?.[0], tag?.object.tags?.[0]];
        if (!tag || !used || !declared?.values.length) continue;
        for (const value of used.values.filter((each) => each !== '*' && isLiteral(each))) {
          if (declared.values.some((each) => compare(each, value) !== 'different')) continue;
          yield {
            severity: 'error',
            at: use,
            related: tag,
            keys: [findingKeyOf(use, `${used.key}=${value}`)],
            message: `${nameOf(use)} uses ${quote(`${used.key}=${value}`)}, and ${nameOf(tag)} declares no such value.`,
            fix: didYouMean(value, declared.values, `Add it to the TagValues of ${nameOf(tag)}.`),
          };
        }
      }
    }
  },
};
