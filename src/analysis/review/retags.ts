import { ColumnLimit, difference, intersection, isNone } from '../../catalog';
import { AccessModel, isTable, Subject, tagsOn } from '../access';
import { Diff } from '../diff';
import { asTable } from '../model';

/** Columns of a table that both sides have, and whose value of one tag differs. */
export interface Retag {
  readonly table: Subject;
  readonly columns: ColumnLimit;
  readonly key: string;
  /** Undefined where they carry none. */
  readonly from?: string;
  readonly to?: string;
}

/** By the id of their table. */
export function retagsIn({ models: { before, after }, retagged }: Diff): Map<string, Retag[]> {
  const { subjects } = after;
  const tables = retagged.size === 0 ? [] : [...subjects.all].filter((each) =>
    isTable(each) && after.mayExist(each) && (retagged.has(each.id) || retagged.has(subjects.databaseOf(each).id)));
  return new Map(tables.map((table) => [table.id, retagsOn(table, before, after)]));
}

function retagsOn(table: Subject, before: AccessModel, after: AccessModel): Retag[] {
  const old = before.subjects.withId(table.id);
  if (!old && table.definition) return [];
  const [had, has] = [tagsOn(before, old ?? table), tagsOn(after, table)];
  const isInBoth = (columns: ColumnLimit): ColumnLimit => [old, table].reduce((rest, side) => {
    const names = asTable(side?.definition)?.columns;
    return names && names.some((name) => !isNone(difference({ mode: 'include', names: [name] }, columns)))
      ? intersection(rest, { mode: 'include', names }) : rest;
  }, columns);
  const untagged = (columns: ColumnLimit, key: string, tags: typeof had): ColumnLimit =>
    tags.filter((each) => each.key === key).reduce((rest, each) => difference(rest, each.columns), columns);
  return [
    ...had.flatMap(({ key, value: from, columns }) => [
      ...has.filter((now) => now.key === key && now.value !== from)
        .map((now) => ({ key, from, to: now.value, columns: intersection(columns, now.columns) })),
      { key, from, columns: untagged(columns, key, has) },
    ]),
    ...has.map(({ key, value: to, columns }) => ({ key, to, columns: untagged(columns, key, had) })),
  ].map((retag) => ({ ...retag, table, columns: isInBoth(retag.columns) })).filter(({ columns }) => !isNone(columns));
}
