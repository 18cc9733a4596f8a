import {
  directShareGrantOption, excludedColumns, grantOptionNotGranted, permissionMismatch, reshare, unshareablePermission,
} from '../../../src/analysis/rules/validity';
import {
  allTables, columns, database, dataFilter, excluding, grant, legacyGrant, ordersTable, ORGANIZATION, OWN, PRODUCER,
  roleArn, source, table, tagged, testCases, UNKNOWN,
} from '../../support/cloudformation';

describe('permission-mismatch', () => {
  const View = ordersTable({ TableType: 'VIRTUAL_VIEW' });
  const values = (value: unknown) => ({ LFTag: { CatalogId: OWN, TagKey: 'tier', TagValues: [value] } });

  testCases(permissionMismatch, [
    ['SELECT on a database', ['error at G', /table wildcard/], { G: grant(database('a'), ['SELECT']) }],
    ['INSERT with columns', 'error at G', { G: grant(excluding('email'), ['SELECT', 'INSERT']) }],
    ['INSERT with a column wildcard that excludes nothing', 'clean', { G: grant(excluding(), ['SELECT', 'INSERT']) }],
    ['INSERT on a data filter', 'error at G', { G: grant(dataFilter('a', 'b', 'c'), ['INSERT']) }],
    ['SELECT on tagged databases', 'error at G', { G: grant(tagged('DATABASE'), ['SELECT']) }],
    ['CREATE_TABLE on the catalog', 'error at G', { G: grant({ Catalog: {} }, ['CREATE_TABLE']) }],
    ['what a named catalog takes', 'clean', {
      A: grant({ Catalog: { Id: `${OWN}:s3tablescatalog/lake` } }, ['ALL', 'ALTER', 'CREATE_DATABASE', 'DESCRIBE', 'DROP']),
      B: grant({ Catalog: { Id: UNKNOWN } }, ['DESCRIBE']),
    }],
    ['the same on the default catalog', 'warning at B', {
      A: grant({ Catalog: { Id: OWN } }, ['DESCRIBE']),
      B: grant({ Catalog: {} }, ['ALL']),
    }],
    ['SELECT on a named catalog', 'error at G', { G: grant({ Catalog: { Id: `${OWN}:redshift` } }, ['SELECT']) }],
    ['ALL on a location, in a legacy grant', 'error at G', { G: legacyGrant({ DataLocationResource: { S3Resource: 'arn:aws:s3:::a' } }, ['ALL']) }],
    ['ALTER on one value of a tag', 'error at G', { G: grant(values('gold'), ['ALTER']) }],
    ['INSERT on a view', ['error at G', /on a view/], { View, G: grant(table('sales', 'orders'), ['INSERT']) }],
    ['ALTER on a view', 'warning at G', { View, G: grant(table('sales', 'orders'), ['ALTER']) }],
    ['ALTER on a whole tag, or on values that may be all', 'clean', { A: grant(values('*'), ['ALTER']), B: grant(values(UNKNOWN), ['ALTER']) }],
    ['INSERT on a table', 'clean', { Table: ordersTable(), G: grant(table('sales', 'orders'), ['INSERT']) }],
  ]);
});

describe('grant-option-not-granted', () => {
  const granting = (permissions: unknown[]) => grant(table('a', 'b'), permissions, roleArn('a'), ['SELECT']);

  testCases(grantOptionNotGranted, [
    ['an option for what is not granted', 'error at G', { G: granting(['DESCRIBE']) }],
    ['an option beside ALL', 'warning at G', { G: granting(['ALL']) }],
    ['a subset', 'clean', { G: granting(['SELECT', 'INSERT']) }],
    ['an unknown permission', 'clean', { G: granting([UNKNOWN]) }],
  ]);
});

describe('excluded-columns', () => {
  testCases(excludedColumns, [
    ['with the grant option', 'error at G', { G: grant(excluding('email'), ['SELECT'], roleArn('a'), ['SELECT']) }],
    ['to an organization', 'error at G', { G: grant(excluding('email'), ['SELECT'], ORGANIZATION) }],
    ['to a role', 'clean', { G: grant(excluding('email'), ['SELECT']) }],
    ['included columns, or none excluded, shared', 'clean', {
      A: grant(columns('a', 'b', ['id']), ['SELECT'], PRODUCER, ['SELECT']),
      B: grant(excluding(), ['SELECT'], PRODUCER, ['SELECT']),
    }],
  ]);
});

describe('direct-share-grant-option', () => {
  const G = grant(allTables('a'), ['SELECT'], roleArn('a', PRODUCER), ['SELECT']);

  testCases(directShareGrantOption, [
    ["another account's role", 'error at G', { G }],
    ['a role of this account', 'clean', { G: grant(allTables('a'), ['SELECT'], roleArn('a'), ['SELECT']) }],
    ['a stack whose account is unknown', 'clean', source({ G }, { account: undefined })],
  ]);
});

describe('unshareable-permission', () => {
  testCases(unshareablePermission, [
    ['ALL to an account', 'error at G', { G: grant(database('a'), ['ALL'], PRODUCER) }],
    ['DROP to an organization', 'error at G', { G: grant(database('a'), ['DROP'], ORGANIZATION) }],
    ["DROP to another account's role", 'warning at G', { G: grant(database('a'), ['DROP'], roleArn('a', PRODUCER)) }],
    ['DROP on tables, or to a local role', 'clean', { A: grant(allTables('a'), ['DROP'], PRODUCER), B: grant(database('a'), ['DROP']) }],
  ]);
});

describe('reshare', () => {
  const to = (principal: string) => grant(allTables('sales', PRODUCER), ['SELECT'], principal);

  testCases(reshare, [
    ['to an organization', 'error at G', { G: to(ORGANIZATION) }],
    ["to a third account's role", 'error at G', { G: to(roleArn('a', '777788889999')) }],
    ['to IAM', 'error at G', { G: to('IAM_ALLOWED_PRINCIPALS') }],
    ["in another account's nested catalog", 'error at G', { G: grant(database('a', `${PRODUCER}:s3tablescatalog/b`), ['DESCRIBE'], ORGANIZATION) }],
    ['to a local role', 'clean', { G: to(roleArn('a')) }],
    ['from a stack that may be the owner', 'clean', source({ G: to('777788889999') }, { account: undefined })],
  ]);
});
