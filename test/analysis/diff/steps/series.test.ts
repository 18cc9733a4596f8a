import { dataFilter, filter, grant, OWN } from '../../../support/cloudformation';
import { compared, retained, stack, stepsOf, waiting } from '../../../support/diffs';
import { onColumn, OPEN, ORDERS, READ, SALES } from '../lake';

const BY_TAG = "the grant on tables tagged 'tier=open' to role analyst";
const ON_ORDERS = "the grant on table 'sales.orders' to role analyst";
const MAKE_IT = 'Make the change in full, and deploy.';
const onTier = (...TagValues: string[]) => grant({ LFTag: { CatalogId: OWN, TagKey: 'tier', TagValues } }, ['ASSOCIATE']);

test('a retagged column: the grant on what it inherits goes first, and comes back last', () => {
  const [before, after] = ['pii', 'secret'].map((value) => ({ ...OPEN, Email: onColumn('email', value) }));

  expect(stepsOf(before, after, 'unplanned-gain')).toEqual([
    `Before the change, remove ${BY_TAG}, and deploy.`,
    `Make the change, but without ${BY_TAG}, and deploy.`,
    `Add ${BY_TAG}, and deploy.`,
  ]);
});

test('a moved table: each stack that nothing orders gets a deploy of its own', () => {
  const { Orders } = ORDERS;

  expect(stepsOf([{ ...SALES, Orders }, {}, { READ }], [SALES, { Orders }, { READ }], 'object-recreated')).toEqual([
    'Keep it as Orders in Stack0. Dropping a table loses its partitions and versions. Otherwise:',
    `Before the change, remove ${ON_ORDERS}, and deploy.`,
    "Remove table 'sales.orders', and deploy.",
    `Make the change, but without ${ON_ORDERS}, and deploy.`,
    `Add ${ON_ORDERS}, and deploy.`,
    'Or, with nothing deleted and by hand: retain it, deploy without it, and import it as Orders in Stack1.',
  ]);
});

test('a renamed table whose grant waits for it takes two deploys', () => {
  const named = (id: string) => ({ ...SALES, [id]: ORDERS.Orders, READ: waiting(READ, id) });

  expect(stepsOf(named('Old'), named('New'), 'object-recreated').slice(1, -1))
    .toEqual([`Before the change, remove table 'sales.orders' and ${ON_ORDERS}, and deploy.`, MAKE_IT]);
});

test('a retained grant loses its retention first', () => {
  expect(stepsOf({ A: retained(READ) }, {}, 'grant-retained'))
    .toEqual([`Before the change, take the retention off ${ON_ORDERS}, and deploy.`, `Remove ${ON_ORDERS}, and deploy.`, MAKE_IT]);
});

test('so does one on tag values that a new grant repeats', () => {
  expect(stepsOf({ Old: retained(onTier('pii')) }, { New: onTier('open', 'pii') }, 'grant-retained')).toHaveLength(3);
});

test('a gap between stacks is closed by keeping the old grant and its filter', () => {
  const through = (Name: string) => ({ [Name]: filter({ Name }), [`On${Name}`]: waiting(grant(dataFilter('sales', 'orders', Name), ['SELECT']), Name) });
  const kept = "the grant on data filter 'a' of 'sales.orders' to role analyst and data filter 'a' of 'sales.orders'";

  expect(stepsOf([through('a'), {}], [{}, through('b')], 'access-gap'))
    .toEqual([`Make the change, but keep ${kept}, and deploy.`, `Remove ${kept}, and deploy.`]);
});

test('but not if deleting the old grant later would revoke the new one', () => {
  const after = [{}, stack({ New: onTier('secret') }, { after: [0] })];

  expect(stepsOf([{ Old: onTier('open', 'secret') }, {}], after, 'access-gap')).toEqual(['Deploy when a gap does no harm.']);
});

test('the joint series removes what each finding needs removed', () => {
  const other = grant({ Database: { Name: 'hr' } }, ['ALTER']);
  const { deploys } = compared({ A: READ, B: other }, { C: READ, D: other });

  expect(deploys.map(({ templates, without }) => [templates, ...without.map(({ site }) => site.origin.logicalId)])).toEqual([['old', 'A', 'B'], ['new']]);
});
