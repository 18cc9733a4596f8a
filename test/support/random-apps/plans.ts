// An app of `grants` calls in one stack, as plain data. Each choice shrinks to its first value, which is the plain one.
import fc from 'fast-check';
import { ColumnLimit, Filter, PRODUCER, Tag } from '../random-lakes';

export const COLUMNS = ['id', 'email', 'area'];
export const READERS = ['ann', 'bob'];
export const TAG_VALUES = ['a', 'b'];
export const RESULT_FOLDERS = ['shared', ...READERS];
export const TABLES: Record<string, string[]> = { sales: ['orders', 'refunds'], hr: ['people'], web: ['clicks'] };
export const FILTERS: Filter[] = [
  { rows: ['eu'], limit: null },
  { rows: ['eu', 'us'], limit: { mode: 'include', names: ['id', 'area'] } },
];

export const roleArn = (name: string): string => `arn:aws:iam::${PRODUCER}:role/${name}`;

export interface Call {
  readonly who: string;
  readonly kind: 'table' | 'database' | 'columns' | 'filter' | 'tags';
  readonly database: string;
  /** Like the three below it, this counts only for the kinds that take one. */
  readonly table: string;
  readonly limit: ColumnLimit;
  readonly filter: number;
  readonly values: string[];
  readonly anyDatabase: boolean;
  readonly writes: boolean;
  /** The folder of its Athena engine's results, if it has an engine. */
  readonly results?: string;
}

export interface PlannedDatabase {
  readonly name: string;
  /** `plain` leaves IAM-only control to the account's settings, and `assumed` adds `assumeEnforced` to that. */
  readonly control: 'enforced' | 'assumed' | 'plain';
  /** A job has `createTables`. With `all`, it may drop the tables that the app declares too. */
  readonly job: 'none' | 'new' | 'all';
}

export interface Plan {
  readonly databases: PlannedDatabase[];
  readonly tags: Tag[];
  readonly calls: Call[];
  /** Tables that every principal of the account is granted. */
  readonly forEveryone: Array<{ database: string; table: string }>;
  /** Each is a `bucket.grantRead` on a database's folder. */
  readonly fileReads: Array<{ who: string; database: string }>;
}

export const isOnOneTable = ({ kind }: Call): boolean => kind !== 'database' && kind !== 'tags';

/** A call throws, before any synth, if it meets a limit with a grant of the whole table or a second list of columns. */
function clash(a: Call, b: Call): boolean {
  const kinds = [a.kind, b.kind];
  if (a.who !== b.who || a.database !== b.database || kinds.includes('tags')) return false;
  if (a.table !== b.table && !kinds.includes('database')) return false;
  return kinds.filter((kind) => kind === 'columns' || kind === 'filter').length === 1
    || kinds.every((kind) => kind === 'columns');
}

const mostly = <T>(count: number, usual: T, ...rare: T[]): fc.Arbitrary<T> =>
  fc.constantFrom(...Array<T>(count).fill(usual), ...rare);
const seldom = <T>(item: fc.Arbitrary<T>): fc.Arbitrary<T[]> =>
  fc.tuple(mostly(4, false, true), item).map(([isThere, value]) => (isThere ? [value] : []));

function planWith(names: string[]): fc.Arbitrary<Plan> {
  const tables = names.flatMap((database) => TABLES[database].map((table) => ({ database, table })));
  const [who, anyTable] = [fc.constantFrom(...READERS), fc.constantFrom(tables[0], ...tables)];
  const call = fc.tuple(anyTable, fc.record({
    who,
    kind: fc.constantFrom('table', 'table', 'database', 'columns', 'columns', 'filter', 'tags', 'tags', 'tags'),
    limit: fc.record({
      mode: fc.constantFrom('exclude', 'include'),
      names: fc.constantFrom(['email'], ['id', 'email']),
    }),
    filter: fc.nat(FILTERS.length - 1),
    values: mostly(3, ['a'], ['b'], TAG_VALUES),
    anyDatabase: mostly(3, false, true),
    writes: mostly(3, false, true),
    results: fc.constantFrom(undefined, undefined, 'own', 'shared', 'shared'),
  })).map(([at, each]): Call => ({
    ...at,
    ...each,
    anyDatabase: each.anyDatabase && each.kind === 'tags',
    writes: each.writes && each.kind !== 'columns' && each.kind !== 'filter',
    results: each.results === 'own' ? each.who : each.results,
  }));
  const tagOn = (at: string, value: fc.Arbitrary<string | undefined>): fc.Arbitrary<Tag[]> =>
    value.map((each) => (each ? [{ at, key: 'tier', value: each }] : []));
  // Most calls ask for `a` in the first database. Tags picked evenly would have nearly all of them reach another.
  const tags = fc.tuple(
    ...names.map((name, index) =>
      tagOn(name, index === 0 ? mostly(4, 'a', 'b', undefined) : mostly(4, undefined, 'b', 'a'))),
    ...tables.flatMap(({ database, table }) => [`${database}.${table}`, `${database}.${table}.email`])
      .map((at) => tagOn(at, mostly(8, undefined, 'b', 'b', 'a'))),
  );
  return fc.record({
    databases: fc.tuple(...names.map((name) => fc.record({
      name: fc.constant(name),
      control: mostly<PlannedDatabase['control']>(8, 'enforced', 'assumed', 'plain'),
      job: mostly<PlannedDatabase['job']>(4, 'none', 'new', 'all', 'all'),
    }))),
    // A key that the app never attaches is taken to be attached elsewhere, which the evaluator does not model.
    tags: tags.map((lists) => lists.flat()).filter((all) => all.length > 0),
    calls: fc.array(call, { minLength: 1, maxLength: 5 })
      .map((calls) => calls.filter((each, index) => !calls.slice(0, index).some((other) => clash(each, other)))),
    forEveryone: seldom(anyTable),
    fileReads: seldom(fc.record({ who, database: fc.constantFrom(...names) })),
  });
}

export const randomPlan: fc.Arbitrary<Plan> = fc.oneof(planWith(['sales', 'hr']), planWith(['sales', 'hr', 'web']));
