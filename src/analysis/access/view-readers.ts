import { KeyedReaders } from './file-readers';
import { AccessModel } from './model';
import { doubted, Right } from './right';
import { isTable, linkOf, Subject, subjectId } from './subjects';
import { ALL_COLUMNS, allOf, compare, names, remember, sameDatabase } from '../../catalog';
import { siteKey, SymbolIndex, View } from '../model';

/**
 * A Data Catalog view runs as the role that defined it, so its readers see what it selects of its tables.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/working-with-views.html
 */
export class ViewReaders {
  private readonly byDatabase = new SymbolIndex<View>();
  private readonly rights = new Map<View, Right[]>();

  constructor(private readonly model: AccessModel) {
    for (const view of model.lake.views.filter(({ hasDefiner }) => hasDefiner)) {
      // A view whose tables are not settled may read any.
      for (const table of view.tables ?? [undefined]) this.byDatabase.add([table?.database, table?.table], view);
    }
  }

  public of(table: Subject): KeyedReaders {
    const { database, table: name } = table.object;
    const near = isTable(table) && !linkOf(table) ? new Set(this.byDatabase.find([database, name])) : [];
    const views = [...near].filter((view) => subjectId(view) !== table.id && this.mayRead(view, table));
    return { key: views.map(siteKey).join(), rights: views.flatMap((view) => this.readersOf(view)) };
  }

  private mayRead({ tables, object: { catalogId }, region }: View, table: Subject): boolean {
    if (!tables) return allOf(compare(catalogId, table.object.catalogId), compare(region, table.region)) !== 'different';
    return tables.some((object) => {
      const base = { object, region };
      if (table.object.kind === 'table') return names(base, table) !== 'different';
      // `sales.*` stands for the tables that nothing else names.
      return sameDatabase(base, table) !== 'different' && !this.model.subjects.find(base);
    });
  }

  private readersOf(view: View): Right[] {
    const { model } = this;
    return remember(this.rights, view, () => model.permissionsOn(model.subjects.at(view), { isWide: true })
      .filter(({ permissions, because }) => permissions.includes('SELECT') && because[0].basis !== 'creator')
      .map((right): Right => ({
        ...doubted(right, { kind: 'definer-view' }),
        route: 'view',
        permissions: ['SELECT'],
        grantable: [],
        columns: ALL_COLUMNS,
        because: [...right.because, { basis: 'view', site: view }],
      })));
  }
}
