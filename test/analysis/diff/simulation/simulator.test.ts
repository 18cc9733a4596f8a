import {
  allTables, association, columns, database, excluding, grant, OWN, PRODUCER, table,
} from '../../../support/cloudformation';
import { App, compared, findingLines, retained, stack, unplannedLines, waiting } from '../../../support/diffs';
import { byTier, onColumn, OPEN, orders, ORDERS, READ, SALES, withColumns } from '../lake';

const PII = { ...OPEN, Email: onColumn('email', 'pii') };
const EMAIL = 'SELECT (only email) on sales.orders';
const closed = { ...OPEN, Open: undefined };
const clicks = table('web', 'clicks', PRODUCER);
const share = (...names: string[]) =>
  stack({ Share: grant(columns('web', 'clicks', names, PRODUCER), ['SELECT'], OWN, ['SELECT']) }, { account: PRODUCER });

test.each<[string, App, App, string[]]>([
  ['a retagged column inherits for a moment', PII, { ...PII, Email: onColumn('email', 'secret') }, [`gain during: ${EMAIL}`]],
  ['but not if the grant by tags is made afterwards', { ...PII, ByTag: undefined },
    { ...PII, Email: onColumn('email', 'secret'), ByTag: waiting(OPEN.ByTag, 'Email') }, []],
  ['nor if what it inherits is granted to nobody', { ...PII, ByTag: byTier(['secret']) },
    { ...PII, ByTag: byTier(['secret']), Email: onColumn('email', 'secret') }, []],
  ['a renamed association comes off for good', PII, { ...OPEN, Renamed: PII.Email }, [`gain after: ${EMAIL}`]],
  ['a database that is opened before its column is closed', closed, PII, [`gain during: ${EMAIL}`]],
  ['and one that is opened afterwards', closed, { ...PII, Open: waiting(OPEN.Open, 'Email') }, []],
  ['a new table in an open database, before its column is tagged', { ...OPEN, Orders: undefined }, PII, [`gain during: ${EMAIL}`]],
  ['a new column, before the exclude list has it',
    { ...ORDERS, Read: grant(excluding('email'), ['SELECT']) },
    { ...SALES, Orders: withColumns('id', 'email', 'ssn'), Read: waiting(grant(excluding('email', 'ssn'), ['SELECT']), 'Orders') },
    ['gain during: SELECT (only ssn) on sales.orders', 'loss during: SELECT (only id) on sales.orders']],
  ['a reader who leaves only after the database is opened', closed, { ...OPEN, ByTag: undefined },
    ['gain during: SELECT on sales.orders', 'gain during: SELECT on sales.*']],
  ['INSERT, while the one closed column has no tag', { ...PII, ByTag: byTier(['open'], ['INSERT']) },
    { ...PII, ByTag: byTier(['open'], ['INSERT']), Email: onColumn('email', 'secret') }, ['gain during: INSERT on sales.orders']],
  ['no INSERT while one column or the other is closed', { ...PII, ByTag: byTier(['open'], ['INSERT']) },
    { ...OPEN, ByTag: byTier(['open'], ['INSERT']), Id: onColumn('id', 'pii') }, ['loss during: DESCRIBE on sales.orders']],
  ['a retained association keeps a column closed', { ...OPEN, Email: retained(PII.Email) }, OPEN, [`loss after: ${EMAIL}`]],
  ['a table that is retained and leaves is promised nothing by tags',
    { ...OPEN, Orders: retained(ORDERS.Orders) }, { ...closed, Orders: undefined }, []],
  ['an edited grant has a gap', { Read: READ }, { Read: grant(orders, ['SELECT', 'INSERT']) }, ['loss during: SELECT on sales.orders']],
  ['none if another grant gives the same', { Read: READ, All: grant(allTables('sales'), ['SELECT']) },
    { Read: grant(orders, ['SELECT', 'INSERT']), All: grant(allTables('sales'), ['SELECT']) }, []],
  ['none from a grant by name to one by tags in one stack', { ...OPEN, ByTag: undefined, Read: READ }, OPEN, []],
  ['one across stacks', [{ ...OPEN, ByTag: undefined }, { Read: READ }], [OPEN, {}], ['loss during: SELECT on sales.orders']],
  ['none if the old stack waits for the new', [{ ...OPEN, ByTag: undefined }, { Read: READ }], [OPEN, stack({}, { after: [0] })], []],
  ['a new reader, before the share is narrowed', [share('id', 'email'), {}], [share('id'), { Read: grant(clicks, ['SELECT']) }],
    ['gain during: SELECT (only email) on web.clicks', `loss during: SELECT (only id) on web.clicks to account ${OWN}`]],
  ['and one who waits for that', [share('id', 'email'), {}], [share('id'), stack({ Read: grant(clicks, ['SELECT']) }, { after: [0] })],
    [`loss during: SELECT (only id) on web.clicks to account ${OWN}`]],
])('%s', (_, before, after, expected) => expect(unplannedLines(before, after).sort()).toEqual([...expected].sort()));

test('a wide table is simulated column by column', () => {
  const names = Array.from({ length: 40 }, (_, index) => `c${index}`);
  const tagged = (value: string) => ({ ...OPEN, Orders: withColumns('id', ...names), ...Object.fromEntries(names.map((name) => [name, onColumn(name, value)])) });

  expect(unplannedLines(tagged('pii'), tagged('secret'))).toEqual([`gain during: SELECT (only ${[...names].sort().join(', ')}) on sales.orders`]);
});

test('a table with too many orders to try is named', () => {
  const keys = Array.from({ length: 8 }, (_, index) => `k${index}`);
  const lake = (value: string) => Object.fromEntries(keys.flatMap((TagKey) => {
    const { Type, Properties } = association(database('sales'), []);
    const Expression = [{ TagKey, TagValues: ['a'] }];
    return [
      [TagKey, { Type, Properties: { ...Properties, LFTags: [{ CatalogId: OWN, TagKey, TagValues: [value] }] } }],
      [`By${TagKey}`, grant({ LFTagPolicy: { CatalogId: OWN, ResourceType: 'TABLE', Expression } }, ['SELECT'])],
    ];
  }));

  expect(findingLines(lake('b'), lake('c'))).toContain('warning not-modelled at k0');
});

test.each<[string, App, App, boolean[]]>([
  ['a retained grant', { Read: retained(READ) }, {}, [true]],
  ['a grant that is retained on replacement', { Read: READ }, { Read: { ...grant(table('hr', 'people'), ['SELECT']), UpdateReplacePolicy: 'Retain' } }, [true]],
  ['a retained association', { ...OPEN, Open: retained(OPEN.Open) }, closed, [true, true]],
  ['a retained grant on a table that is deleted', { ...ORDERS, Read: retained(READ) }, SALES, [false]],
  ['a retained grant under a share that is narrowed',
    [share('id', 'email'), { Read: retained(grant(clicks, ['SELECT'])) }], [share('id'), {}], [false, true]],
  ['a grant that gets a false condition', { Read: retained(READ) },
    stack({ Read: { ...READ, Condition: 'No' } }, { sections: { Conditions: { No: { 'Fn::Equals': ['a', 'b'] } } } }), [true]],
])('whether a loss is on paper only: %s', (_, before, after, expected) => {
  expect(compared(before, after).lost.map(({ staysLive }) => staysLive)).toEqual(expected);
});
