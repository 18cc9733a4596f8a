import { isGlob, matchesGlob, UnknownNameError } from './typed-names';
import {
  ColumnLimit, didYouMean, display, groupBy, intersection, isKnown, isNone, isOpaque, Located, quote, remember, tableOf,
  topColumn, uniqueBy,
} from '../../catalog';
import {
  AccessModel, Doubt, isTable, linkOf, mayHoldData, Subject, TagIndex, TagValue, WantedColumns,
} from '../access';
import { asTable } from '../model';

interface Found {
  readonly subject: Subject;
  readonly columns: WantedColumns[];
}

/** Some columns of some tables, by the tables' ids. */
export type DataSearch = ReadonlyMap<string, Found>;

function add(search: Map<string, Found>, subject: Subject, limit: ColumnLimit, doubts: readonly Doubt[]): void {
  if (!isNone(limit)) remember(search, subject.id, () => ({ subject, columns: [] })).columns.push({ limit, doubts });
}

/** The data that carries any of some tags, each typed as `key` or `key=value`, in each catalog that knows it. */
export function searchTags(model: AccessModel, typed: readonly string[]): DataSearch {
  const index = new TagIndex(model);
  const known = index.values;
  const labelOf = ({ key, value }: TagValue): string => display(`${key}=${value}`);

  const wanted = typed.flatMap((text) => {
    const glob = text.trim().toLowerCase();
    const ofKey = known.filter(({ key }) => matchesGlob(display(key), glob)).map((tag) => ({ ...tag, value: '*' }));
    const found = [...ofKey, ...known.filter((tag) => matchesGlob(labelOf(tag), glob))];
    if (found.length > 0) return found;
    const labels = [...new Set(known.flatMap((tag) => [display(tag.key), labelOf(tag)]))];
    throw new UnknownNameError(
      `no input names the LF-Tag ${quote(text)}. ${didYouMean(glob, labels, 'Pass key or key=value.')}`,
    );
  });

  const search = new Map<string, Found>();
  for (const { subject, columns } of uniqueBy(wanted, (tag) => JSON.stringify(tag)).flatMap((tag) => index.carriersOf(tag).flat())) {
    for (const { limit, doubts } of columns) add(search, subject, limit, doubts);
  }
  return search;
}

/**
 * The columns of a name or a glob. A table whose columns no input lists may have them too.
 *
 * @param asked the subjects to look in, if not all
 */
export function searchColumns(model: AccessModel, typed: string, asked?: readonly Subject[]): DataSearch {
  const glob = typed.toLowerCase();
  const isPattern = isGlob(glob);
  const mentioned = mentionedColumns(model);
  const tables = (asked ?? [...model.subjects.all]).filter((subject) => isTable(subject) && !linkOf(subject));
  const search = new Map<string, Found>();
  const known = new Set<string>();
  let isFound = false;
  for (const table of tables) {
    const declared = asTable(table.definition)?.columns;
    const columns = declared ?? mentioned.get(table.id) ?? [];
    const names = columns.filter((name) => matchesGlob(name, topColumn(glob)));
    for (const name of columns) known.add(name);
    isFound ||= names.length > 0;

    const named: ColumnLimit = { mode: 'include', names: isPattern ? names : [glob] };
    if (names.length > 0) add(search, table, named, []);
    if (declared || (names.length > 0 && !isPattern) || !(asked || mayHoldData(model, table))) continue;
    // Whoever names a table and a column says that the one has the other.
    const doubts: Doubt[] = asked && !isPattern ? [] : [{ kind: 'unlisted-columns' }];
    add(search, table, isPattern ? { mode: 'exclude', names: columns } : named, doubts);
  }

  // A misspelled column would seem to be readable by everyone with an exclude list, and by nobody else.
  const hasUnlisted = tables.some(({ object, definition }) => object.kind === 'table' && !asTable(definition)?.columns);
  if (!isFound && !hasUnlisted && known.size > 0) {
    const hint = didYouMean(glob, [...known], '');
    throw new UnknownNameError(`no table${asked ? ' of --resource' : ''} has a column ${quote(glob)}. ${hint}`.trim());
  }
  return search;
}

/** What both searches find. */
export function foundByBoth(a: DataSearch, b: DataSearch): DataSearch {
  const search = new Map<string, Found>();
  for (const { subject, columns } of a.values()) {
    for (const other of b.get(subject.id)?.columns ?? []) {
      for (const { limit, doubts } of columns) {
        add(search, subject, intersection(limit, other.limit), [...doubts, ...other.doubts]);
      }
    }
  }
  return search;
}

/** The columns that grants, filters and associations name, by their tables' ids. */
function mentionedColumns({ lake, subjects }: AccessModel): Map<string, string[]> {
  const mentions: Located[] = [...lake.knownGrants, ...lake.declared, ...lake.associations.filter(isKnown)];
  const byTable = groupBy(
    mentions.filter(({ object }) => object.columns && object.table !== undefined),
    ({ object, region }) => subjects.at({ object: tableOf(object), region }).id,
  );
  return new Map([...byTable].map(([id, list]) => {
    const names = list.flatMap(({ object }) => object.columns?.names ?? []).filter((name) => !isOpaque(name));
    return [id, [...new Set(names.map(topColumn))]];
  }));
}
