// Each way in which a query can fail although it is granted, beside a sound app that is like it.
import { Stack } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { CfnResource } from 'aws-cdk-lib/aws-lakeformation';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { LakeRegisteredLocation, SharedDatabaseLink } from '../../../src';
import { acknowledge, CONSUMER, grant, linked, newRole, newStack, sales } from '../../support/apps';
import { OwnLake, ownLake, PASSES, verdictOf } from '../../support/own-lake';

const READING = ['glue:Get*', 'lakeformation:GetDataAccess'];
const statement = (actions: string[], more: iam.PolicyStatementProps = {}) => new iam.PolicyStatement({ actions, resources: ['*'], ...more });
const deny = (action: string, more: iam.PolicyStatementProps = {}) => statement([action], { effect: iam.Effect.DENY, ...more });
const policy = (stack: Stack, ...statements: iam.PolicyStatement[]) => new iam.ManagedPolicy(stack, 'Policy', { statements });
const ofAws = iam.ManagedPolicy.fromAwsManagedPolicyName;

describe('canRead, with IAM from the link', () => {
  const bounded = (boundary: (stack: Stack) => iam.IManagedPolicy) => (stack: Stack) => newRole(stack, 'R', { permissionsBoundary: boundary(stack) });
  const denied = (denial: iam.PolicyStatement) => (stack: Stack) => newRole(stack, 'R', { managedPolicies: [policy(stack, denial)] });

  test.each<[string, RegExp, (stack: Stack) => iam.IGrantable]>([
    ['a boundary that leaves it out', /boundary does not allow/, bounded((stack) => policy(stack, statement(['glue:*'])))],
    ['a boundary that denies it', /boundary does not allow/, bounded((stack) => policy(stack, statement(['*']), deny('glue:GetTable')))],
    ['a boundary from elsewhere', /boundary, which may not/, bounded((stack) => iam.ManagedPolicy.fromManagedPolicyName(stack, 'P', 'corp'))],
    ['a boundary that allows it', PASSES, bounded((stack) => policy(stack, statement(READING)))],
    ["a user's boundary", /boundary does not allow/, (stack) => new iam.User(stack, 'U', { permissionsBoundary: policy(stack, statement(['logs:*'])) })],
    ['a Deny under a condition', /may deny/, denied(deny('glue:*', { conditions: { Bool: { 'aws:ViaAWSService': 'false' } } }))],
    ['a Deny of one of the tables', /may deny/, denied(deny('glue:GetTable', { resources: ['arn:aws:glue:*:*:table/sales/secret'] }))],
    ['a Deny of the database', /may deny glue:GetDatabase/, denied(deny('glue:GetDatabase'))],
    ['a Deny of another database', PASSES, denied(deny('glue:*', { resources: ['arn:aws:glue:*:*:table/hr/*'] }))],
    ["a Deny of its group's", /denies lakeformation:GetDataAccess/, (stack) =>
      new iam.User(stack, 'U', { groups: [new iam.Group(stack, 'G', { managedPolicies: [policy(stack, deny('lakeformation:*'))] })] })],
    ['a Deny on an imported role', /denies/, (stack) => {
      const role = iam.Role.fromRoleName(stack, 'R', 'theirs');
      role.addToPrincipalPolicy(deny('glue:GetTable'));
      return role;
    }],
  ])('%s', (_, expected, granteeIn) => {
    const { stack, link } = linked();
    const grantee = granteeIn(stack);
    link.grants.read(grantee);
    acknowledge(stack, 'reader-iam');

    expect(verdictOf('canRead', stack, grantee, sales)).toMatch(expected);
  });
});

test.each<[string, RegExp, (stack: Stack) => iam.IGrantable]>([
  ['a user with no policy', /do not allow all/, (stack) => new iam.User(stack, 'U')],
  ['a user with a policy', PASSES, (stack) => new iam.User(stack, 'U', { managedPolicies: [policy(stack, statement(READING))] })],
  ['a user whose group has one', PASSES, (stack) => {
    const group = new iam.Group(stack, 'G');
    group.addToPolicy(statement(READING));
    return new iam.User(stack, 'U', { groups: [group] });
  }],
  ['a role with a policy that is not known', /do not hold all/, (stack) => newRole(stack, 'R', { managedPolicies: [ofAws('NotYetPublished')] })],
  ["a role with Athena's policy", PASSES, (stack) => newRole(stack, 'R', { managedPolicies: [ofAws('AmazonAthenaFullAccess')] })],
  ['a role that someone else looks after', PASSES, () => new iam.ArnPrincipal(`arn:aws:iam::${CONSUMER}:role/theirs`)],
])('canRead, with no IAM from the link: %s', (_, expected, granteeIn) => {
  const { stack, link } = linked();
  const grantee = granteeIn(stack);
  link.grants.read(grantee, { attachIam: false });

  expect(verdictOf('canRead', stack, grantee, sales)).toMatch(expected);
});

function granted(lake = ownLake()) {
  new SharedDatabaseLink(lake.stack, 'Link', { target: lake.hr, linkName: 'link' }).grants.read(lake.role, { tables: ['people'] });
  return lake;
}

const register = ({ stack, bucket }: OwnLake, more: object = {}) => new LakeRegisteredLocation(stack, 'Location', { bucket, ...more });

function encrypt(lake: OwnLake, catalogEncryptionMode = 'SSE-KMS') {
  register(lake);
  const key = new kms.Key(lake.stack, 'CatalogKey');
  const dataCatalogEncryptionSettings = { encryptionAtRest: { catalogEncryptionMode, sseAwsKmsKeyId: key.keyId } };
  new glue.CfnDataCatalogEncryptionSettings(lake.stack, 'Encryption', { catalogId: CONSUMER, dataCatalogEncryptionSettings });
  return key;
}

test.each<[string, RegExp, (lake: OwnLake) => unknown]>([
  ['a bucket that is neither registered nor readable', /in no registered location/, () => {}],
  ['a location on another prefix', /in no registered location/, (lake) => register(lake, { prefix: 'teams' })],
  ['a registered bucket', PASSES, register],
  ['a readable bucket', PASSES, ({ bucket, role }) => bucket.grantRead(role)],
  ['only some readable files', /in no registered location/, ({ bucket, role }) => bucket.grantRead(role, 'people/2024/*')],
  ['a location whose role cannot read', /location cannot read the files/, ({ stack, bucket }) => {
    const { roleArn } = newRole(stack, 'Access', { assumedBy: new iam.ServicePrincipal('lakeformation.amazonaws.com') });
    new CfnResource(stack, 'Location', { resourceArn: bucket.bucketArn, useServiceLinkedRole: false, roleArn });
  }],
  ['a hybrid location, with a table that IAM may hold', /have opted in/, (lake) => {
    register(lake, { hybridAccess: true });
    lake.database.addPropertyDeletionOverride('DatabaseInput.CreateTableDefaultPermissions');
  }],
  ['a hybrid location, with a table that IAM does not hold', PASSES, (lake) => register(lake, { hybridAccess: true })],
  ['an encrypted catalog', /cannot use the key/, encrypt],
  ['an encrypted catalog and its key', PASSES, (lake) => encrypt(lake).grantDecrypt(lake.role)],
  ['a catalog that Glue decrypts', PASSES, (lake) => encrypt(lake, 'SSE-KMS-WITH-SERVICE-ROLE')],
])('canRead, given %s', (_, expected, add) => {
  const lake = granted();
  add(lake);

  expect(verdictOf('canRead', lake.stack, lake.role, lake.people)).toMatch(expected);
});

test.each([[true, PASSES], [false, /cannot use that key/]])('reading files takes their key: %s', (hasKey, expected) => {
  const { stack, role, people, bucket } = granted(ownLake(newStack(), () => ({ encryption: s3.BucketEncryption.KMS })));
  if (hasKey) bucket.grantRead(role);
  else role.addToPolicy(statement(['s3:*']));

  expect(verdictOf('canRead', stack, role, people)).toMatch(expected);
});

const athena = (originalSql: string) =>
  ({ viewOriginalText: `/* Presto View: ${Buffer.from(JSON.stringify({ originalSql, schema: 'hr' })).toString('base64')} */` });

test.each<[string, RegExp, glue.CfnTable.TableInputProperty]>([
  ['a table that is granted', PASSES, athena('SELECT id FROM people')],
  ['a table that is not', /view of hr.teams. No grant gives it SELECT/, athena('SELECT * FROM people JOIN hr.teams USING (id)')],
  ['the same in plain SQL', /view of hr.teams/, { viewOriginalText: 'SELECT id FROM teams' }],
  ['a table of which some columns are', /view of hr.scores, and may use columns/, athena('SELECT email FROM scores')],
  ['itself', /do not settle which tables/, athena('SELECT id FROM report')],
  ['nobody knows what', /do not settle which tables/, {}],
  ["its definer's tables", PASSES, { viewDefinition: { isProtected: true } }],
])('canRead of a view of %s', (_, expected, input) => {
  const lake = granted();
  const { stack, role, table } = lake;
  const view = table('report', { tableType: 'VIRTUAL_VIEW', ...input });
  register(lake);
  table('teams');
  role.addToPolicy(statement(READING));
  grant(stack, role, view, 'SELECT');
  grant(stack, role, table('scores').columns(['id']), 'SELECT');

  expect(verdictOf('canRead', stack, role, view)).toMatch(expected);
});
