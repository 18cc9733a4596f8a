import { readerCannotQuery } from '../../../../src/analysis/rules/readers/reader-cannot-query';
import { allTables, grant, location, OWN, resource, roleArn, table, testCases } from '../../../support/cloudformation';
import { allow, arnOf, bucket, deny, key, role } from '../../../support/iam';
import { GOVERNED } from '../../../support/workloads';

const QUERYING = allow(['glue:Get*', 'lakeformation:GetDataAccess']);
const READER = { ...GOVERNED, Bucket: bucket(undefined, 'AES256'), R: role('analyst', [QUERYING]), G: grant(table('sales', 'orders'), ['SELECT']) };
const UNREGISTERED = { ...READER, Location: undefined };
const registeredAs = (...statements: object[]) => ({
  ...READER,
  Location: location('arn:aws:s3:::lake', { UseServiceLinkedRole: false, RoleArn: arnOf('Own') }),
  Own: role('location', statements),
});
const ENCRYPTED = {
  Key: key(),
  Encryption: resource('Glue::DataCatalogEncryptionSettings', {
    CatalogId: OWN,
    DataCatalogEncryptionSettings: { EncryptionAtRest: { CatalogEncryptionMode: 'SSE-KMS', SseAwsKmsKeyId: arnOf('Key') } },
  }),
};
const VIEW = resource('Glue::Table', {
  CatalogId: OWN,
  DatabaseName: 'sales',
  TableInput: { Name: 'recent', TableType: 'VIRTUAL_VIEW', ViewOriginalText: 'select * from sales.orders' },
});

testCases(readerCannotQuery, [
  ['files in no location', ['warning at G', /no registered location.*Register the location/], UNREGISTERED],
  ['the same for two readers', ['warning at G', /The same stops 1 more/],
    { ...UNREGISTERED, S: role('second', [QUERYING]), H: grant(allTables('sales'), ['SELECT'], roleArn('second')) }],
  ["a location's role that is denied the files", ['warning at G', /denies the role of its data's location/],
    registeredAs(allow('s3:*'), deny('s3:GetObject'))],
  ["a location's role with no S3 rights here", 'info at G', registeredAs()],
  ['an encrypted catalog', ['warning at G', /cannot use the key/], { ...READER, ...ENCRYPTED }],
  ['a view without its table', ['warning at G', /view of sales.orders\. No grant/],
    { ...READER, View: VIEW, G: grant(table('sales', 'recent'), ['SELECT']) }],

  ['a registered location', 'clean', READER],
  ["a location's role that reads the files", 'clean', registeredAs(allow('s3:*'))],
  ['S3 rights of its own', 'clean', { ...UNREGISTERED, R: role('analyst', [QUERYING, allow('s3:*')]) }],
  ['a bucket from elsewhere, whose policy may allow it', 'clean', { ...UNREGISTERED, Bucket: undefined }],
  ['a role with no IAM at all, which another rule notes', 'clean', { ...UNREGISTERED, R: role('analyst') }],
  ['the use of the key', 'clean', { ...READER, ...ENCRYPTED, R: role('analyst', [QUERYING, allow('kms:Decrypt')]) }],
  ['a view with its table', 'clean', { ...READER, View: VIEW, H: grant(table('sales', 'recent'), ['SELECT']) }],
]);
