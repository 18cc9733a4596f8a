import { describeObject } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { describeLink, describeLocated, nameOf } from '../../wording';
import { linkToNamesakeOf } from '../links/namesakes';

export const dataFilterTarget: Rule = {
  name: 'data-filter-target',
  finds: 'A data filter on a link, on a table named through a database link, or on a view. An error. '
    + "Also a warning for one that names a link's target in the link's catalog.",
  why: 'Row and cell filters do not apply to links or views.',
  fix: 'Put the filter on the real table, in its own catalog and Region.',
  page: guidePage('data-filtering-notes'),
  *check(lake: Lake): Generator<Problem> {
    for (const filter of lake.declared.filter(({ object }) => object.kind === 'data-filter')) {
      const link = lake.linkNamedBy(filter, filter) ?? lake.databaseLinkAround(filter, filter);
      const table = lake.tableOf(filter);
      const namesake = linkToNamesakeOf(lake, filter);
      const said = `${nameOf(filter)} creates ${describeObject(filter.object)}`;
      if (link) {
        const message = `${said}, but that goes through ${describeLink(link)}, and filters do not apply to links.`;
        yield { severity: 'error', at: filter, related: link, message, fix: `Put it on the target: ${describeLocated(link.target)}.` };
      } else if (table?.isView) {
        const message = `${said}, but ${nameOf(table)} is a view, and filters do not apply to views.`;
        yield { severity: 'error', at: filter, related: table, message, fix: "Filter the tables behind it, or put the condition in the view's query." };
      } else if (namesake) {
        const message = `${said} in its own catalog, but that is the name of the target of ${describeLink(namesake)}.`;
        const fix = `Give it the TableCatalogId of ${describeLocated(namesake.target)}.`;
        yield { severity: 'warning', at: filter, related: namesake, message, fix };
      }
    }
  },
};
