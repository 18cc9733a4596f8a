import { ALL_COLUMNS, ColumnLimit, intersection, isNone } from '../../../catalog';
import { Right, Subject } from '../../access';
import { asTable, Declared } from '../../model';

/** Narrows a right to some columns. Undefined if it reaches none of them. */
export function withinColumns(right: Right, limit: ColumnLimit = ALL_COLUMNS): Right | undefined {
  if (limit === ALL_COLUMNS) return right;
  const columns = intersection(right.columns, limit);
  return isNone(columns) ? undefined : { ...right, columns };
}

/** Narrows rights to the columns that one version of a table has, where those are known. */
export function onItsColumns(rights: readonly Right[], definition: Declared | undefined): Right[] {
  const names = asTable(definition)?.columns;
  return rights.flatMap((right) => {
    const isComparable =
      names && right.columns.names.every((name) => right.columns.mode === 'exclude' || isPlainName(name));
    return isComparable ? withinColumns(right, { mode: 'include', names }) ?? [] : right;
  });
}

/** Turns a right that lists every column of its table into one on all columns, which is shorter to print. */
export function withoutFullColumnList(right: Right, { definition }: Subject): Right {
  const { mode, names } = right.columns;
  const columns = asTable(definition)?.columns;
  const isWhole = mode === 'include' && columns?.every((column) => names.includes(column));
  return isWhole ? { ...right, columns: ALL_COLUMNS } : right;
}

/** False for an unknown name or a nested field, which cannot be looked up in a table's list of columns. */
function isPlainName(name: string): boolean {
  return !/["\0]/.test(name);
}
