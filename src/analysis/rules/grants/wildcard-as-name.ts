import { quote } from '../../../catalog';
import { Problem, resourcePage, Rule } from '../../findings';
import { isResource, Lake, Use } from '../../model';
import { nameOf } from '../../wording';

export const wildcardAsName: Rule = {
  name: 'wildcard-as-name',
  finds: 'A table named `ALL_TABLES`, or a database, table or column with a `*` in its name, in a grant, data filter, '
    + "tag association or link's target. A warning, unless the templates create something of that name.",
  why: 'Names are not patterns. `ALL_TABLES` is only how Lake Formation lists a table wildcard.',
  fix: 'Name each one, or use `TableWildcard: {}` in place of `Name`.',
  page: resourcePage('lakeformation-principalpermissions'),
  *check(lake: Lake): Generator<Problem> {
    const targets = lake.links.map((link): Use => ({ ...link, ...link.target }));
    for (const use of [...lake.uses, ...targets]) {
      const found = isResource(use) ? patternIn(lake, use) : undefined;
      if (!found) continue;
      const [kind, name] = found;
      const meansAllTables = kind === 'table' && (name === '*' || name === 'all_tables');
      yield {
        severity: 'warning',
        at: use,
        message: `${nameOf(use)} names the ${kind} ${quote(name === 'all_tables' ? 'ALL_TABLES' : name)}, `
          + `which is taken as the name of one ${kind}, and not as a pattern.`,
        fix: meansAllTables && 'permissions' in use && use.object.kind === 'table' ? {
          inApp: 'If every table is meant, grant on database.allTables(). If not, name each table.',
          inTemplate: 'If every table is meant, replace Name with TableWildcard: {}. If not, name each table.',
        } : `Name each ${kind} that is meant.`,
      };
    }
  },
};

function patternIn(lake: Lake, use: Use): [kind: string, name: string] | undefined {
  const { database = '', table = '', columns } = use.object;
  if (database.includes('*') && !lake.mayDeclareDatabaseOf(use)) return ['database', database];
  if ((table.includes('*') || table === 'all_tables') && !lake.tableOf(use)) return ['table', table];
  const column = columns?.names.find((name) => name.includes('*'));
  // Where the table's columns are known, unknown-column judges the name.
  return column === undefined || lake.tableOf(use)?.columns ? undefined : ['column', column];
}
