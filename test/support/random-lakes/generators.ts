// Lakes with many grants on a fixed set of tables, and with no IAM, links or storage. wired-lakes.ts has those.
import fc from 'fast-check';
import { ColumnLimit, CONSUMER, Grant, IAM_ALLOWED_PRINCIPALS, Lake, PRODUCER, ROWS } from './lake';
import { Cell } from './permissions';

const DATABASES = ['sales', 'hr'];
const TABLES = ['orders', 'people'];
/** No limit or tag names `later`. */
export const COLUMNS = ['id', 'email', 'phone', 'later'];
const TABLE_PERMISSIONS = ['SELECT', 'INSERT', 'ALTER', 'DESCRIBE'];
const DATABASE_PERMISSIONS = ['CREATE_TABLE', 'ALTER', 'DESCRIBE'];
export const PEOPLE = [
  ['ann', PRODUCER],
  ['bob', PRODUCER],
  ['cat', CONSUMER],
  ['dan', CONSUMER],
].map(([name, account]) => `arn:aws:iam::${account}:role/${name}`);

const one = fc.constantFrom;
const some = <T>(values: T[]): fc.Arbitrary<T[]> => fc.subarray(values, { minLength: 1 });
const place = { database: one(...DATABASES), table: one(...TABLES) };
export const randomLimit: fc.Arbitrary<ColumnLimit> = fc.record({
  mode: one('include', 'exclude'),
  names: some(COLUMNS.slice(0, 3)),
});
export const randomFilter = fc.record({ rows: fc.option(some(ROWS)), limit: fc.option(randomLimit) });
const tagValues = fc.oneof({ weight: 5, arbitrary: some(['a', 'b']) }, fc.constant(['*']));
const expression = fc.dictionary(one('tier', 'zone'), tagValues, { minKeys: 1 });
const onTables = fc.oneof(
  some(['ALL', ...TABLE_PERMISSIONS, 'SELECT']).map((list) => [...new Set(list)].slice(-2)),
  one(['ALL'], ['SELECT']),
);
const onDatabases = fc.oneof(some(DATABASE_PERMISSIONS), fc.constant(['ALL']));

const what = fc.oneof(
  fc.record({ kind: one('table', 'wildcard'), ...place, permissions: onTables }),
  fc.record({ kind: one('columns'), ...place, limit: randomLimit, permissions: fc.constant(['SELECT']) }),
  fc.record({ kind: one('filter'), ...place, filter: one(0, 1), permissions: fc.constant(['SELECT']) }),
  fc.record({ kind: one('tagged-tables'), expression, permissions: onTables }),
  fc.record({ kind: one('database', 'tagged-databases'), ...place, expression, permissions: onDatabases }),
);
const who = fc.oneof(
  { weight: 3, arbitrary: fc.record({ by: one(PRODUCER), to: one(...PEOPLE.slice(0, 3)) }) },
  {
    weight: 4,
    arbitrary: fc.record({ by: one(PRODUCER), to: one(CONSUMER), isGrantable: one(true, true, true, false) }),
  },
  { weight: 4, arbitrary: fc.record({ by: one(CONSUMER), to: one(...PEOPLE.slice(2), `${CONSUMER}:IAMPrincipals`) }) },
  {
    weight: 1,
    arbitrary: fc.record({ by: one(PRODUCER), to: one(`${PRODUCER}:IAMPrincipals`, IAM_ALLOWED_PRINCIPALS) }),
  },
);
const grant = fc
  .tuple(what, who, one(false, false, false, true))
  .map(([a, b, isConditional]): Grant => ({ ...a, ...b, isConditional }));

/** AWS does not say what a column limit beside another permission does, so no lake has one. */
export function withoutDisputedLimits(grants: Grant[]): Grant[] {
  return grants.filter(
    ({ kind, to, database }) =>
      kind !== 'columns' ||
      !grants.some(
        (other) => other.to === to && ['table', 'wildcard'].includes(other.kind) && other.database === database,
      ),
  );
}

const tag = fc.record({
  at: one('sales', 'hr', 'sales.orders', 'hr.people', 'sales.orders.email', 'sales.orders.id', 'hr.people.phone'),
  key: one('tier', 'zone'),
  value: one('a', 'b'),
});

export const randomLake = fc
  .record({
    grants: fc.array(grant, { maxLength: 14, size: 'max' }).map(withoutDisputedLimits),
    tags: fc.uniqueArray(tag, { selector: ({ at, key }) => `${at} ${key}`, maxLength: 10, size: 'max' }),
    filters: fc.tuple(randomFilter, randomFilter),
    administrator: fc.option(one(...PEOPLE)),
  })
  .map(
    (random) =>
      ({
        ...random,
        databases: DATABASES.map((name) => ({ catalog: PRODUCER, name, defaults: 'none' })),
        tables: DATABASES.flatMap((database) =>
          TABLES.map((name) => ({
            catalog: PRODUCER,
            database,
            name,
            columns: COLUMNS,
            partitionKeys: ['day'],
            hidesColumns: true,
          })),
        ),
        links: [],
        identities: [],
        buckets: [],
        locations: [],
      }) satisfies Lake,
  );

/** All that can be held in such a lake. */
export const CELLS: Cell[] = DATABASES.flatMap((database) => [
  ...DATABASE_PERMISSIONS.map((permission) => ({ permission, database })),
  ...TABLES.flatMap((table) => [
    ...TABLE_PERMISSIONS.slice(1).map((permission) => ({ permission, database, table })),
    ...[...COLUMNS, 'day'].flatMap((column) =>
      ROWS.map((row) => ({ permission: 'SELECT', database, table, column, row })),
    ),
  ]),
]);
