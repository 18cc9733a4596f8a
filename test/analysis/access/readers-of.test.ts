// `rights.ts` on plain templates. `rights.test.ts` asks the same through the constructs.
import { readersFor, readersOf } from '../../../src/analysis/access';
import { ALL_COLUMNS, ColumnLimit, parsePrincipal } from '../../../src/catalog';
import { modelOf } from '../../support/access';
import {
  columns, database, grant, optIn, ordersTable, OWN, PRODUCER, resource, roleArn, source, table, tagged, UNKNOWN,
} from '../../support/cloudformation';
import { allow, role } from '../../support/iam';
import { GOVERNED, salesDatabase, TO_IAM } from '../../support/workloads';

const EMAIL: ColumnLimit = { mode: 'include', names: ['email'] };
const select = (on: object, principal?: unknown) => ({ G: grant(on, ['SELECT'], principal) });
const ORDERS = table('sales', 'orders');
const BY_IAM = { Db: salesDatabase({ CreateTableDefaultPermissions: TO_IAM }) };
const STAFF = { Staff: resource('IAM::Group', { GroupName: 'staff', Policies: [{ PolicyDocument: { Statement: [allow('s3:*')] } }] }) };
const elsewhere = (resources: object, sections?: object) => source(resources, { region: 'eu-west-1' }, sections);
const MACRO = { Transform: 'Grants' };
const shareOf = (on: object) => source({ Share: grant(on, ['SELECT'], OWN, ['SELECT']) }, { account: PRODUCER });

/** The route and the kinds of doubts of each way in which a principal may read `sales.orders`. */
function waysOf(inputs: object[], { who = roleArn('analyst'), catalogId = OWN, ...cells }: Record<string, any> = {}) {
  const model = modelOf(...inputs);
  const subject = model.subjects.at({ object: { kind: 'table', catalogId, database: 'sales', table: 'orders' }, region: 'us-east-1' });
  return readersFor(model, parsePrincipal(who), readersOf(model, [{ subject, columns: ALL_COLUMNS, ...cells }]))
    .map(({ right }) => [right.route, ...right.doubts.map(({ kind }) => kind)].join(' ')).join(', ');
}

test.each<[string, string, object, object?]>([
  ['a grant', 'grant', select(ORDERS)],
  ['a grant to another role', '', select(ORDERS, roleArn('other'))],
  ['a grant to an unknown principal', 'grant membership', select(ORDERS, UNKNOWN)],
  ['a grant on an unknown table', 'grant other-object', select(table('sales', UNKNOWN))],
  ['a grant on its database', '', { G: grant(database('sales'), ['DESCRIBE']) }],
  ['a grant on another column', '', select(columns('sales', 'orders', ['id'])), { columns: EMAIL }],
  ['a grant on an unknown column', 'grant unknown-columns', select(columns('sales', 'orders', [UNKNOWN as any])), { columns: EMAIL }],
  ['IAM-only control', 'iam-only', BY_IAM],
  ["IAM-only control, for the owner's account and its deploy role", 'grant, iam-only', BY_IAM, { who: OWN }],
  ['IAM-only control and an opt-in', '', { ...BY_IAM, OptIn: optIn('orders') }],
  ['a group, for a user from elsewhere', 'files files membership', STAFF, { who: `arn:aws:iam::${OWN}:user/ann` }],
  ['a group, for a user who is not in it', '', { ...STAFF, Ann: resource('IAM::User', { UserName: 'ann' }) }, { who: `arn:aws:iam::${OWN}:user/ann` }],
  ['a policy on the files', 'files files', { Analyst: role('analyst', [allow('s3:*')]) }],
])('%s: %s', (...[, expected, resources, asked]) => {
  expect(waysOf([{ ...GOVERNED, ...resources }], asked)).toBe(expected);
});

const SILVER = { ifTagged: [{ key: 'tier', values: ['silver'] }] };

test.each<[string, RegExp, object]>([
  ['has no partitions', /^$/, { Orders: ordersTable({ PartitionKeys: [] }) }],
  ['has partition keys, which go with any column', /^grant .*guarded-tags$/, {}],
])('a grant by one value of a tag, asked about by another, where the table %s', (_, expected, resources) => {
  expect(waysOf([{ ...GOVERNED, ...select(tagged('TABLE')), ...resources }], SILVER)).toMatch(expected);
});

test.each<[string, string, object]>([
  ['a macro in its Region', 'unread blind-spot membership', source({}, {}, MACRO)],
  ['a macro in another Region', '', elsewhere({}, MACRO)],
  ['a nested stack in another Region', 'unread blind-spot membership',
    elsewhere({ More: resource('CloudFormation::Stack', { TemplateURL: 'https://example.com/t.json' }) })],
])('%s: %s', (_, expected, other) => {
  expect(waysOf([GOVERNED, other])).toBe(expected);
});

const THEIRS = table('sales', 'orders', PRODUCER);
const ANOTHER_GRANT = { G: grant(database('hr'), ['DESCRIBE']) };

test.each<[string, string, ...object[]]>([
  ['a re-grant that is not shared', 'grant not-shared', shareOf(table('sales', 'returns', PRODUCER)), select(THEIRS)],
  ["a share, where the account's grants are among the inputs", '', shareOf(THEIRS), ANOTHER_GRANT],
  ['a share, where only those of another Region are', 'grant membership', shareOf(THEIRS), elsewhere(ANOTHER_GRANT)],
])('%s: %s', (_, expected, ...inputs) => {
  expect(waysOf(inputs, { catalogId: PRODUCER })).toBe(expected);
});
