import { StepContext } from './step-words';
import {
  CatalogObject, ColumnLimit, databaseOf, intersection, isAll, isNone, isRestricted, Located, remember, tableOf,
} from '../../catalog';
import { subjectId } from '../access';
import { Lake } from '../model';

// People paste a fix as it is, so it must open no column that they did not ask about.

/** The fix where the inputs do not show which part is meant. Nothing says which of two tag values is the stricter. */
export const GRANT_A_PART = 'Grant SELECT on only the columns and rows that it is meant to read, by name, filter or '
  + 'LF-Tag. A grant on all of it would open those that other tags, filters or grants keep back.';

const dividedByLake = new WeakMap<Lake, Set<string>>();

/** Whether a tag, a filter or a grant sets some columns or rows apart, in a table or in any table of a database. */
export function isDivided(lake: Lake, { object, region }: Located): boolean {
  const divided = remember(dividedByLake, lake, () => new Set([...lake.uses, ...lake.declared]
    .filter((use) => isRestricted(use.object))
    .flatMap((use) => [tableOf, databaseOf].map((whole) => subjectId({ ...use, object: whole(use.object) })))));
  return divided.has(subjectId({ object: object.table === undefined ? databaseOf(object) : tableOf(object), region }));
}

/**
 * What a fix may grant SELECT on: the table, or the part of it that is asked about. Undefined where that is not known.
 *
 * @param meant the limit of a grant that the principal was to have on it
 */
export function partToGrant(
  lake: Lake, { columns: names = [], part }: StepContext, table: Located, meant?: CatalogObject,
): CatalogObject | undefined {
  const { object } = table;
  const filter = part?.filter ?? meant?.filter;
  if (filter !== undefined) return { ...object, kind: 'data-filter', filter };

  const asked: ColumnLimit | undefined = names.length > 0 ? { mode: 'include', names } : part?.columns;
  const limits = [asked, meant?.columns].filter((each) => each !== undefined).filter((each) => !isAll(each));
  if (limits.length === 0) return isDivided(lake, table) ? undefined : object;
  const columns = limits.reduce(intersection);
  return isNone(columns) || object.table === undefined ? undefined : { ...object, kind: 'columns', columns };
}
