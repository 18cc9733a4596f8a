// Lakes with more tables than anyone names, so that many of them are alike.
import fc from 'fast-check';
import { allTables, columns, grant, OWN, PRODUCER, resource, roleArn, source, table } from './cloudformation';

export const range = (count: number) => [...Array(count).keys()];

export function salesTable(Name: unknown, names = ['id', 'email', 'phone'], CatalogId = OWN, more: object = {}) {
  const StorageDescriptor = { Columns: names.map((each) => ({ Name: each })) };
  return resource('Glue::Table', { CatalogId, DatabaseName: 'sales', TableInput: { Name, StorageDescriptor, ...more } });
}

export const salesDatabase = (CatalogId = OWN) =>
  resource('Glue::Database', { CatalogId, DatabaseInput: { Name: 'sales', CreateTableDefaultPermissions: [] } });

export const tagOn = (Resource: object, value: unknown = 'pii', TagKey = 'tier', CatalogId = OWN) =>
  resource('LakeFormation::TagAssociation', { Resource, LFTags: [{ CatalogId, TagKey, TagValues: [value] }] });

export const byTag = (value: string, CatalogId = OWN) =>
  ({ LFTagPolicy: { CatalogId, ResourceType: 'TABLE', Expression: [{ TagKey: 'tier', TagValues: [value] }] } });

/** Resources named `<prefix>0` and so on. */
export const numbered = (prefix: string, count: number, make: (index: number) => object) =>
  Object.fromEntries(range(count).map((index) => [`${prefix}${index}`, make(index)]));

/** Readers of every table of sales, and its tables. */
export const wildcardLake = (readers: number, tables: number) => ({
  Sales: salesDatabase(),
  ...numbered('Read', readers, (index) => grant(allTables('sales'), ['SELECT'], roleArn(`reader-${index}`))),
  ...numbered('Table', tables, (index) => salesTable(`t${index}`)),
});

const one = <T>(...values: T[]) => fc.constantFrom(...values);
const rarely = <T>(rare: T, usual: T) => one(usual, usual, usual, usual, usual, rare);
const TABLES = 6;

const randomTable = fc.record({
  isDeclared: rarely(false, true),
  names: one(['id', 'email'], ['id', 'email'], ['id', 'email'], ['email'], ['id', 'phone']),
  more: one({}, {}, {}, {}, { PartitionKeys: [{ Name: 'day' }] }, { TableType: 'VIRTUAL_VIEW' }, { Description: 'edited' }),
  tag: one(undefined, undefined, undefined, 'table open', 'table pii', 'column pii', 'column pii'),
  isShared: rarely(true, false),
  isRetained: rarely(true, false),
  waitsFor: rarely('G0', undefined),
});

const randomGrant = fc.record({
  on: one('wildcard', 'wildcard', 'wildcard', 'table', 'columns', 'open', 'pii', 'create'),
  table: fc.oneof({ weight: 12, arbitrary: fc.nat(TABLES - 1).map((index) => `t${index}`) }, fc.constant({ Ref: 'Any' })),
  parties: one(
    [PRODUCER, roleArn('ann', PRODUCER)], [PRODUCER, roleArn('bob', PRODUCER)], [PRODUCER, roleArn('admin', PRODUCER)],
    [PRODUCER, OWN], [OWN, roleArn('cat')], [OWN, roleArn('admin')], [PRODUCER, 'IAM_ALLOWED_PRINCIPALS'],
  ),
  permissions: one(['SELECT'], ['SELECT'], ['ALL'], ['INSERT'], ['DESCRIBE']),
  attributes: one({}, {}, {}, {}, { Condition: 'On' }, { DeletionPolicy: 'Retain' }),
  isThere: rarely(false, true),
});

export const wideLake = fc.record({
  tables: fc.array(randomTable, { minLength: TABLES, maxLength: TABLES }),
  grants: fc.array(randomGrant, { minLength: 7, maxLength: 7 }),
  databaseTag: one(undefined, undefined, 'open'),
});

export type WideLake = typeof wideLake extends fc.Arbitrary<infer T> ? T : never;

/** A lake, and the same with some of its tables and grants drawn again, or with all its tables made or dropped. */
export const wideChange = fc.tuple(wideLake, wideLake, fc.subarray(range(TABLES), { maxLength: 2 }), fc.subarray(range(7)), fc.nat(5))
  .map(([old, other, tables, grants, dice]): [WideLake, WideLake] => {
    const now = {
      ...old,
      tables: old.tables.map((each, index) => tables.includes(index) ? other.tables[index] : each),
      grants: old.grants.map((each, index) => grants.includes(index) ? other.grants[index] : each),
    };
    const bare = (lake: WideLake) => ({ ...lake, tables: lake.tables.map((each) => ({ ...each, isDeclared: false, tag: undefined })) });
    return [dice === 0 ? bare(old) : old, dice === 1 ? bare(now) : now];
  });

/** A change in which all the tables that had one tag get another, or the database does. */
export const wideRetagging = fc.tuple(wideLake, wideLake, fc.subarray(range(7), { maxLength: 2 }), fc.boolean())
  .map(([lake, other, regranted, retagsDatabase]): [WideLake, WideLake] => {
    const [from, to] = [lake, other].map(({ tables }) => tables[0].tag);
    const old = { ...lake, tables: lake.tables.map((each, index) => index < 4 ? { ...each, tag: from } : each) };
    const now = {
      tables: old.tables.map((each) => each.tag === from ? { ...each, tag: to } : each),
      grants: old.grants.map((each, index) => regranted.includes(index) ? other.grants[index] : each),
      databaseTag: retagsDatabase ? other.databaseTag : old.databaseTag,
    };
    return [old, now];
  });

/** The producer's stack and the consumer's. */
export function stacksOf({ tables, grants, databaseTag }: WideLake) {
  const stacks: Record<string, Record<string, object>> = { [PRODUCER]: { Sales: salesDatabase(PRODUCER) }, [OWN]: {} };
  const owned = stacks[PRODUCER];
  grants.forEach(({ on, table: name, parties: [by, to], permissions, attributes, isThere }, index) => {
    const Resource = {
      wildcard: allTables('sales', PRODUCER),
      table: table('sales', name, PRODUCER),
      columns: columns('sales', name as string, ['id'], PRODUCER),
      create: { Database: { CatalogId: PRODUCER, Name: 'sales' } },
    }[on as string] ?? byTag(on, PRODUCER);
    const held = on === 'columns' ? ['SELECT'] : on === 'create' ? ['CREATE_TABLE'] : [...permissions];
    if (isThere) stacks[by][`G${index}`] = { ...grant(Resource, held, to, to === OWN ? held : []), ...attributes };
  });
  // Readers who hold the same, and whom no change touches.
  for (const name of ['dan', 'eve', 'fay']) {
    const value = name === 'fay' ? 'pii' : 'open';
    owned[`Tagged${name}`] = grant(byTag(value, PRODUCER), ['SELECT', 'INSERT'], roleArn(name, PRODUCER));
  }
  if (databaseTag) owned.SalesTag = tagOn({ Database: { CatalogId: PRODUCER, Name: 'sales' } }, databaseTag, 'tier', PRODUCER);
  tables.forEach(({ isDeclared, names, more, tag, isShared, isRetained, waitsFor }, index) => {
    const [name, [level, value] = []] = [`t${index}`, tag?.split(' ')];
    const attributes = { DeletionPolicy: isRetained ? 'Retain' : undefined, DependsOn: waitsFor && owned[waitsFor] ? waitsFor : undefined };
    if (isDeclared) owned[`T${index}`] = { ...salesTable(name, [...names], PRODUCER, more), ...attributes };
    const marked = level === 'table' ? table('sales', name, PRODUCER) : columns('sales', name, ['email'], PRODUCER);
    if (tag) owned[`A${index}`] = tagOn(marked, value, 'tier', PRODUCER);
    if (isShared) owned[`S${index}`] = grant(table('sales', name, PRODUCER), ['SELECT'], OWN, ['SELECT']);
  });

  const sections = { Parameters: { Any: { Type: 'String' } }, Conditions: { On: { 'Fn::Equals': [{ Ref: 'Any' }, 'on'] } } };
  return [PRODUCER, OWN].map((account) => {
    const Settings = resource('LakeFormation::DataLakeSettings', { Admins: [{ DataLakePrincipalIdentifier: roleArn('admin', account) }] });
    return source(JSON.parse(JSON.stringify({ ...stacks[account], Settings })), { account, file: account, stackName: `S${account}` }, sections);
  });
}
