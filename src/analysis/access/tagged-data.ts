import { AccessModel } from './model';
import { Right } from './right';
import { isTable, linkOf, Subject } from './subjects';
import {
  ALL_COLUMNS, ColumnLimit, display, intersection, isAll, isNone, readableColumns, remember, topColumn, union,
  uniqueBy,
} from '../../catalog';
import { asTable } from '../model';

/** The columns of one table that carry a tag, or may by an association that the inputs hold. */
export interface TaggedColumns {
  /** As `key=value`. */
  readonly tag: string;
  readonly key: string;
  readonly value: string;
  readonly columns: ColumnLimit;
}

const known = new WeakMap<AccessModel, Map<string, TaggedColumns[]>>();

/** The tags on a table's data: its columns', its own and its database's. */
export function tagsOn(model: AccessModel, table: Subject): readonly TaggedColumns[] {
  if (!isTable(table) || linkOf(table)) return [];
  return remember(remember(known, model, () => new Map()), table.id, () => {
    const associations = model.tagging.associationsOf(table);
    const tags = associations.flatMap((each) => each.tags.flatMap((tag) => tag.tags ?? []))
      .flatMap(({ key, values }) => values.map((value) => ({ key, value })));
    return uniqueBy(tags, ({ key, value }) => `${key}\n${value}`).flatMap(({ key, value }) => {
      const { certain, possible } = model.tagging.match(table, [{ key, values: [value] }], false);
      const given = associations
        .filter((each) => each.tags.some((tag) => tag.tags?.[0].key === key && tag.tags[0].values.includes(value)))
        .map(({ object }) => object?.columns ?? ALL_COLUMNS)
        .reduce(union);
      const columns = spelledOut(intersection(given, union(certain, possible)), table);
      return isNone(columns) ? [] : { tag: display(`${key}=${value}`), key, value, columns };
    });
  });
}

/** "All but id" says less about what is tagged than the other columns' names do. */
function spelledOut(columns: ColumnLimit, { definition }: Subject): ColumnLimit {
  const names = asTable(definition)?.columns;
  const isAllBut = columns.mode === 'exclude' && !isAll(columns);
  return names && isAllBut ? intersection({ mode: 'include', names }, columns) : columns;
}

/** The part of a table's tagged data that a right reads. */
export function tagsReadBy(right: Right, tagged: readonly TaggedColumns[]): TaggedColumns[] {
  // The grant option alone lets its holder give the data away.
  const readable = readableColumns({ ...right, permissions: [...right.permissions, ...right.grantable] });
  return tagged
    .map((each) => ({ ...each, columns: withFields(each.columns, readable) }))
    .filter(({ columns }) => !isNone(columns));
}

/** A right on a nested field reads a part of its column. */
function withFields(tagged: ColumnLimit, readable: ColumnLimit): ColumnLimit {
  const { mode, names } = readable;
  return intersection(tagged, mode === 'include' ? { mode, names: names.map(topColumn) } : readable);
}
