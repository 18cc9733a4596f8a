import { groupBy, isOpaque, Located, names, tableOf, uniqueBy } from '../../../catalog';
import { Subject, subjectId } from '../subjects';

/** Past this many candidates, comparing each with every table would cost more than it saves. */
const MAX_COMPARED = 64;

/** The tables that some grants or associations name, for finding those that may be another table spelled otherwise. */
export class Namesakes {
  private readonly all: readonly Located[];
  /** The unknown names are under `undefined`. */
  private readonly byName: ReadonlyMap<string | undefined, Located[]>;

  constructor(mentions: readonly Located[]) {
    const tables = mentions
      .filter(({ object }) => object.table !== undefined)
      .map(({ object, region }) => ({ object: tableOf(object), region }));
    this.all = uniqueBy(tables, subjectId);
    this.byName = groupBy(this.all, ({ object: { table = '' } }) => isOpaque(table) ? undefined : table);
  }

  /** False only where each of them is surely this table, or surely another. */
  public mayInclude(table: Subject): boolean {
    const { table: name = '' } = table.object;
    const lists = isOpaque(name) ? [this.all] : [this.byName.get(name) ?? [], this.byName.get(undefined) ?? []];
    return lists.some((list) => list.length > MAX_COMPARED || list.some((each) => names(each, table) === 'unknown'));
  }
}
