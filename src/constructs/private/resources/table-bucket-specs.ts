import { CfnResource } from 'aws-cdk-lib';
import type * as s3tables from 'aws-cdk-lib/aws-s3tables';
import { noteCopiedName } from './copied-names';
import { splitArn } from './glue-specs';
import { bindTo, BoundResource } from './resource-spec';
import { CatalogObject, tableBucketCatalogId } from '../../../catalog';
import { foldCase, trailingReference } from '../cdk';
import { Input, received } from '../input';

export interface TableBucket {
  readonly account: string;
  readonly region: string;
  readonly name: string;
  readonly definedBy: CfnResource[];
}

function isOfType<T extends CfnResource>(construct: unknown, type: string): construct is T {
  return CfnResource.isCfnResource(construct) && construct.cfnResourceType === `AWS::S3Tables::${type}`;
}

/** A bucket that the app creates is spelled by its name, so that it has one key however it is given. */
function findTableBucket(arn: unknown): TableBucket | undefined {
  const bucket = typeof arn === 'string' ? trailingReference(arn)?.resource : undefined;
  if (isOfType<s3tables.CfnTableBucket>(bucket, 'TableBucket')) {
    const { stack: { account, region }, tableBucketName: name } = bucket;
    return { account, region, name, definedBy: [bucket] };
  }
  const parts = typeof arn === 'string' ? splitArn(arn, 's3tables', 'bucket') : undefined;
  if (parts?.path.length !== 1 || parts.path[0] === '*') return undefined;
  return { account: parts.account, region: parts.region, name: parts.path[0], definedBy: [] };
}

export function traceTableBucket(input: Input, arn: unknown): TableBucket {
  const bucket = findTableBucket(arn);
  if (!bucket) {
    return input.refuse(`this is not the ARN of one table bucket, ${received(arn)}. `
      + "Pass one such as 'arn:aws:s3tables:eu-west-1:111122223333:bucket/events'.");
  }
  bucket.definedBy.forEach((each) => noteCopiedName(each, ['TableBucketName'], bucket.name));
  return bucket;
}

/** The namespace or table that a resource creates, if it is one and its table bucket can be told. */
export function objectInTableBucket(resource: CfnResource): CatalogObject | undefined {
  const isTable = isOfType<s3tables.CfnTable>(resource, 'Table');
  if (!isTable && !isOfType<s3tables.CfnNamespace>(resource, 'Namespace')) return undefined;
  const bucket = findTableBucket(resource.tableBucketArn);
  if (!bucket) return undefined;
  const catalogId = tableBucketCatalogId(bucket.account, bucket.name);
  const place = { catalogId, database: foldCase(resource.namespace) };
  return isTable ? { ...place, kind: 'table', table: foldCase(resource.tableName) } : { ...place, kind: 'database' };
}

export function specOfNamespace(input: Input, namespace: unknown): BoundResource {
  if (!isOfType<s3tables.CfnNamespace>(namespace, 'Namespace')) {
    return input.refuse(`this is not an s3tables.CfnNamespace, ${received(namespace)}. For a name, use `
      + "LakeDatabase.named('web', { catalogId: '111122223333:s3tablescatalog/events' }).");
  }
  return namespaceOf(input, namespace);
}

export function specOfS3TablesTable(input: Input, table: unknown): BoundResource {
  if (!isOfType<s3tables.CfnTable>(table, 'Table')) {
    return input.refuse(`this is not an s3tables.CfnTable, ${received(table)}. For a Glue table, use fromTable().`);
  }
  noteCopiedName(table, ['TableName'], table.tableName);
  return { ...namespaceOf(input, table), kind: 'table', table: input.name('tableName', table.tableName) };
}

function namespaceOf(input: Input, resource: s3tables.CfnNamespace | s3tables.CfnTable): BoundResource {
  const { account, region, name, definedBy } = traceTableBucket(input, resource.tableBucketArn);
  noteCopiedName(resource, ['Namespace'], resource.namespace);
  return bindTo(resource.stack, {
    kind: 'database',
    catalogId: tableBucketCatalogId(account, name),
    region,
    database: input.name('namespace', resource.namespace),
    definedBy: [...definedBy, resource],
  });
}
