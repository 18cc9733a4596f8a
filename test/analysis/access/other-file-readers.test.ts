import { rightsOn } from '../../../src/analysis/access';
import { modelOf } from '../../support/access';
import { OWN, resource, roleArn } from '../../support/cloudformation';
import { allow, deny, role } from '../../support/iam';

const NAME = { Ref: 'Data' };
const at = (path: string) => ({ 'Fn::Join': ['', ['s3://', NAME, `/${path}`]] });
const files = (path: string) => ({ Resource: { 'Fn::Join': ['', ['arn:aws:s3:::', NAME, `/${path}`]] } });
const orders = (more: object = {}) => resource('Glue::Table', {
  DatabaseName: 'sales', TableInput: { Name: 'orders', StorageDescriptor: { Location: at('orders/') }, ...more },
});
const onBucket = (...Statement: object[]) => ({ Policy: resource('S3::BucketPolicy', { Bucket: NAME, PolicyDocument: { Statement } }) });
const intern = (...statements: object[]) => ({ Intern: role('intern', statements) });
const READ = allow('s3:GetObject', files('*'));
const VERSIONED = { Data: resource('S3::Bucket', { VersioningConfiguration: { Status: 'Enabled' } }) };
const allBut = (name: string) => onBucket({ ...deny('s3:GetObject', files('*')), Principal: '*', Condition: { ArnNotEquals: { 'aws:PrincipalArn': roleArn(name) } } });
const sam = (...Policies: unknown[]) => ({ F: resource('Serverless::Function', { Policies }) });

test.each<[string, object, number]>([
  ['a service', onBucket({ ...READ, Principal: { Service: 'cloudfront.amazonaws.com' } }), 1],
  ['a service that only writes', onBucket({ ...allow('s3:PutObject'), Principal: { Service: 'logging.s3.amazonaws.com' } }), 0],
  ['a canonical user', onBucket({ ...READ, Principal: { CanonicalUser: 'abc' } }), 1],
  ['a permission set', { P: resource('SSO::PermissionSet', { Name: 'a', ManagedPolicies: ['arn:aws:iam::aws:policy/ReadOnlyAccess'] }) }, 1],
  ["a permission set's own policy", { P: resource('SSO::PermissionSet', { Name: 'a', InlinePolicy: { Statement: [READ] } }) }, 1],
  ['a permission set with no S3', { P: resource('SSO::PermissionSet', { Name: 'a', InlinePolicy: { Statement: [allow('glue:*')] } }) }, 0],
  ["one of SAM's S3 templates", sam({ S3ReadPolicy: { BucketName: NAME } }), 1],
  ["one of AWS's policies in SAM", sam('AmazonS3ReadOnlyAccess'), 1],
  ["another of SAM's templates", sam({ SQSPollerPolicy: { QueueName: 'q' } }), 0],
  ['a partition elsewhere', {
    P: resource('Glue::Partition', { DatabaseName: 'sales', TableName: 'orders', PartitionInput: { StorageDescriptor: { Location: at('old/1/') } } }),
    ...intern(allow('s3:GetObject', files('old/*'))),
  }, 1],
  ['projected partitions elsewhere', {
    Orders: orders({ Parameters: { 'storage.location.template': at('raw/day=${day}/') } }), ...intern(allow('s3:GetObject', files('raw/*'))),
  }, 1],
  ['old versions', { ...VERSIONED, ...intern(allow('s3:Get*'), deny('s3:GetObject')) }, 1],
  ['replication', { ...VERSIONED, ...intern(allow('s3:GetObjectVersionForReplication')) }, 1],
  ['a Deny of all but another role', { ...intern(READ), ...allBut('etl') }, 0],
  ['a Deny of all but this role', { ...intern(READ), ...allBut('intern') }, 1],
])('readers of files: %s', (_, resources, count) => {
  const model = modelOf({ Data: resource('S3::Bucket', {}), Orders: orders(), ...resources });
  const subject = model.subjects.at({ object: { kind: 'table', catalogId: OWN, database: 'sales', table: 'orders' }, region: 'us-east-1' });

  expect(rightsOn(model, subject).filter(({ route }) => route === 'files')).toHaveLength(count);
});
