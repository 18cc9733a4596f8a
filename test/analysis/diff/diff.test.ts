import fc from 'fast-check';
import {
  allTables, association, columns, database, databaseLink, dataFilter, excluding, filter, grant, legacyGrant,
  ordersTable, OWN, resource, source, table, tagged, WIRED,
} from '../../support/cloudformation';
import { App, between, compared, rightLine } from '../../support/diffs';
import { CELLS, has, PEOPLE, randomLake, templatesOf } from '../../support/random-lakes';

function changes(before: App, after: App) {
  const { gained, lost } = compared(before, after);
  return [...gained.map((gain) => `+ ${rightLine(gain)}`), ...lost.map((loss) => `- ${rightLine(loss)}`)];
}

const hazards = (before: App, after: App) => compared(before, after).findings.map(({ severity, rule }) => `${severity} ${rule}`);

const orders = table('sales', 'orders');
const read = (Resource: object) => ({ A: grant(Resource, ['SELECT']) });
const SALES = { Sales: resource('Glue::Database', { CatalogId: OWN, DatabaseInput: { Name: 'sales', CreateTableDefaultPermissions: [] } }) };
const withColumns = (...names: string[]) => ({ ...SALES, T: ordersTable({ StorageDescriptor: { Columns: names.map((Name) => ({ Name })) } }) });
const filtered = (FilterExpression: string) => ({ F: filter({ RowFilter: { FilterExpression } }), ...read(dataFilter('sales', 'orders', 'eu')) });
const byTags = (...TagValues: string[]) => read({ LFTagPolicy: { CatalogId: OWN, ResourceType: 'TABLE', Expression: [{ TagKey: 'tier', TagValues }] } });

test.each<[string, object, object, string[]]>([
  ['wider columns', read(columns('sales', 'orders', ['id'])), read(columns('sales', 'orders', ['id', 'email'])), ['+ SELECT (only email) on sales.orders']],
  ['a shorter exclude list', read(excluding('email', 'phone')), read(excluding('phone')), ['+ SELECT (only email) on sales.orders']],
  ['a limit that is added', read(orders), read(excluding('phone')), ['- SELECT (only phone) on sales.orders']],
  ['a renamed column that was hidden', { ...withColumns('email'), ...read(excluding('email')) }, { ...withColumns('mail'), ...read(excluding('email')) }, ['+ SELECT (only mail) on sales.orders']],
  ['a new column of a table that was read whole', { ...withColumns('id'), ...read(orders) }, { ...withColumns('id', 'x'), ...read(orders) }, []],
  ['a wider filter', filtered("area = 'eu'"), filtered("area IN ('eu', 'us')"), ["+ SELECT (rows where area IN ('eu', 'us')) on sales.orders"]],
  ['a narrower filter', filtered('a = 1'), filtered('a = 1 AND b = 2'), ['- SELECT (rows where a = 1) on sales.orders']],
  ['a filter that is dropped', filtered('a = 1'), read(orders), ['+ SELECT on sales.orders']],
  ['a table for a wildcard', read(orders), read(allTables('sales')), ['+ SELECT on sales.*']],
  ['a wildcard for a table', read(allTables('sales')), read(orders), ['- SELECT on sales.*']],
  ['a new table under a wildcard', { ...SALES, ...read(allTables('sales')) }, { ...withColumns('id'), ...read(allTables('sales')) }, ['+ SELECT on sales.orders']],
  ['a table that is only newly mentioned', read(allTables('sales')), { ...read(allTables('sales')), B: grant(orders, ['DROP'], OWN) }, [`+ DROP on sales.orders to account ${OWN}`]],
  ['a tag that is attached', { ...withColumns('id'), ...read(tagged('TABLE')) }, { ...withColumns('id'), ...read(tagged('TABLE')), G: association(orders, ['gold']) }, ['+ SELECT on sales.orders']],
  ['a narrower expression', byTags('gold', 'silver'), byTags('gold'), ["- SELECT on tables tagged 'tier=gold|silver'"]],
  ['the grant option', read(orders), { A: grant(orders, ['SELECT'], undefined, ['SELECT']) }, ['+ the grant option for SELECT on sales.orders']],
  ['an implied DESCRIBE that is spelled out', read(orders), { A: grant(orders, ['SELECT', 'DESCRIBE']) }, []],
  ['a condition that is dropped', { A: { ...read(orders).A, Condition: 'Prod' } }, read(orders), ['+ SELECT on sales.orders']],
  ['an unnamed role and a parameter', ...[0, 1].map(() => ({ R: resource('IAM::Role', {}), A: grant(table({ Ref: 'Db' }, 'x'), ['SELECT'], { 'Fn::GetAtt': ['R', 'Arn'] }) })) as [object, object], []],
])('%s', (_, before, after, expected) => expect(changes(before, after)).toEqual(expected));

const { A } = read(orders);
const retained = { ...A, DeletionPolicy: 'Retain' };
const OTHER = databaseLink('sales_link', { DatabaseName: 'sales2' });

test.each<[string, object | object[], object | object[], string[]]>([
  ['a new logical ID', { A }, { B: A }, ['error grant-renamed']],
  ['a new logical ID and new columns', { A }, { B: read(excluding('email')).A }, ['error grant-renamed']],
  ['a legacy grant that is modernized', { A: legacyGrant({ TableResource: { DatabaseName: 'sales', Name: 'orders' } }, ['SELECT']) }, { B: A }, ['error grant-renamed']],
  ['one of two twins removed', { A, B: A }, { A }, ['error grant-renamed']],
  ['another stack', [{ A }, {}], [{}, { A }], ['error grant-moved']],
  ['another stack, after retaining it', [{ A: retained }, {}], [{}, { A }], ['warning grant-moved']],
  ['a stack that leaves', [{}, { A }], [{}], ['error stack-left']],
  ['a stack that leaves with no grants', [{ A }, SALES], [{ A }], []],
  ['a retained grant that is removed', { A: retained }, {}, ['warning grant-retained']],
  ['a grant that is removed', { A }, {}, []],
  ['a grant that is edited', { A }, { A: grant(orders, ['SELECT', 'INSERT']) }, ['info grant-gap']],
  ['permissions in another order', { A: grant(orders, ['INSERT', 'SELECT']) }, { A: grant(orders, ['SELECT', 'INSERT']) }, []],
  ['a link retargeted in place', WIRED, { ...WIRED, Link: OTHER }, ['error link-retargeted']],
  ['a link retargeted under a new ID', WIRED, { ...WIRED, Link: undefined, Other: OTHER }, ['error link-retargeted']],
  ['a link with a new logical ID', WIRED, { ...WIRED, Link: undefined, Other: WIRED.Link }, ['error link-recreated']],
  ['a link that leaves its grant behind', WIRED, { ...WIRED, Link: undefined }, ['error link-removed-under-grant']],
  ['a link renamed in place', WIRED, { ...WIRED, Link: databaseLink('new'), See: grant(database('new'), ['DESCRIBE']) }, ['warning link-renamed-in-place']],
  ['a filter that changes under its grants', filtered('a = 1'), filtered('a = 2'), ['warning filter-replaced']],
])('%s', (_, before, after, expected) => expect(hazards(before, after)).toEqual(expected));

test('a loss that nothing revokes says so', () => {
  const staysLive = (before: object[], after: object[]) => compared(before, after).lost.map((loss) => loss.staysLive);

  expect([staysLive([{}, { A }], [{}]), staysLive([{ A: retained }], [{}]), staysLive([{ A }], [{}])]).toEqual([[true], [true], [false]]);
});

test('pinning a stack to its account changes nothing', () => {
  const resources = read(table('sales', 'orders', { Ref: 'AWS::AccountId' }));
  const unpinned = source(resources, { account: undefined, region: undefined });

  expect(between([unpinned], [source(resources)])).toMatchObject({ gained: [], lost: [], unplanned: [], findings: [], deploys: [] });
});

test('on random lakes it misses no gain, and finds none in a lake that is reordered', () => {
  fc.assert(fc.property(randomLake, randomLake, fc.nat(3), (lake, other, kept) => {
    const edits = [{ tags: other.tags }, { filters: other.filters }, { grants: lake.grants.slice(1) }, { grants: other.grants }];
    const edited = { ...lake, ...edits[kept] };
    const { gained } = between(templatesOf(lake), templatesOf(edited));
    const isReported = (cell: typeof CELLS[0]) => gained.some(({ subject: { object }, right }) =>
      object.database === cell.database && object.table === cell.table
      && right.permissions.includes(cell.permission) && (!cell.column || right.columns.names.includes(cell.column) === (right.columns.mode === 'include')));
    // DESCRIBE that comes with something else is reported as that.
    const gains = CELLS.filter((cell) => cell.permission !== 'DESCRIBE' && PEOPLE.some((role) => has(edited, role, cell, true) && !has(lake, role, cell, true)));

    expect(gains.filter((cell) => !isReported(cell))).toEqual([]);
    expect(between(templatesOf(lake), templatesOf({ ...lake, grants: [...lake.grants].reverse() }))).toMatchObject({ gained: [], lost: [] });
  }), { seed: 5, numRuns: 150 });
});
