import { pathOf, Step } from '../../../../src/analysis/access';
import { GLUE_CALLS, parsePrincipal, QUERY } from '../../../../src/catalog';
import { modelOf } from '../../../support/access';
import {
  allTables, columns, database, grant, ordersTable, ORGANIZATION, OWN, PRODUCER, roleArn, source, table, UNKNOWN,
} from '../../../support/cloudformation';
import { salesDatabase, WITH_CONDITION } from '../../../support/workloads';

const ANALYST = roleArn('analyst');
const ORDERS = table('sales', 'orders', PRODUCER);
const [COLUMN_A, COLUMN_B] = ['a', 'b'].map((name) => columns('sales', 'orders', [name], PRODUCER));
const select = (on: object, principal: unknown = ANALYST) => grant(on, ['SELECT'], principal);
const share = (on: object, recipient = OWN) => grant(on, ['SELECT'], recipient, ['SELECT']);
const maybe = (one: object) => ({ ...one, Condition: 'On' });
const consumer = (...resources: object[]) => source({ ...resources }, {}, WITH_CONDITION);
const producer = (...resources: object[]) => source({ ...resources }, { account: PRODUCER }, WITH_CONDITION);

/** "answer cause" for each step of one piece, when the analyst makes a call on `sales.orders`. */
function stepsOf(piece: Step['piece'], inputs: object[], { catalogId = PRODUCER, name = QUERY as string, asked = [] as string[] } = {}) {
  const call = GLUE_CALLS.find((each) => each.name === name)!;
  const named = { object: { kind: call.takes, catalogId, database: 'sales', table: call.takes === 'table' ? 'orders' : undefined }, region: 'us-east-1' };
  const { steps } = pathOf(modelOf(...inputs), { principal: parsePrincipal(ANALYST), account: OWN, call, named, columns: asked });
  return steps.filter((step) => step.piece === piece).map((step) => `${step.answer} ${'cause' in step && step.cause}`).join(', ');
}

test.each([
  ['all tables', allTables('sales', PRODUCER)],
  ['the hidden column', COLUMN_B],
])('a re-grant on %s, which is not shared, does not show a column that the shared grant hides', (_, unshared) => {
  const inputs = [producer(share(COLUMN_A)), consumer(select(COLUMN_A), select(unshared))];

  expect(stepsOf('column', inputs, { asked: ['a', 'b'] })).toBe('yes granted, no not-shared');
});

test('nor does one on all tables, where the owner grants some columns to the role and shares nothing with its account', () => {
  const inputs = [producer(select(COLUMN_A)), consumer(select(allTables('sales', PRODUCER)))];

  expect(stepsOf('column', inputs, { asked: ['b'] })).toBe('no not-shared');
});

test.each<[string, string, ...object[]]>([
  ['a share with the account', 'yes to-account', producer(share(ORDERS)), consumer(select(ORDERS))],
  ['a share that is not yet passed on', 'yes to-account', producer(share(ORDERS))],
  ['a share under a condition', 'cannot-tell to-account', producer(maybe(share(ORDERS))), consumer(select(ORDERS))],
  ['a share with an organization', 'cannot-tell to-account', producer(share(ORDERS, ORGANIZATION)), consumer(select(ORDERS))],
  ['a share with no grant option', 'no not-shared', producer(select(ORDERS, OWN))],
  ['a share that may pass on only DESCRIBE', 'no not-shared', producer(grant(ORDERS, ['SELECT', 'DESCRIBE'], OWN, ['DESCRIBE']))],
  ['a re-grant of a column that is not shared', 'no not-shared', producer(share(COLUMN_A)), consumer(select(COLUMN_B))],
  ['the same, beside a re-grant of what is shared', 'yes to-account', producer(share(COLUMN_A)), consumer(select(COLUMN_A), select(COLUMN_B))],
  ['a share of another table', 'no not-shared', producer(share(table('sales', 'returns', PRODUCER))), consumer(select(ORDERS))],
  ['a grant to the role itself', 'yes direct', producer(select(ORDERS))],
  ['the same under a condition', 'cannot-tell direct', producer(maybe(select(ORDERS)))],
  ['an owner whose templates are unread', 'cannot-tell unread-owner', consumer(select(ORDERS))],
])('the share, given %s: %s', (_, expected, ...inputs) => {
  expect(stepsOf('share', inputs)).toBe(expected);
});

const OWN_ORDERS = table('sales', 'orders');

test.each<[string, string, string, ...object[]]>([
  ['SELECT', QUERY, 'yes held', select(OWN_ORDERS)],
  ['SELECT under a condition', QUERY, 'cannot-tell held', maybe(select(OWN_ORDERS))],
  ['another permission', QUERY, 'no not-held', grant(OWN_ORDERS, ['ALTER'])],
  ['a grant on one of its tables', 'GetDatabase', 'cannot-tell in-database', select(OWN_ORDERS)],
  ['a grant on one of its tables', 'DeleteDatabase', 'no not-held', select(OWN_ORDERS)],
  ['a grant on another table', 'GetTable', 'no not-held', select(table('sales', 'returns'))],
  ['a grant on another database', 'GetDatabase', 'no not-held', grant(database('hr'), ['DESCRIBE'])],
])('the grant, given %s, for %s: %s', (_, name, expected, ...grants) => {
  expect(stepsOf('target-grant', [consumer(...grants)], { catalogId: OWN, name })).toBe(expected);
});

const some = (...names: unknown[]) => select(columns('sales', 'orders', names as string[]));

test.each<[string, string, string, ...object[]]>([
  ['a grant on it', 'id', 'yes granted', some('id')],
  ['a grant on another', 'email', 'no granted', some('id')],
  ['a grant under a condition', 'email', 'cannot-tell granted', some('id'), maybe(some('email'))],
  ['a grant on an unknown column', 'email', 'cannot-tell granted', some(UNKNOWN)],
  ['a grant on another, where it is a partition key', 'day', 'yes granted', some('id')],
  ['a table that lacks it', 'phone', 'no no-such-column', select(OWN_ORDERS)],
])('a column, given %s (%s): %s', (_, column, expected, ...grants) => {
  expect(stepsOf('column', [consumer(salesDatabase(), ordersTable(), ...grants)], { catalogId: OWN, asked: [column] })).toBe(expected);
});
