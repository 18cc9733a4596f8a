import { gapsIn } from '../../../../src/analysis/access';
import { keySteps, storageStep } from '../../../../src/analysis/access/steps/data-steps';
import { callNeeding, parsePrincipal } from '../../../../src/catalog';
import { modelOf } from '../../../support/access';
import { location, ordersTable, OWN, PRODUCER, resource, roleArn, source } from '../../../support/cloudformation';
import { allow, arnOf, bucket, key, role } from '../../../support/iam';
import { GOVERNED, TO_IAM, salesDatabase, WITH_CONDITION } from '../../../support/workloads';

const ANALYST = parsePrincipal(roleArn('analyst'));
const ORDERS = { object: { kind: 'table' as const, catalogId: OWN, database: 'sales', table: 'orders' }, region: 'us-east-1' };
const analyst = (...actions: string[]) => ({ Analyst: role('analyst', actions.map((action) => allow(action))) });
const keeper = (...actions: string[]) => ({ Keeper: role('keeper', actions.map((action) => allow(action))) });
const registered = (more: object = {}) => location('arn:aws:s3:::lake', { UseServiceLinkedRole: false, RoleArn: arnOf('Keeper'), ...more });
const modelWith = (resources: object) => modelOf(source(resources, {}, WITH_CONDITION));

const LAKE = { ...GOVERNED, Location: registered(), Bucket: bucket(undefined, 'AES256'), ...analyst(), ...keeper('s3:*') };
const UNREGISTERED = { Location: undefined };
const MAYBE = { Location: { ...registered(), Condition: 'On' } };
const HYBRID = { Location: registered({ HybridAccessEnabled: true }), Db: salesDatabase({ CreateTableDefaultPermissions: TO_IAM }) };
const ENCRYPTED = { Key: key(), Bucket: bucket(arnOf('Key')) };
const stored = (Location: string) => ({ Orders: ordersTable({ StorageDescriptor: { Location } }) });

// "gap" marks a step that is reported, and is not left to others' templates.
test.each<[string, string, object]>([
  ["a location's role that reads them", 'yes registered', {}],
  ["a location's role that cannot list them", 'no location-role gap', keeper('s3:GetObject')],
  ["a location's role that cannot get them", 'no location-role gap', keeper('s3:ListBucket')],
  ["a location's role that lacks their key", 'no location-role gap', ENCRYPTED],
  ["a location's role that has their key", 'yes registered', { ...ENCRYPTED, ...keeper('s3:*', 'kms:Decrypt') }],
  ["a location's role that cannot read what the caller can", 'no location-role gap', { ...keeper(), ...analyst('s3:*') }],
  ["a location's role from elsewhere", 'cannot-tell location-role', { Location: registered({ RoleArn: roleArn('theirs') }) }],
  ["a location's role that reads under a condition", 'cannot-tell location-role gap',
    { Keeper: role('keeper', [allow('s3:*', { Condition: { Bool: { 'aws:ViaAWSService': true } } })]) }],
  ['no location, and a caller that reads them', 'yes unregistered', { ...UNREGISTERED, ...analyst('s3:*') }],
  ['two addresses that a condition chooses among, of which it reads one', 'cannot-tell unregistered gap', {
    ...UNREGISTERED,
    ...stored({ 'Fn::If': ['On', 's3://lake/a/', 's3://lake/b/'] } as any),
    Analyst: role('analyst', [allow('s3:ListBucket'), allow('s3:GetObject', { Resource: 'arn:aws:s3:::lake/a/*' })]),
  }],
  ['no location, and a caller that does not', 'no unregistered gap', UNREGISTERED],
  ['the same, in a bucket from elsewhere', 'cannot-tell unregistered gap', { ...UNREGISTERED, Bucket: undefined }],
  ['a location under a condition, where both read them', 'yes maybe-registered', { ...MAYBE, ...analyst('s3:*') }],
  ['the same, where only its role does', 'cannot-tell maybe-registered gap', MAYBE],
  ['the same, where only the caller does', 'cannot-tell location-role gap', { ...MAYBE, ...keeper(), ...analyst('s3:*') }],
  ['the same, where neither does', 'no maybe-registered gap', { ...MAYBE, ...keeper() }],
  ['a hybrid location, where both read them', 'yes hybrid', { ...HYBRID, ...analyst('s3:*') }],
  ['the same, where only its role does', 'cannot-tell hybrid gap', HYBRID],
  ['the same, where neither does', 'cannot-tell hybrid gap', { ...HYBRID, ...keeper() }],
  ['a table with no address', 'cannot-tell unread-location gap', { Orders: ordersTable() }],
  ['the same, beside a hybrid location', 'cannot-tell hybrid gap', { ...HYBRID, Orders: ordersTable() }],
  ['a table that is not in S3', 'cannot-tell unregistered', stored('jdbc:mysql://host/sales')],
])('the files, given %s: %s', (_, expected, resources) => {
  const model = modelWith({ ...LAKE, ...resources });
  const step = storageStep(model, ANALYST, model.subjects.at(ORDERS), {})!;

  expect([step.answer, step.cause, ...gapsIn([step]).map(() => 'gap')].join(' ')).toBe(expected);
});

function encryption(SseAwsKmsKeyId: unknown = arnOf('Key'), CatalogEncryptionMode = 'SSE-KMS') {
  const DataCatalogEncryptionSettings = { EncryptionAtRest: { CatalogEncryptionMode, SseAwsKmsKeyId } };
  return resource('Glue::DataCatalogEncryptionSettings', { CatalogId: OWN, DataCatalogEncryptionSettings });
}
const FOREIGN_KEY = { Settings: encryption(`arn:aws:kms:us-east-1:${PRODUCER}:key/1234`) };

test.each<[string, string, string, object]>([
  ['a caller that may decrypt', 'SELECT', 'yes', analyst('kms:Decrypt')],
  ['a caller that may not', 'SELECT', 'no gap', {}],
  ['a caller that may only decrypt', 'ALTER', 'no gap', analyst('kms:Decrypt')],
  ['settings under a condition', 'SELECT', 'cannot-tell gap', { Settings: { ...encryption(), Condition: 'On' } }],
  ['a service role', 'SELECT', '', { Settings: encryption(arnOf('Key'), 'SSE-KMS-WITH-SERVICE-ROLE') }],
  ['a caller from elsewhere', 'SELECT', 'cannot-tell', { Analyst: undefined }],
  ["another account's key, which the caller's policy allows", 'SELECT', 'cannot-tell', { ...FOREIGN_KEY, ...analyst('kms:*') }],
  ['a key from elsewhere, and a policy for one of three actions', 'ALTER', 'cannot-tell gap', { Settings: encryption('1234'), ...analyst('kms:Decrypt') }],
])("the catalog's key, given %s, for %s: %s", (_, permission, expected, resources) => {
  const { lake } = modelWith({ Key: key(), Settings: encryption(), ...analyst(), ...resources });
  const steps = keySteps(lake, ANALYST, callNeeding(permission, 'table'), [{ ...ORDERS, region: 'eu-west-1' }, ORDERS]);

  expect([...steps.map(({ answer }) => answer), ...gapsIn(steps).map(() => 'gap')].join(' ')).toBe(expected);
});
