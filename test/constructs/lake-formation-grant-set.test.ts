import { CfnResource, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import {
  LakeCatalog, LakeDatabase, LakeFormationGrantSet, LakeLocation, LakePermission, LakePrincipal, LakeResource, LakeTag, LakeTagExpression,
} from '../../src';
import { CONSUMER, grant, linked, newApp, newRole, newStack, PRODUCER, sales, tableLinked, warningsIn } from '../support/apps';
import { GRANT, grantsOf, policiesOf, propertiesOf, resourcesOf } from '../support/templates';

const local = LakeDatabase.named('raw');
const CatalogId = CONSUMER;
const ON_DATABASE = 'ALL ALTER CREATE_TABLE DESCRIBE DROP';
const ON_TABLE = 'ALL ALTER DELETE DESCRIBE DROP INSERT SELECT';
const Expression = [{ TagKey: 'area', TagValues: ['eu'] }, { TagKey: 'tier', TagValues: ['gold', 'silver'] }];
const expression = { Tier: ['Silver', 'gold'], area: ['eu'] };

describe.each<[string, LakeResource, string, object]>([
  ['the catalog', LakeCatalog.local(), 'CREATE_DATABASE CREATE_LF_TAG DESCRIBE', { Catalog: {} }],
  ['a database', local, ON_DATABASE, { Database: { CatalogId, Name: 'raw' } }],
  ['a table', local.table('t'), ON_TABLE, { Table: { CatalogId, DatabaseName: 'raw', Name: 't' } }],
  ['all tables', local.allTables(), ON_TABLE, { Table: { CatalogId, DatabaseName: 'raw', TableWildcard: {} } }],
  ['columns', local.table('t').columns(['b', 'a']), 'SELECT', { TableWithColumns: { CatalogId, DatabaseName: 'raw', Name: 't', ColumnNames: ['a', 'b'] } }],
  [
    'all but some columns',
    local.table('t').excludeColumns(['a']),
    'SELECT',
    { TableWithColumns: { CatalogId, DatabaseName: 'raw', Name: 't', ColumnWildcard: { ExcludedColumnNames: ['a'] } } },
  ],
  [
    'a data filter',
    local.table('t').dataFilter('f'),
    'DESCRIBE DROP SELECT',
    { DataCellsFilter: { TableCatalogId: CatalogId, DatabaseName: 'raw', TableName: 't', Name: 'f' } },
  ],
  ['a location', LakeLocation.fromArn('arn:aws:s3:::lake/Raw/'), 'DATA_LOCATION_ACCESS', { DataLocation: { CatalogId, ResourceArn: 'arn:aws:s3:::lake/Raw' } }],
  [
    'tag values',
    LakeTag.named('Tier', ['Gold']),
    'ASSOCIATE DESCRIBE GRANT_WITH_LF_TAG_EXPRESSION',
    { LFTag: { CatalogId, TagKey: 'tier', TagValues: ['gold'] } },
  ],
  [
    'a whole tag',
    LakeTag.named('tier', ['*']),
    'ALTER ASSOCIATE DESCRIBE DROP GRANT_WITH_LF_TAG_EXPRESSION',
    { LFTag: { CatalogId, TagKey: 'tier', TagValues: ['*'] } },
  ],
  ['tagged databases', LakeTagExpression.databases(expression), ON_DATABASE, { LFTagPolicy: { CatalogId, ResourceType: 'DATABASE', Expression } }],
  ['tagged tables', LakeTagExpression.tables(expression), ON_TABLE, { LFTagPolicy: { CatalogId, ResourceType: 'TABLE', Expression } }],
])('on %s', (_, resource, accepted, Resource) => {
  test('exactly the permissions that fit are accepted, merged into one grant with no IAM', () => {
    const stack = newStack();
    const role = newRole(stack);
    for (const permission of Object.values(LakePermission)) {
      const add = () => grant(stack, role, resource, permission);
      if (accepted.split(' ').includes(permission)) add();
      else expect(add).toThrow(new RegExp(`Eu/Set: ${permission} cannot be granted on .*\\. Use `));
    }

    expect(propertiesOf(stack, GRANT)).toEqual([
      { Principal: expect.anything(), Resource, Permissions: accepted.split(' '), PermissionsWithGrantOption: [] },
    ]);
    expect(policiesOf(stack)).toEqual([]);
  });
});

test('a link takes only DESCRIBE and DROP', () => {
  const [database, table] = [linked(), tableLinked()];

  expect(() => grant(database.stack, database.role, database.link.linkResource, 'ALL')).toThrow(/takes only DESCRIBE and DROP.*link\.target/);
  expect(() => grant(table.stack, table.role, table.link.linkResource, 'DESCRIBE', 'SELECT')).toThrow(/only DESCRIBE and DROP.*'SELECT'/);
  expect(() => grant(table.stack, table.role, table.link.linkResource.dataFilter('f'), 'DESCRIBE')).toThrow('is on a link');
});

test('a producer shares with an account, with the grant option', () => {
  const stack = newStack(newApp(), 'Producer', undefined, PRODUCER);
  const permissions = [LakePermission.SELECT, LakePermission.DESCRIBE];
  new LakeFormationGrantSet(stack, 'Share', {
    grants: [{ grantee: LakePrincipal.account(CONSUMER), resource: sales.allTables(), permissions, grantablePermissions: [LakePermission.SELECT] }],
  });

  expect(grantsOf(stack)).toEqual([`${CONSUMER}: DESCRIBE,SELECT on ${PRODUCER}:sales.* grantable SELECT`]);
});

test.each<[string, object, RegExp]>([
  ['no permissions', { permissions: [] }, /permissions is empty, received \[\]/],
  ['an unknown permission', { permissions: ['READ'] }, /READ cannot be granted on table 'raw.t'.*SELECT/],
  ['SELECT on a database', { resource: local }, /For its tables, grant on database\.allTables\(\)/],
  ['a grant option for what is not granted', { grantablePermissions: ['INSERT'] }, /INSERT is grantable but not granted.*Add it to permissions/],
  ['a misspelled option', { permissionsWithGrantOption: ['SELECT'] }, /'permissionsWithGrantOption' is not an option here.*grantablePermissions/],
  ['a name for a resource', { resource: 'raw' }, /resource must be a resource of this library, received 'raw'/],
  ['passing a share on to another account', { resource: sales.table('t'), grantee: LakePrincipal.account('777788889999') }, /can be passed on only to named/],
  ['passing a share on to IAM', { resource: sales.table('t'), grantee: LakePrincipal.iamAllowedPrincipals() }, /can be passed on only to named/],
  ['DROP on a database for another account', { resource: local, permissions: ['DROP'], grantee: LakePrincipal.account(PRODUCER) }, /DROP on a database cannot go/],
  ['a role of another partition', { grantee: new iam.ArnPrincipal(`arn:aws-cn:iam::${CONSUMER}:role/a`) }, /another partition.*'arn:aws:'/],
])('it refuses %s', (_, change, message) => {
  const stack = newStack();
  const set = new LakeFormationGrantSet(stack, 'Set');

  expect(() => set.add({ grantee: newRole(stack), resource: local.table('t'), permissions: [LakePermission.SELECT], ...change })).toThrow(message);
  expect(grantsOf(stack)).toEqual([]);
});

test('a deployed grant is adopted by its logical ID', () => {
  const { stack, role, link } = linked();
  link.grants.read(role);
  const set = new LakeFormationGrantSet(stack, 'Adopt');
  const see = { grantee: role, resource: link.linkResource, permissions: [LakePermission.DESCRIBE] };
  set.add({ ...see, logicalId: 'See' });

  expect(() => set.add({ ...see, logicalId: 'Other' })).toThrow("cannot be both 'Other' and 'See'");
  expect(Object.keys(resourcesOf(stack, GRANT))).toEqual(['See', expect.stringMatching(/^LakeGrant/)]);
});

test('node.addDependency works on a set in both directions, though its grants are not its children', () => {
  const stack = newStack();
  const [before, after] = ['Before', 'After'].map((id) => new CfnResource(stack, id, { type: 'AWS::SNS::Topic' }));
  const set = new LakeFormationGrantSet(stack, 'Set');
  set.node.addDependency(before);
  after.node.addDependency(set);
  set.add({ grantee: LakePrincipal.allIamPrincipals(), resource: local, permissions: [LakePermission.DESCRIBE], logicalId: 'Grant' });

  expect([resourcesOf(stack).Grant.DependsOn, resourcesOf(stack).After.DependsOn]).toEqual([['Before'], ['Grant']]);
});

test('a stack with no env is warned where setting it could change a logical ID', () => {
  const stack = new Stack(newApp(), 'Any');
  grant(stack, iam.Role.fromRoleName(stack, 'ByName', 'by-name'), local, 'DESCRIBE');
  grant(stack, iam.Role.fromRoleArn(stack, 'ByArn', `arn:aws:iam::${CONSUMER}:role/by-arn`), local, 'DESCRIBE');

  expect(warningsIn(stack)).toEqual([expect.stringMatching(/Any has no env, and role by-arn .* revokes it.*LakeFormation::unpinned-account/)]);
});

test('a grant with a logical ID keeps its lists in the order given, whatever was asked before it', () => {
  const stack = newStack();
  const grantee = newRole(stack);
  const { ALTER, DESCRIBE, INSERT, SELECT } = LakePermission;
  new LakeFormationGrantSet(stack, 'Adopted', {
    grants: [
      { grantee, resource: sales.table('a').columns(['id', 'total']), permissions: [SELECT] },
      { grantee, resource: sales.table('a').columns(['Total', 'id']), permissions: [SELECT], logicalId: 'Columns' },
      { grantee, resource: sales.table('b'), permissions: [INSERT, ALTER] },
      { grantee, resource: sales.table('b'), permissions: [SELECT, DESCRIBE], grantablePermissions: [SELECT, DESCRIBE], logicalId: 'Table' },
      { grantee, resource: LakeTagExpression.tables({ tier: ['silver', 'gold'], area: ['eu'] }), permissions: [SELECT], logicalId: 'Tags' },
    ],
  });

  const { Columns, Table, Tags } = resourcesOf(stack);
  expect(Columns.Properties.Resource.TableWithColumns.ColumnNames).toEqual(['total', 'id']);
  expect(Table.Properties).toMatchObject({ Permissions: [SELECT, DESCRIBE, ALTER, INSERT], PermissionsWithGrantOption: [SELECT, DESCRIBE] });
  expect(Tags.Properties.Resource.LFTagPolicy.Expression).toEqual([{ TagKey: 'tier', TagValues: ['silver', 'gold'] }, { TagKey: 'area', TagValues: ['eu'] }]);
});
