import * as s3tables from 'aws-cdk-lib/aws-s3tables';
import { LakeTable } from '../../src';
import { newRole, newStack, reportedIn } from '../support/apps';

test('a call on a table of S3 Tables waits for its namespace', () => {
  const stack = newStack();
  const bucket = new s3tables.CfnTableBucket(stack, 'Events', { tableBucketName: 'events' });
  const place = { tableBucketArn: bucket.attrTableBucketArn, namespace: 'web' };
  const table = new s3tables.CfnTable(stack, 'Clicks', { ...place, tableName: 'clicks', openTableFormat: 'ICEBERG' });
  LakeTable.fromS3TablesTable(table).grants.read(newRole(stack));
  new s3tables.CfnNamespace(stack, 'Web', place);

  expect(reportedIn(stack).filter((line) => line.includes('missing-dependency'))).toEqual([]);
});
