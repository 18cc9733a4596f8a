import { byName, MAX_NAMES, NameList } from './name-lists';
import {
  AccessModel, countRights, Holding, isTable, Subject, subjectsIn, TaggedColumns, tagsOn, tagsReadBy,
} from '../../analysis/access';
import { nameColumnsOn, nameOfSubject } from '../../analysis/wording';
import { append, describeColumns, difference, display, groupBy, isAll, isNone, remember } from '../../catalog';

/** The tables and columns that carry one tag. */
export interface TaggedList extends NameList {
  /** Such as "tagged tier=pii". */
  readonly title: string;
  /** Whether some are columns, and not tables that are tagged as a whole. */
  readonly hasColumns: boolean;
}

interface Mark {
  readonly table: Subject;
  readonly name: string;
  readonly isColumns: boolean;
}

/** Names the tables of some holdings, and their tagged data. It sorts each shared list of tables only once. */
export class TableLists {
  private readonly ids = new Map<object, number>();
  private readonly sorted = new Map<readonly Subject[], Subject[]>();
  private readonly marks = new Map<string, Map<string, Mark[]>>();

  /**
   * @param models the one whose tags count, and then any whose tags used to
   * @param namesColumns whether to name the columns that "all but" leaves
   */
  constructor(private readonly models: readonly AccessModel[], private readonly namesColumns: boolean) {}

  /** Equal for holdings that are on the same subjects. */
  public keyOf(holdings: readonly Holding[]): string {
    return holdings.map(({ subject, alike }) => alike
      ? [this.idOf(alike.tables), ...[...alike.except ?? []].map(({ id }) => id)].join('\n')
      : subject.id).sort().join('\n\n');
  }

  /** Those that have a name, or that stand for a database's other tables under a tag. */
  public tablesIn(holdings: readonly Holding[]): NameList {
    const isByTags = holdings.some(({ right }) => right.because.some(({ basis }) => basis === 'tag'));
    const named = holdings.filter(({ subject }) => subject.object.kind === 'table' || (isByTags && isTable(subject)));
    const first = named.flatMap(({ subject, alike }) =>
      subjectsIn({ subject, alike: alike && { ...alike, tables: this.inOrder(alike.tables) } }, MAX_NAMES));
    return { names: first.map(nameOfSubject).sort(byName).slice(0, MAX_NAMES), total: countRights(named) };
  }

  public taggedIn(holdings: readonly Holding[]): TaggedList[] {
    const parts = holdings.flatMap((holding) => [...this.marksOf(holding)].map(([title, marks]) => {
      const except = holding.alike?.except;
      return { title, marks: except?.size ? marks.filter(({ table }) => !except.has(table)) : marks };
    }));
    return [...groupBy(parts.filter(({ marks }) => marks.length > 0), ({ title }) => title)].map(([title, lists]) => {
      const first = lists.flatMap(({ marks }) => marks.slice(0, MAX_NAMES)).sort(columnsFirst).slice(0, MAX_NAMES);
      const total = lists.reduce((sum, { marks }) => sum + marks.length, 0);
      return { title, names: first.map(({ name }) => name), total, hasColumns: first[0].isColumns };
    }).sort((a, b) => Number(b.hasColumns) - Number(a.hasColumns) || byName(a.title, b.title));
  }

  private idOf(list: object): number {
    return remember(this.ids, list, () => this.ids.size);
  }

  private inOrder(tables: readonly Subject[]): Subject[] {
    return remember(this.sorted, tables, () => tables
      .map((table) => ({ table, name: nameOfSubject(table) }))
      .sort((a, b) => byName(a.name, b.name))
      .map(({ table }) => table));
  }

  /** What a right reads of each tag, on all the tables of its list. */
  private marksOf({ subject, alike, right }: Holding): Map<string, Mark[]> {
    const list = alike ? this.idOf(alike.tables) : subject.id;
    const key = JSON.stringify([list, right.permissions, right.grantable, right.columns]);
    return remember(this.marks, key, () => {
      const byTitle = new Map<string, Mark[]>();
      for (const table of alike?.tables ?? [subject]) {
        for (const { tag, columns } of tagsReadBy(right, this.tagsOf(table))) {
          const isColumns = columns.mode === 'include';
          const named = this.namesColumns
            ? nameColumnsOn(this.models[0].subjects.withId(table.id) ?? table, columns) : undefined;
          const which = isColumns ? columns.names.map(display).sort().join(', ') : named ?? describeColumns(columns);
          const name = isAll(columns) ? nameOfSubject(table) : `${nameOfSubject(table)} (${which})`;
          append(byTitle, tag, { table, name, isColumns });
        }
      }
      for (const marks of byTitle.values()) marks.sort(columnsFirst);
      return byTitle;
    });
  }

  /** Taking a tag off in the change that opens its column must not hide what the column holds. */
  private tagsOf(table: Subject): TaggedColumns[] {
    const [now = [], ...earlier] = this.models.map((model) => tagsOn(model, model.subjects.withId(table.id) ?? table));
    const gone = earlier.flat().map(({ tag, columns, ...rest }) => {
      const still = now.find((other) => other.tag === tag);
      return { ...rest, tag: `was tagged ${tag}`, columns: still ? difference(columns, still.columns) : columns };
    });
    const isNew = earlier.length > 0 && !this.models[1].subjects.withId(table.id);
    return [
      ...now.map((each) => ({ ...each, tag: `tagged ${each.tag}` })),
      ...isNew ? [] : gone.filter(({ columns }) => !isNone(columns)),
    ];
  }
}

function columnsFirst(a: Mark, b: Mark): number {
  return Number(b.isColumns) - Number(a.isColumns) || byName(a.name, b.name);
}
