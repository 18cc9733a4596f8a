import { Stack } from 'aws-cdk-lib';
import type * as s3 from 'aws-cdk-lib/aws-s3';
import { arnOfKey } from './keys';
import { resourceNamed } from './named-resource';
import { Symbols } from '../cdk';
import { escapeName, IamAllowance } from '../iam/iam-needs';
import { Input, received } from '../input';
import { keyArnOf, ResourceSpec, specOfBucket, traceBucket } from '../resources';

/** A bucket of an engine's own output, or a prefix in it. */
export function folderOf(input: Input, what: string, bucket: s3.IBucket, prefix: string | undefined): ResourceSpec {
  if (typeof bucket?.bucketArn !== 'string') {
    input.refuse(`${what} is not an s3.IBucket, ${received(bucket)}. Pass one, or use s3.Bucket.fromBucketName().`);
  }
  return specOfBucket(input, bucket, prefix);
}

/**
 * The folder that a resource's property gives as an S3 URL, with its bucket's key where the app shows that.
 *
 * @param imported a bucket that the URL may name, which knows its key
 */
export function folderAt(stack: Stack, url: string | undefined, imported?: s3.IBucket): ResourceSpec | undefined {
  const [, name, path = ''] = /^s3[an]?:\/\/([^/]+)(\/.*)?$/.exec(url ?? '') ?? [];
  if (name === undefined) return undefined;
  const at = (arn: string): ResourceSpec =>
    ({ kind: 'location', locationArn: arn + path.replace(/\/+$/, ''), definedBy: [] });
  const symbols = Symbols.inApp(stack);
  const known = imported && symbols.text(imported.bucketName) === symbols.text(name) ? imported : undefined;
  const created = known
    ? undefined
    : resourceNamed<s3.CfnBucket>(stack, 'AWS::S3::Bucket', name, (each) => each.bucketName);
  const bucket = known ?? created;
  if (!bucket) return at(`arn:${stack.partition}:s3:::${name}`);
  const { arn, definedBy } = traceBucket(bucket);
  return { ...at(arn), definedBy, keyArn: created ? keyOf(created) : keyArnOf(known?.encryptionKey) };
}

function keyOf({ stack, bucketEncryption }: s3.CfnBucket): string | undefined {
  type Rule = { readonly serverSideEncryptionByDefault?: { readonly kmsMasterKeyId?: string } };
  const rules = (bucketEncryption as { serverSideEncryptionConfiguration?: Rule[] })?.serverSideEncryptionConfiguration;
  const key = rules?.[0]?.serverSideEncryptionByDefault?.kmsMasterKeyId;
  return key === undefined ? undefined : arnOfKey(stack, key);
}

/** What writing files in a folder takes, and reading them back. Large files are written in parts. */
export function writingFiles(folder: ResourceSpec, more: readonly string[] = []): IamAllowance[] {
  const { locationArn = '', keyArn } = folder;
  const [bucketArn] = locationArn.split('/');
  const onFiles = ['s3:AbortMultipartUpload', 's3:GetObject', 's3:ListMultipartUploadParts', 's3:PutObject', ...more];
  return [
    { actions: ['s3:GetBucketLocation', 's3:ListBucket', 's3:ListBucketMultipartUploads'], arns: [bucketArn] },
    { actions: onFiles.sort(), arns: [`${escapeName(locationArn)}/*`] },
    ...keyArn === undefined ? [] : [{ actions: ['kms:Decrypt', 'kms:GenerateDataKey'], arns: [keyArn] }],
  ];
}

/**
 * Engines write a new table's files as themselves, since there is no table yet to get credentials for.
 *
 * @see https://docs.aws.amazon.com/athena/latest/ug/lf-athena-limitations.html
 */
export function writingNewTables(location: ResourceSpec | undefined): IamAllowance[] {
  return location ? writingFiles(location, ['s3:DeleteObject']) : [];
}
