import * as iam from 'aws-cdk-lib/aws-iam';
import { DeployRoleAdministrator, LakeFormationSettings, LakePrincipal } from '../../src';
import { linked, newRole, newStack, PRODUCER, reportedIn } from '../support/apps';
import { awaitedBy, GRANT, propertiesOf, resourcesOf } from '../support/templates';

const SETTINGS = 'AWS::LakeFormation::DataLakeSettings';
const TO_IAM = [{ Principal: { DataLakePrincipalIdentifier: 'IAM_ALLOWED_PRINCIPALS' }, Permissions: ['ALL'] }];

test.each([
  [{ crossAccountVersion: 4 }, { Parameters: { CROSS_ACCOUNT_VERSION: '4' } }],
  [{ iamOnlyDefaults: true }, { CreateDatabaseDefaultPermissions: TO_IAM, CreateTableDefaultPermissions: TO_IAM }],
  [{ fullTableAccess: true }, { AllowFullTableExternalDataAccess: true }],
])('%j appends that and nothing else, and is retained', (props, expected) => {
  const { stack } = new LakeFormationSettings(newStack(), 'Settings', props);

  expect(Object.values(resourcesOf(stack)))
    .toEqual([{ Type: SETTINGS, Properties: { MutationType: 'APPEND', ...expected }, DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' }]);
});

test('settings are applied one at a time, after their administrators and before the grants', () => {
  const { stack, role, link } = linked();
  link.grants.read(role);
  new DeployRoleAdministrator(stack, 'Deploy');
  new LakeFormationSettings(stack, 'Settings', { administrators: [newRole(stack, 'Admin')], readOnlyAdministrators: [newRole(stack, 'Auditor')] });
  const resources = resourcesOf(stack);
  const [deploy, settings] = Object.keys(resourcesOf(stack, SETTINGS));

  expect(JSON.stringify(propertiesOf(stack, SETTINGS)[1])).toMatch(/"Admins":.*"Admin\w{8}".*"ReadOnlyAdmins":.*"Auditor\w{8}"/);
  expect(awaitedBy(resources, settings)).toContain(deploy);
  for (const id of Object.keys(resourcesOf(stack, GRANT))) expect(awaitedBy(resources, id)).toContain(settings);
  expect(reportedIn(stack)).toEqual([]);
});

test.each<[object, RegExp]>([
  [{}, /it sets nothing/],
  [{ crossAccountVersion: 6 }, /received 6. Pass a number from 1 to 5/],
  [{ crossAccountVersion: '3' }, /received '3'/],
  [{ administrators: [] }, /administrators is empty/],
  [{ administrators: [LakePrincipal.allIamPrincipals()] }, /a role or user of this account/],
  [{ readOnlyAdministrators: [new iam.ArnPrincipal(`arn:aws:iam::${PRODUCER}:role/a`)] }, /a role or user of this account/],
  [{ fullTableAccess: 'false' }, /must be a boolean/],
])('it refuses bad input %#', (props, message) => {
  expect(() => new LakeFormationSettings(newStack(), 'Settings', props)).toThrow(message);
});

test('nobody is both kinds of administrator', () => {
  const stack = newStack();
  const administrators = [newRole(stack, 'Admin', { roleName: 'admin' })];
  const readOnlyAdministrators = [newRole(stack), iam.Role.fromRoleName(stack, 'Again', 'admin')];

  expect(() => new LakeFormationSettings(stack, 'Settings', { administrators, readOnlyAdministrators }))
    .toThrow('received role admin in both lists');
});

test('adding administrators sets no boolean, which only one stack could', () => {
  const stack = newStack();
  new DeployRoleAdministrator(stack, 'Deploy');
  new LakeFormationSettings(stack, 'Settings', { administrators: [newRole(stack)] });

  expect(propertiesOf(stack, SETTINGS).map(Object.keys)).toEqual(Array(2).fill(['Admins', 'MutationType']));
});

test("external filtering allows the accounts that are listed, under EMR's session tag", () => {
  const stack = newStack();
  new LakeFormationSettings(stack, 'Settings', { externalFiltering: { accountIds: [stack.account] } });

  expect(propertiesOf(stack, 'AWS::LakeFormation::DataLakeSettings')).toEqual([{
    MutationType: 'APPEND',
    AllowExternalDataFiltering: true,
    AuthorizedSessionTagValueList: ['Amazon EMR'],
    ExternalDataFilteringAllowList: [{ DataLakePrincipalIdentifier: stack.account }],
  }]);
  expect(() => new LakeFormationSettings(stack, 'None', { externalFiltering: { accountIds: [] } })).toThrow(/accountIds is empty/);
});

test('iamOnlyDefaults: false is refused, since it would turn nothing off', () => {
  expect(() => new LakeFormationSettings(newStack(), 'Settings', { iamOnlyDefaults: false })).toThrow(/LakeEnforcedDefaults.*assumeEnforced/);
});
