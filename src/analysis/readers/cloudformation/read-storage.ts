import { readResourcePolicy } from './read-statements';
import { isOpaque } from '../../../catalog';
import { Bucket, BucketPolicy, CatalogEncryption, KeyAlias, KmsKey, Resource, S3Table } from '../../model';
import { itemsAt, textAt, valueAt } from '../../template';

export function readBucket(resource: Resource): Bucket {
  const { template, logicalId, properties } = resource.origin;
  const [rule] = itemsAt(properties, 'BucketEncryption', 'ServerSideEncryptionConfiguration');
  const byDefault = valueAt(rule, 'ServerSideEncryptionByDefault');
  return {
    ...resource,
    name: String(template.ref(logicalId)),
    arn: String(template.getAtt(logicalId, 'Arn')),
    key: keyUnder(resource, textAt(byDefault, 'SSEAlgorithm'), textAt(byDefault, 'KMSMasterKeyID') || 'alias/aws/s3'),
  };
}

export function readBucketPolicy(resource: Resource): BucketPolicy {
  const { properties } = resource.origin;
  const statements = readResourcePolicy(valueAt(properties, 'PolicyDocument'));
  return { ...resource, statements, holder: textAt(properties, 'Bucket') ?? '' };
}

/** The policy of a table bucket, or of one table in it. */
export function readS3TablesPolicy(resource: Resource): BucketPolicy {
  const { properties } = resource.origin;
  const holder = textAt(properties, 'TableBucketARN') ?? textAt(properties, 'TableARN') ?? '';
  return { ...resource, statements: readResourcePolicy(valueAt(properties, 'ResourcePolicy')), holder };
}

export function readS3Table(resource: Resource): S3Table {
  const { template, logicalId, properties } = resource.origin;
  const [bucketArn = '', namespace = '', name = ''] = ['TableBucketARN', 'Namespace', 'TableName']
    .map((key) => textAt(properties, key));
  return { ...resource, bucketArn, namespace, name, arn: String(template.getAtt(logicalId, 'TableARN')) };
}

export function readKey(resource: Resource): KmsKey {
  const { origin: { template, logicalId, properties }, place: { partition, account } } = resource;
  // https://docs.aws.amazon.com/kms/latest/developerguide/key-policy-default.html
  const toAccount = { Effect: 'Allow', Principal: { AWS: `arn:${partition}:iam::${account}:root` }, Action: 'kms:*' };
  return {
    ...resource,
    arn: String(template.getAtt(logicalId, 'Arn')),
    policy: readResourcePolicy(valueAt(properties, 'KeyPolicy') ?? { Statement: [toAccount] }),
  };
}

export function readKeyAlias(resource: Resource): KeyAlias {
  const arnAt = (property: string): string => keyArnOf(resource, textAt(resource.origin.properties, property) ?? '');
  return { arn: arnAt('AliasName'), keyArn: arnAt('TargetKeyId') };
}

/** Nothing where the catalog is certainly not encrypted. */
export function readCatalogEncryption(resource: Resource): CatalogEncryption[] {
  const atRest = valueAt(resource.origin.properties, 'DataCatalogEncryptionSettings', 'EncryptionAtRest');
  const mode = textAt(atRest, 'CatalogEncryptionMode');
  const key = keyUnder(resource, mode, textAt(atRest, 'SseAwsKmsKeyId') || 'alias/aws/glue');
  return key === undefined ? [] : [{ ...resource, key, hasServiceRole: mode === 'SSE-KMS-WITH-SERVICE-ROLE' }];
}

/** The key that a mode of encryption uses, if any. Under an unknown mode it is that unknown. */
function keyUnder(resource: Resource, mode: string | undefined, keyId: string): string | undefined {
  if (mode === undefined || isOpaque(mode)) return mode;
  return /^(aws:kms|SSE-KMS)/.test(mode) ? keyArnOf(resource, keyId) : undefined;
}

/** A key may be written as its id, its alias, or the ARN of either. */
function keyArnOf({ place: { partition, region, account } }: Resource, keyId: string): string {
  const isAlias = keyId.startsWith('alias/');
  if (!isAlias && (keyId.startsWith('arn:') || isOpaque(keyId))) return keyId;
  return `arn:${partition}:kms:${region}:${account}:${isAlias ? keyId : `key/${keyId}`}`;
}
