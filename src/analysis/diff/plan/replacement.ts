import { TYPES } from '../../template';

interface Replacement {
  /** The paths of the properties that CloudFormation cannot update. */
  readonly by: readonly string[];
  /** Whether the type's schema declares that the old resource is deleted before the new one is created. */
  readonly deletesFirst?: boolean;
}

/**
 * What makes CloudFormation replace each type. A test checks this against the CDK's service specification, which also
 * lists a database's `DatabaseInput.Name` and a bucket's `ObjectLockEnabled`. Their registry schemas do not.
 */
export const REPLACEMENTS: ReadonlyMap<string, Replacement> = new Map([
  [TYPES.database, { by: ['CatalogId', 'DatabaseName'] }],
  [TYPES.table, { by: ['CatalogId', 'DatabaseName', 'Name', 'TableInput.Name'] }],
  [TYPES.catalogEncryption, { by: ['CatalogId'] }],
  [TYPES.grant, {
    by: ['Catalog', 'Permissions', 'PermissionsWithGrantOption', 'Principal', 'Resource'],
    deletesFirst: true,
  }],
  [TYPES.legacyGrant, { by: ['DataLakePrincipal', 'Resource'] }],
  [TYPES.tag, { by: ['CatalogId', 'TagKey'], deletesFirst: true }],
  [TYPES.tagAssociation, { by: ['LFTags', 'Resource'], deletesFirst: true }],
  [TYPES.dataFilter, {
    by: ['ColumnNames', 'ColumnWildcard', 'DatabaseName', 'Name', 'RowFilter', 'TableCatalogId', 'TableName'],
    deletesFirst: true,
  }],
  [TYPES.location, { by: ['ResourceArn'] }],
  [TYPES.role, { by: ['Path', 'RoleName'] }],
  [TYPES.user, { by: ['UserName'] }],
  [TYPES.group, { by: ['GroupName'] }],
  [TYPES.userPolicy, { by: ['PolicyName', 'UserName'] }],
  [TYPES.groupPolicy, { by: ['GroupName', 'PolicyName'] }],
  [TYPES.rolePolicy, { by: ['PolicyName', 'RoleName'] }],
  [TYPES.managedPolicy, { by: ['Description', 'ManagedPolicyName', 'Path'] }],
  [TYPES.bucket, { by: ['BucketName', 'BucketNamePrefix', 'BucketNamespace'] }],
  [TYPES.tableBucket, { by: ['TableBucketName'] }],
  [TYPES.tableBucketPolicy, { by: ['TableBucketARN'] }],
  [TYPES.namespace, { by: ['Namespace', 'TableBucketARN'] }],
  [TYPES.s3Table, {
    by: ['IcebergMetadata', 'OpenTableFormat', 'StorageClassConfiguration', 'TableBucketARN', 'WithoutMetadata'],
  }],
  [TYPES.s3TablePolicy, { by: ['TableARN'] }],
  [TYPES.bucketPolicy, { by: ['Bucket'] }],
  [TYPES.keyAlias, { by: ['AliasName'] }],
]);
