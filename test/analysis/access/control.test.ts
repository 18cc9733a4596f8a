import { CatalogObject } from '../../../src/catalog';
import { modelOf } from '../../support/access';
import { databaseLink, enforcement, grant, location, OWN, resource, settings, source, table, tableLink } from '../../support/cloudformation';
import { after, GOVERNED, salesDatabase, TO_IAM, WITH_CONDITION } from '../../support/workloads';

const SALES: CatalogObject = { kind: 'database', catalogId: OWN, database: 'sales' };
const ORDERS: CatalogObject = { ...SALES, kind: 'table', table: 'orders' };
const maybe = (one: object) => ({ ...one, Condition: 'On' });
const toIam = (...permissions: string[]) => grant(table('sales', 'orders'), permissions, 'IAM_ALLOWED_PRINCIPALS');
const defaults = (CreateTableDefaultPermissions: unknown) => settings({ MutationType: 'REPLACE', CreateTableDefaultPermissions });
const NO_DEFAULT = { Db: salesDatabase({ CreateTableDefaultPermissions: undefined }) };
const IAM_DEFAULT = { Db: salesDatabase({ CreateTableDefaultPermissions: TO_IAM }) };
const ENFORCED_DEFAULTS = { Type: 'Custom::LakeEnforcedDefaults', Properties: { ServiceToken: 'arn', FormatVersion: '1' } };
const HYBRID = { Location: location('arn:aws:s3:::lake', { HybridAccessEnabled: true }) };

/** Who controls an object, and then each right of IAM_ALLOWED_PRINCIPALS with the kinds of its doubts. */
function controlOf(resources: object, object: CatalogObject) {
  const model = modelOf(source(resources, {}, WITH_CONDITION));
  const subject = model.subjects.at({ object, region: 'us-east-1' });
  const rights = model.permissionsOn(subject).filter(({ route }) => route === 'iam-only')
    .map(({ because, doubts }) => [because[0].basis, ...doubts.map(({ kind }) => kind)].join(' '));
  return [model.controlOf(subject).by, ...rights].join(', ');
}

test.each<[string, string, object, CatalogObject?]>([
  ['an empty default on its database', 'lake-formation', {}],
  ["its database's default", 'iam, default', IAM_DEFAULT],
  ['the same, with an enforcement', 'lake-formation', { ...IAM_DEFAULT, E: enforcement() }],
  ['the same, with an enforcement of another table', 'iam, default', { ...IAM_DEFAULT, E: enforcement('returns') }],
  ['no default at all', 'unknown, default account-default', NO_DEFAULT],
  ['no default for databases', 'unknown, default account-default', { S: defaults([]) }, SALES],
  ["the account's empty default", 'lake-formation', { ...NO_DEFAULT, S: defaults([]) }],
  ["the account's default", 'iam, default', { ...NO_DEFAULT, S: defaults(TO_IAM) }],
  ['one that is added to an empty one', 'iam, default', { ...NO_DEFAULT, S: defaults([]), T: defaults(TO_IAM) }],
  ['one under a condition, beside an empty one', 'unknown, default condition account-default',
    { ...NO_DEFAULT, T: maybe(defaults(TO_IAM)), S: defaults([]) }],
  ['the same, with the empty one first', 'unknown, default account-default', { ...NO_DEFAULT, S: defaults([]), T: maybe(defaults(TO_IAM)) }],
  ['enforced defaults that it waits for', 'lake-formation', { ...NO_DEFAULT, S: ENFORCED_DEFAULTS, Orders: after(GOVERNED.Orders, 'S') }],
  ['enforced defaults that it does not wait for', 'unknown, default account-default', { ...NO_DEFAULT, S: ENFORCED_DEFAULTS }],
  ['a table link, which an enforcement leaves as it is', 'unknown, default', { ...IAM_DEFAULT, E: enforcement(), Orders: tableLink('sales', {}, 'orders') }],
  ['a table that is made in a database link', 'unknown, default account-default', { Db: databaseLink('sales') }],
  ['a name under a database link', 'lake-formation', { Db: databaseLink('sales'), Orders: undefined }],
  ['a database from elsewhere', 'unknown, default account-default', { Db: undefined, S: defaults([]) }],
  ['a table and database from elsewhere', 'unknown', { Db: undefined, Orders: undefined }],
  ['a grant of ALL', 'iam, grant', { G: toIam('ALL') }],
  ['a grant of SELECT', 'unknown, grant', { G: toIam('SELECT') }],
  ['a grant of ALL under a condition', 'unknown, grant condition', { G: maybe(toIam('ALL')) }],
  ['a hybrid location', 'lake-formation, location no-opt-in', HYBRID],
  ['the same, with an enforcement', 'lake-formation', { ...HYBRID, E: enforcement() }],
  ["the same, with its database's default", 'both, default hybrid-mode, location no-opt-in', { ...HYBRID, ...IAM_DEFAULT }],
  ['the same, for what is made elsewhere', 'both, location no-opt-in', { ...HYBRID, Db: undefined, Orders: undefined }],
  ['the same, for the database of that table', 'both, default account-default hybrid-mode', HYBRID, SALES],
  ['the same, for a database that lies there', 'both, default account-default hybrid-mode',
    { ...HYBRID, Db: salesDatabase({ LocationUri: 's3://lake/sales' }), Orders: undefined }, SALES],
  ['the same, for a database with no address', 'both, default account-default hybrid-mode', { ...HYBRID, Orders: undefined }, SALES],
  ['the same, beside a location that is not hybrid', 'lake-formation, location no-opt-in',
    { Other: location('arn:aws:s3:::other'), Location: maybe(location('arn:aws:s3:::lake/sales')), Hybrid: HYBRID.Location }],
  ['the same, above a location that is not hybrid', 'lake-formation', { ...HYBRID, Near: location('arn:aws:s3:::lake/sales') }],
])('%s: %s', (...[, expected, resources, object = ORDERS]) => {
  expect(controlOf({ ...GOVERNED, ...resources }, object)).toBe(expected);
});

test.each<[string, string, object]>([
  ['a grant under the same condition', 'iam', { G: maybe(toIam('ALL')) }],
  ['a default that is not shown', 'unknown', NO_DEFAULT],
])('for a reader under a condition, %s: %s', (_, expected, resources) => {
  const model = modelOf(source({ Reader: maybe(grant(table('sales', 'orders'), ['SELECT'])), ...GOVERNED, ...resources }, {}, WITH_CONDITION));

  expect(model.controlOf(model.subjects.at({ object: ORDERS, region: 'us-east-1' }), model.lake.grants[0]).by).toBe(expected);
});

const tableBuckets = (name: string) => location(`arn:aws:s3tables:us-east-1:${OWN}:bucket/${name}`);
const MAY_BE_IAM = 'unknown, bucket table-bucket';

test.each<[string, string, object]>([
  ['is not registered', MAY_BE_IAM, {}],
  ['is registered under a condition', MAY_BE_IAM, { L: maybe(tableBuckets('*')) }],
  ['is beside a registered one', MAY_BE_IAM, { L: tableBuckets('other') }],
  ['is registered', 'unknown', { L: tableBuckets('events') }],
  ['is registered with all others', 'unknown', { L: tableBuckets('*') }],
])('a table bucket that %s: %s', (_, expected, resources) => {
  const Events = resource('S3Tables::TableBucket', { TableBucketName: 'events' });

  expect(controlOf({ Events, ...resources }, { ...ORDERS, catalogId: `${OWN}:s3tablescatalog/events` })).toBe(expected);
});
