import { App, CfnCondition, CfnParameter, Fn, Lazy, RemovalPolicy, Stack } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { expectNoLineLost } from './stored';
import * as lake from '../../src';
import { CONSUMER, grant, linked, newApp, newRole, newStack, PRODUCER } from '../support/apps';
import { synthesize } from '../support/templates';

test('the validation plugin keeps its name and its rule ids', () => {
  const { name, ruleIds = [] } = new lake.LakeFormationChecks();
  expectNoLineLost('ids/plugin.txt', ruleIds.map((id) => `${name}::${id}`));
});

// Users acknowledge these by id, and nothing public lists them, so each is provoked.
test.each<[string, (app: App) => void]>([
  ['iam-not-attached', (app) => {
    linked(newStack(app)).link.grants.read(new iam.ArnPrincipal(`arn:aws:iam::${CONSUMER}:role/analyst`));
  }],
  ['iam-policy-limit', (app) => {
    const { stack, link } = linked(newStack(app));
    const managedPolicies = [...'ABCDEFGHI'].map((name) => iam.ManagedPolicy.fromAwsManagedPolicyName(name));
    link.grants.read(new iam.User(stack, 'Loader', { managedPolicies }));
  }],
  ['mixed-removal-policies', (app) => {
    const { role, link } = linked(newStack(app));
    link.grants.read(role, { removalPolicy: RemovalPolicy.RETAIN });
    link.grants.write(role);
  }],
  ['full-table-access-off', (app) => {
    const { role, link } = linked(newStack(app));
    link.grants.write(role, { fullTableAccess: true });
  }],
  ['unpinned-account', (app) => {
    const stack = new Stack(app, 'Anywhere');
    const role = iam.Role.fromRoleArn(stack, 'Analyst', `arn:aws:iam::${CONSUMER}:role/analyst`);
    grant(stack, role, lake.LakeDatabase.named('marts'), 'DESCRIBE');
  }],
  ['ram-invitation', (app) => {
    const stack = newStack(app);
    const share = new lake.LakeShare(stack, 'Share', { recipient: lake.LakePrincipal.account(PRODUCER) });
    share.read(lake.LakeDatabase.named('marts'));
  }],
  ['nothing-excluded', (app) => {
    const { role, link } = linked(newStack(app));
    link.grants.read(role, { tables: ['orders'], excludeColumns: { orders: Lazy.list({ produce: () => [] }) } });
  }],
  ['renamed-resource', (app) => {
    const stack = newStack(app);
    const definition = new glue.CfnDatabase(stack, 'Marts', { catalogId: CONSUMER, databaseInput: { name: 'marts' } });
    lake.LakeDatabase.fromDatabase(definition).grants.read(newRole(stack));
    definition.addPropertyOverride('DatabaseInput.Name', new CfnParameter(stack, 'Name').valueAsString);
  }],
  ['condition-not-followed', (app) => {
    const role = newRole(newStack(app, 'Roles'), 'Analyst', { roleName: 'analyst' });
    const expression = Fn.conditionEquals(new CfnParameter(role.stack, 'WithRole').valueAsString, 'yes');
    (role.node.defaultChild as iam.CfnRole).cfnOptions.condition = new CfnCondition(role, 'If', { expression });
    grant(newStack(app), role, lake.LakeDatabase.named('marts'), 'DESCRIBE');
  }],
  ['location-role-unusable', (app) => {
    const stack = newStack(app);
    const encryptionKey = kms.Alias.fromAliasName(stack, 'Key', 'alias/lake');
    const bucket = s3.Bucket.fromBucketName(stack, 'Data', 'lake');
    new lake.LakeRegisteredLocation(stack, 'Location', { bucket, encryptionKey });
  }],
  ['enforcement-order', (app) => {
    const [stack, readers] = [newStack(app), newStack(app, 'Readers')];
    const database = lake.LakeDatabase.named('marts');
    readers.addStackDependency(stack);
    new lake.LakeEnforcement(stack, 'Enforce', { database });
    database.grants.read(newRole(readers));
  }],
])('the constructs still report %s', (id, build) => {
  const app = newApp();
  build(app);
  synthesize(app);

  const notes = app.node.findAll().flatMap(({ node }) => node.metadata)
    .filter(({ type }) => type === 'aws:cdk:warning' || type === 'aws:cdk:info');
  expect(notes.map(({ data }) => data)).toContainEqual(expect.stringContaining(`LakeFormation::${id}]`));
});
