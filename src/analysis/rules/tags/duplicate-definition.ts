import { describeObject } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { isLink, Lake, mayDeployApart, siteKey } from '../../model';
import { nameOf } from '../../wording';

export const duplicateDefinition: Rule = {
  name: 'duplicate-definition',
  finds: 'Two resources that create the same link, LF-Tag, data filter or registered location in one account and Region. An error.',
  why: 'The second fails as already existing. Names that differ only in case are one name.',
  fix: 'Keep one, or rename the other.',
  page: guidePage('create-resource-link-database'),
  *check(lake: Lake): Generator<Problem> {
    for (const declared of lake.declared) {
      const twin = lake.definitionOf(declared, declared);
      if (!twin || siteKey(twin) === siteKey(declared) || mayDeployApart(twin, declared)) continue;
      // Two ordinary databases or tables are no matter of Lake Formation's.
      if (['database', 'table'].includes(declared.object.kind) && !isLink(declared) && !isLink(twin)) continue;
      yield {
        severity: 'error',
        at: declared,
        related: twin,
        message: `${nameOf(declared)} creates ${describeObject(declared.object)}, and so does ${nameOf(twin)}.`,
        fix: 'Keep one of them, or rename the other.',
      };
    }
  },
};
