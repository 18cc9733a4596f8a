import { Changes, Comparer, SubjectPair } from './comparer';
import { ReaderClasses } from './reader-classes';
import { TableGrouping } from './table-grouping';
import { append, groupBy, principalId, uniqueBy } from '../../catalog';
import { Holding, Subject } from '../access';

/** The changes, with one entry for tables that are alike. */
export interface BriefChanges extends Changes {
  /** Each subject on which a right is gained or lost. */
  readonly subjects: readonly Subject[];
  /** The same changes, with an entry for each principal and subject. That can be readers times tables. */
  inFull(): Changes;
}

/**
 * Compares the two sides on every subject. Comparing every reader on every table would take readers times tables, so
 * tables are first put in groups that must give the same result. See `TableGrouping`. Readers are grouped too,
 * by `ReaderClasses`.
 */
export function changesBetween(comparer: Comparer): BriefChanges {
  const { before, after } = comparer;
  const pairs = uniqueBy([...after.subjects.all, ...before.subjects.all], ({ id }) => id)
    .map((subject) => comparer.pairOf(subject));
  const grouping = new TableGrouping(comparer);
  const groups = groupBy(pairs, (pair) => grouping.keyOf(pair) ?? pair);
  const readers = ReaderClasses.of(comparer);
  const compared = [...groups.values()].flatMap((group) => compareAll(readers, grouping, group));
  const brief = readers.forEveryone(joined(compared));

  const subjects = subjectsOf([...brief.gained, ...brief.lost]);
  const inFull = (): Changes => {
    const ids = new Set([...subjects, ...subjectsOf(brief.unplanned)].map(({ id }) => id));
    const full = joined(pairs.filter(({ now }) => ids.has(now.id)).map((pair) => comparer.compare(pair)));
    return { ...full, unsimulated: brief.unsimulated };
  };
  return { ...brief, subjects, inFull };
}

/**
 * Compares one group of tables. The rights that they share are compared once, on the first table. Then each table is
 * compared for the few principals whose rights on it can differ, and is left out of those principals' shared result.
 */
function compareAll(readers: ReaderClasses, grouping: TableGrouping, pairs: readonly SubjectPair[]): Changes[] {
  const [first] = pairs;
  const common = pairs.length > 1 ? readers.compare(first, 'common') : undefined;
  if (!common || (common.unplanned.length > 0 && !grouping.sharesUnplannedChanges(first))) {
    return pairs.map((pair) => readers.compare(pair));
  }

  const singledOutOn = new Map<string, SubjectPair[]>();
  const own = pairs.map((pair) => {
    const ids = grouping.singledOutOn(pair);
    for (const id of ids) append(singledOutOn, id, pair);
    const changes = readers.compare(pair, grouping.withRecipients(ids, pair));
    const isOwn = ({ right }: Holding): boolean => ids.has(principalId(right.principal));
    return {
      ...changes,
      gained: changes.gained.filter(isOwn),
      lost: changes.lost.filter(isOwn),
      unplanned: changes.unplanned.filter(isOwn),
    };
  });

  const tablesOn = { old: pairs.map(({ old }) => old), now: pairs.map(({ now }) => now) };
  const spread = <T extends Holding>(changes: readonly T[], side: 'old' | 'now'): T[] => changes.flatMap((change) => {
    const tables = tablesOn[side];
    const except = new Set(singledOutOn.get(principalId(change.right.principal))?.map((pair) => pair[side]));
    const subject = tables.find((table) => !except.has(table));
    return subject ? { ...change, subject, alike: { tables, except } } : [];
  });
  const { gained, lost, unplanned } = common;
  return [
    { gained: spread(gained, 'now'), lost: spread(lost, 'old'), unplanned: spread(unplanned, 'now'), unsimulated: [] },
    ...own,
  ];
}

function joined(all: readonly Changes[]): Changes {
  return {
    gained: all.flatMap(({ gained }) => gained),
    lost: all.flatMap(({ lost }) => lost),
    unplanned: all.flatMap(({ unplanned }) => unplanned),
    unsimulated: all.flatMap(({ unsimulated }) => unsimulated),
  };
}

/** The subjects of some holdings. Many holdings share one list of tables, which is read about once. */
function subjectsOf(holdings: readonly Holding[]): Subject[] {
  return [...groupBy(holdings, ({ subject, alike }) => alike?.tables ?? subject).values()].flatMap((group) => {
    const [{ subject, alike: { tables = [subject] } = {} }] = group;
    return tables.filter((table) => group.some(({ alike }) => !alike?.except?.has(table)));
  });
}
