import { compare, describeObject, quote } from '../../../catalog';
import { Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { describeLink } from '../../wording';

export const renamedView: Rule = {
  name: 'renamed-view',
  finds: "A link to another account's view, or to a database with views, under another name than its target's. A warning.",
  why: 'Athena resolves a shared view by its original names.',
  fix: "Give the link its target's name.",
  page: 'https://docs.aws.amazon.com/athena/latest/ug/lf-athena-limitations.html',
  *check(lake: Lake): Generator<Problem> {
    for (const link of lake.links) {
      const [own, original] = [link.object, link.target.object].map((object) => object.table ?? object.database ?? '');
      if (compare(own, original) !== 'different' || link.object.catalogId === link.target.object.catalogId) continue;
      const view = lake.tablesAt(link.target).find(({ isView }) => isView);
      if (!view) continue;
      yield {
        severity: 'warning',
        at: link,
        related: view,
        message: `The ${describeLink(link)} is named unlike its target, so Athena cannot query the view in ${describeObject(view.object)} through it.`,
        fix: `Name the link ${quote(original)}.`,
      };
    }
  },
};
