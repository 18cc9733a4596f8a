import { mayUseKey } from '../../../src/analysis/access';
import { bucketAt, s3TableOf } from '../../../src/analysis/access/iam';
import { readLake } from '../../../src/analysis/readers';
import { answerFor, Match, parsePrincipal, SERVICE_LINKED_ROLE } from '../../../src/catalog';
import { modelOf } from '../../support/access';
import { OWN, PRODUCER, resource, roleArn, source, UNKNOWN } from '../../support/cloudformation';
import { allow, arnOf, bucket, deny, key, role, ROOT } from '../../support/iam';
import { WITH_CONDITION } from '../../support/workloads';

const READER = roleArn('reader');
const LINKED = roleArn(SERVICE_LINKED_ROLE);
const FOREIGN = `arn:aws:kms:us-east-1:${PRODUCER}:key/1234`;
const reader = (...statements: object[]) => ({ Role: role('reader', statements) });
const to = (AWS: unknown, more: object = {}) => allow('kms:Decrypt', { Principal: { AWS }, ...more });
const ALLOWED = reader(allow('kms:Decrypt', { Resource: arnOf('Key') }));
const ALIAS = resource('KMS::Alias', { AliasName: 'alias/lake', TargetKeyId: { Ref: 'Key' } });

test.each<[string, string, object, string?]>([
  ['the default policy leaves it to IAM', 'same', ALLOWED],
  ['IAM allows nothing', 'different', reader()],
  ['IAM allows another key', 'different', reader(allow('kms:Decrypt', { Resource: FOREIGN }))],
  ['IAM allows it, but the key does not delegate', 'different', { ...ALLOWED, Key: key(to(roleArn('other'))) }],
  ['the key delegates by account id', 'same', { ...ALLOWED, Key: key(to(OWN)) }],
  ['the key names the role', 'same', { ...reader(), Key: key(to(arnOf('Role'))) }],
  ['the key names the role under a condition', 'unknown',
    { ...reader(), Key: key(to(READER, { Condition: { StringEquals: { 'kms:ViaService': 's3' } } })) }],
  ['the key denies the account', 'different', { ...reader(), Key: key(to(READER), deny('kms:*', { Principal: ROOT })) }],
  ['the key denies all others', 'same', { ...reader(), Key: key(to(READER), deny('kms:*', { NotPrincipal: { AWS: READER } })) }],
  ['IAM denies it', 'different', { ...reader(deny('kms:*')), Key: key(to(READER)) }],
  ['a statement is unknown', 'unknown', { ...reader(), Key: key(UNKNOWN) }],
  ['the role is made elsewhere', 'unknown', {}],
  ['the key is named by its id', 'same', { ...ALLOWED, Bucket: bucket({ Ref: 'Key' }) }],
  ['the key is named by an alias', 'same', { ...ALLOWED, Alias: ALIAS, Bucket: bucket({ Ref: 'Alias' }) }],
  ['the alias is made elsewhere', 'unknown', { ...reader(), Bucket: bucket('alias/lake') }],
  ['the key is made elsewhere in the account', 'unknown', { ...reader(), Bucket: bucket('1234') }],
  ["another account's key needs IAM too", 'different', { ...reader(), Bucket: bucket(FOREIGN) }],
  ["another account's key, with IAM", 'unknown', { ...reader(allow('kms:*')), Bucket: bucket(FOREIGN) }],
  ["AWS's key", 'same', { ...reader(), Bucket: bucket() }],
  ["AWS's key, for another account", 'different', { Bucket: bucket() }, roleArn('reader', PRODUCER)],
  ["AWS's key, for the service-linked role", 'different', { Bucket: bucket() }, LINKED],
  ["AWS's key, for a caller in no known account", 'unknown', { Bucket: bucket() }, 'arn:aws:identitystore:::user/1234'],
  ["another account's alias, where IAM names a key", 'unknown',
    { ...reader(allow('kms:*', { Resource: FOREIGN })), Bucket: bucket(`arn:aws:kms:us-east-1:${PRODUCER}:alias/lake`) }],
  ['a condition chooses whom the key names', 'unknown',
    { ...reader(), Key: { ...key(), Properties: { 'Fn::If': ['On', key(to(READER)).Properties, key(to(roleArn('other'))).Properties] } } }],
  ['the service-linked role has no IAM for keys', 'different', {}, LINKED],
  ['a condition names the service-linked role', 'same',
    { Key: key(to('*', { Condition: { ArnEquals: { 'aws:PrincipalArn': LINKED } } })) }, LINKED],
  ['a condition names other roles', 'different',
    { Key: key(to('*', { Condition: { ArnLike: { 'aws:PrincipalArn': roleArn('etl-*') } } })) }, LINKED],
])('%s: %s', (...[, expected, resources, caller = READER]) => {
  const lake = readLake([source({ Key: key(), Bucket: bucket(arnOf('Key')), ...resources }, {}, WITH_CONDITION)]);
  const [{ key: used = '' }] = lake.storage.bucketsAt('s3://lake/sales');

  expect(mayUseKey(lake, parsePrincipal(caller), used, ['kms:Decrypt'])).toBe(answerFor(expected as Match));
});

test.each([
  [{ CatalogEncryptionMode: 'DISABLED' }, []],
  [{ CatalogEncryptionMode: 'SSE-KMS' }, [[`arn:aws:kms:us-east-1:${OWN}:alias/aws/glue`, false]]],
  [{ CatalogEncryptionMode: 'SSE-KMS-WITH-SERVICE-ROLE', SseAwsKmsKeyId: FOREIGN }, [[FOREIGN, true]]],
])("reads the catalog's encryption from %j", (EncryptionAtRest, expected) => {
  const Settings = resource('Glue::DataCatalogEncryptionSettings', { DataCatalogEncryptionSettings: { EncryptionAtRest } });

  expect(readLake([source({ Settings })]).catalogEncryptions.map((each) => [each.key, each.hasServiceRole])).toEqual(expected);
});

test.each([
  ['creates it', { Bucket: bucket() }],
  ['gives it a policy', { Policy: resource('S3::BucketPolicy', { Bucket: 'lake', PolicyDocument: { Statement: [to(OWN)] } }) }],
])("a bucket is in the account that %s, and not in that of the table's owner", (_, resources) => {
  expect(bucketAt(readLake([source(resources, { account: PRODUCER })]), 's3://lake/sales', OWN).account).toBe(PRODUCER);
});

test.each([
  ['the inputs create has no policy but theirs', { Events: resource('S3Tables::TableBucket', { TableBucketName: 'events' }) }, []],
  ['is made elsewhere may have any policy', {}, [{ kind: 'resource' }]],
])('a table bucket that %s', (_, resources, expected) => {
  const model = modelOf(source(resources, { region: 'cn-north-1' }));
  const object = { kind: 'table' as const, catalogId: `${OWN}:s3tablescatalog/events`, database: 'sales', table: 'orders' };
  const { arn, resource: { policy } } = s3TableOf(model, model.subjects.at({ object, region: 'cn-north-1' }), 'id');

  expect(arn).toBe(`arn:aws-cn:s3tables:cn-north-1:${OWN}:bucket/events/table/id`);
  expect(policy.map(({ unread }) => unread)).toEqual(expected);
});
