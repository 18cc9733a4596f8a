// Each way in which someone may read, as `cannotRead` and guardrails must see it, beside a sound app that is like it.
import { CfnCondition, CfnParameter, CfnStack, CustomResource, Fn, Lazy, Stack, Token } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { CfnDataCellsFilter, CfnDataLakeSettings } from 'aws-cdk-lib/aws-lakeformation';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { AwsCustomResource, AwsCustomResourcePolicy, AwsSdkCall, PhysicalResourceId, Provider } from 'aws-cdk-lib/custom-resources';
import { LakeDatabase, LakeEnforcement, LakeGuardrail, LakePrincipal, LakeRegisteredLocation, LakeResource, LakeShare, LakeTagExpression } from '../../../src';
import { CONSUMER, EU, grant, newApp, newRole, newStack, PRODUCER, reportedIn, sales, US } from '../../support/apps';
import { OwnLake, ownLake, PASSES, verdictOf } from '../../support/own-lake';

const [OPEN, PII] = ['open', 'pii'].map((value) => LakeTagExpression.tables({ tier: [value] }));
const elsewhere = LakeDatabase.named('marts');

function condition(stack: Stack) {
  return new CfnCondition(stack, 'On', { expression: Fn.conditionEquals(new CfnParameter(stack, 'Switch').valueAsString, 'on') });
}

function sdkCall({ stack }: OwnLake, call: Partial<AwsSdkCall>, resourceType?: string) {
  const onUpdate = { service: 'LakeFormation', action: 'grantPermissions', physicalResourceId: PhysicalResourceId.of('id'), ...call };
  const policy = AwsCustomResourcePolicy.fromSdkCalls({ resources: ['*'] });
  return new AwsCustomResource(stack, 'Call', { installLatestAwsSdk: false, onUpdate, policy, resourceType });
}

function selecting(role: iam.IRole, Name: string) {
  return { Principal: { DataLakePrincipalIdentifier: role.roleArn }, Resource: { Table: { DatabaseName: 'hr', Name } }, Permissions: ['SELECT'] };
}

function customResource({ stack }: OwnLake, action: string) {
  const initialPolicy = [new iam.PolicyStatement({ actions: [action], resources: ['*'] })];
  const code = { runtime: lambda.Runtime.NODEJS_22_X, handler: 'index.handler', code: lambda.Code.fromInline('//') };
  const onEventHandler = new lambda.Function(stack, 'Handler', { ...code, initialPolicy });
  new CustomResource(stack, 'Custom', { serviceToken: new Provider(stack, 'Provider', { onEventHandler }).serviceToken });
}

function viewOf({ table, stack, role }: OwnLake, base: string) {
  const subObjects = [`arn:aws:glue:${EU}:${CONSUMER}:table/hr/${base}`];
  grant(stack, role, table('report', { tableType: 'VIRTUAL_VIEW', viewDefinition: { isProtected: true, subObjects } }), 'SELECT');
}

/** A case may return what to ask about, in place of the column `email`. */
test.each<[string, RegExp, (lake: OwnLake) => unknown]>([
  ['INSERT', /It can: .*INSERT and DELETE also read/, ({ stack, role, people }) => grant(stack, role, people, 'INSERT')],
  ['DELETE on all tables', /It can/, ({ stack, role, hr }) => grant(stack, role, hr.allTables(), 'DELETE')],
  ['ALTER and DROP', PASSES, ({ stack, role, people }) => grant(stack, role, people, 'ALTER', 'DROP')],

  ['a grant by a tag that the app attaches nowhere', /do not settle its tags/, ({ stack, role }) => grant(stack, role, OPEN, 'SELECT')],
  ['the same, where it attaches the tag to another table', PASSES, ({ stack, role, table, tier }) => {
    tier().attach(table('teams'), 'open');
    grant(stack, role, OPEN, 'SELECT');
  }],
  ['the same, where it lets someone else attach it too', /do not settle its tags/, ({ stack, role, table, tier }) => {
    const tag = tier();
    tag.attach(table('teams'), 'open');
    grant(stack, newRole(stack, 'Steward'), tag.resourceFor(['open']), 'ASSOCIATE');
    grant(stack, role, OPEN, 'SELECT');
  }],
  ['a table from elsewhere, asked about by tag', /whether it carries those tags/, ({ stack, role, people, tier }) => {
    tier().attach(people, 'pii');
    grant(stack, role, elsewhere.table('scores'), 'SELECT');
    return PII;
  }],
  ['a grant by another key, asked about by tag', /whether it carries those tags/, ({ stack, role }) => {
    grant(stack, newRole(stack, 'Etl'), PII, 'SELECT');
    grant(stack, role, LakeTagExpression.tables({ zone: ['eu'] }), 'SELECT');
    return PII;
  }],
  ['a grant by another value, which nothing can carry too', PASSES, ({ stack, role }) => {
    grant(stack, newRole(stack, 'Etl'), PII, 'SELECT');
    grant(stack, role, OPEN, 'SELECT');
    return PII;
  }],
  ['an untagged table of its own, asked about by tag', PASSES, ({ stack, role, people, table, tier }) => {
    tier().attach(people, 'pii');
    grant(stack, role, table('teams'), 'SELECT');
    return PII;
  }],

  ['a hybrid location', /has not opted in/, ({ stack, bucket }) => new LakeRegisteredLocation(stack, 'L', { bucket, hybridAccess: true })],
  ['a hybrid location in another bucket', PASSES, ({ stack }) =>
    new LakeRegisteredLocation(stack, 'L', { bucket: new s3.Bucket(stack, 'Other'), hybridAccess: true })],

  ['the bucket', /read the files in S3/, ({ bucket, role }) => bucket.grantRead(role)],
  ['some of the files', /read the files in S3/, ({ bucket, role }) => bucket.grantRead(role, 'people/2024/*')],
  ['all of S3', /read the files in S3/, ({ role }) => role.addManagedPolicy(iam.ManagedPolicy.fromAwsManagedPolicyName('AmazonS3ReadOnlyAccess'))],
  ["the bucket's policy", /read the files in S3/, ({ bucket, role }) =>
    bucket.addToResourcePolicy(new iam.PolicyStatement({ principals: [role], actions: ['s3:GetObject'], resources: [bucket.arnForObjects('*')] }))],
  ['other files', PASSES, ({ bucket, role }) => bucket.grantRead(role, 'results/*')],
  ['only writing files', PASSES, ({ bucket, role }) => bucket.grantPut(role)],

  ['an SDK call', /CloudFormation does not track/, (lake) => sdkCall(lake, { parameters: selecting(lake.role, 'people') })],
  ['a batch, in the spelling of SDK v3', /CloudFormation does not track/, (lake) => sdkCall(lake, {
    service: '@aws-sdk/client-lakeformation', action: 'BatchGrantPermissionsCommand', parameters: { Entries: [selecting(lake.role, 'people')] },
  }, 'Custom::Grants')],
  ['an SDK call with a list that is not settled', /whose effect cannot be told/, (lake) =>
    sdkCall(lake, { parameters: { ...selecting(lake.role, 'teams'), Permissions: new CfnParameter(lake.stack, 'P', { type: 'CommaDelimitedList' }).valueAsList } })],
  ['an SDK call that retags it', /do not settle its tags/, (lake) => {
    lake.tier().attach(lake.people, 'pii');
    grant(lake.stack, lake.role, OPEN, 'SELECT');
    const { Resource } = selecting(lake.role, 'people');
    sdkCall(lake, { action: 'addLFTagsToResource', parameters: { Resource, LFTags: [{ TagKey: 'tier', TagValues: ['open'] }] } });
  }],
  ['an SDK call for another table', PASSES, (lake) => sdkCall(lake, { parameters: selecting(lake.role, 'teams') })],
  ['an SDK call in another Region', PASSES, (lake) => sdkCall(lake, { parameters: selecting(lake.role, 'people'), region: US })],
  ['an SDK call to another service', PASSES, (lake) => sdkCall(lake, { service: 'SSM', action: 'putParameter' })],
  ['a function that may grant', /runs code that can make grants/, (lake) => customResource(lake, 'lakeformation:Grant*')],
  ['a function that may not', PASSES, (lake) => customResource(lake, 'lakeformation:GetDataAccess')],
  ['a template from elsewhere', /not among the inputs/, ({ stack }) => new CfnStack(stack, 'More', { templateUrl: 'https://example.com/t.json' })],
  ['a macro', /lets a macro add/, ({ stack }) => stack.addTransform('Grants')],

  ['a Data Catalog view of it', /Data Catalog view/, (lake) => viewOf(lake, 'people')],
  ['a Data Catalog view of another table', PASSES, (lake) => viewOf(lake, 'teams')],

  ['a filter whose second form shows it', /depends on a condition/, ({ stack, role, people }) => {
    const columnNames = Token.asList(Fn.conditionIf(condition(stack).logicalId, ['id'], ['email']));
    const names = { tableCatalogId: CONSUMER, databaseName: 'hr', tableName: 'people', name: 'some' };
    const filter = new CfnDataCellsFilter(stack, 'Filter', { ...names, columnNames, rowFilter: { allRowsWildcard: {} } });
    filter.node.addDependency(stack.node.findChild('people'));
    grant(stack, role, people.dataFilter('some'), 'SELECT');
  }],
  ['a default whose second form is IAM', /IAM_ALLOWED_PRINCIPALS/, ({ stack, database }) => {
    const toIam = [{ Principal: { DataLakePrincipalIdentifier: 'IAM_ALLOWED_PRINCIPALS' }, Permissions: ['ALL'] }];
    database.addPropertyOverride('DatabaseInput.CreateTableDefaultPermissions', Fn.conditionIf(condition(stack).logicalId, [], toIam));
  }],
  ["an account's default that may not be deployed", /IAM_ALLOWED_PRINCIPALS/, ({ stack, database }) => {
    database.addPropertyDeletionOverride('DatabaseInput.CreateTableDefaultPermissions');
    new CfnDataLakeSettings(stack, 'Settings', { mutationType: 'REPLACE', createTableDefaultPermissions: [] }).cfnOptions.condition = condition(stack);
  }],
  ['other columns, asked about by a Lazy list', PASSES, ({ stack, role, people }) => {
    grant(stack, role, people.columns(['id']), 'SELECT');
    return people.columns(Lazy.list({ produce: () => ['email'] }));
  }],
])('cannotRead, given %s', (_, expected, add) => {
  const lake = ownLake();
  const asked = add(lake);

  expect(verdictOf('cannotRead', lake.stack, lake.role, asked instanceof LakeResource ? asked : lake.people.columns(['email']))).toMatch(expected);
});

const ORGANIZATION = LakePrincipal.organization(PRODUCER, 'o-abcde12345');
const ACCOUNT = LakePrincipal.account(CONSUMER);
const THEIR_ROLE = new iam.ArnPrincipal(`arn:aws:iam::${CONSUMER}:role/theirs`);
const STRANGER = LakePrincipal.account('777788889999');

test.each<[string, iam.IGrantable, iam.IGrantable, RegExp]>([
  ['an organization, of an account', ORGANIZATION, ACCOUNT, /Cannot tell/],
  ['an organization, of a role elsewhere', ORGANIZATION, THEIR_ROLE, /Cannot tell/],
  ['an account, of an organization', ACCOUNT, ORGANIZATION, /Cannot tell/],
  ['everyone in an account, of the account', LakePrincipal.allIamPrincipals(CONSUMER), ACCOUNT, /It can/],
  ['a role, of its account', THEIR_ROLE, ACCOUNT, /It can/],
  ['a role, of everyone in its account', THEIR_ROLE, LakePrincipal.allIamPrincipals(CONSUMER), /Cannot tell/],
  ['an account whose grants are not in the app, of its role', ACCOUNT, THEIR_ROLE, /Cannot tell/],
  ['an account, of another', ACCOUNT, STRANGER, PASSES],
  ['a role, of another account', THEIR_ROLE, STRANGER, PASSES],
  ["an organization, of the owner's role", ORGANIZATION, new iam.ArnPrincipal(`arn:aws:iam::${PRODUCER}:role/own`), PASSES],
])('cannotRead, given a share with %s', (_, recipient, asked, expected) => {
  const stack = newStack(newApp(), 'Producer', EU, PRODUCER);
  new LakeShare(stack, 'Share', { recipient }).read(sales);
  LakeEnforcement.assumeEnforced(stack);

  expect(verdictOf('cannotRead', stack, asked, sales.table('orders'))).toMatch(expected);
});

test("a share reaches only the roles that the app passes it on to, where it holds that account's grants", () => {
  const producer = newStack(newApp(), 'Producer', EU, PRODUCER);
  new LakeShare(producer, 'Share', { recipient: ACCOUNT }).read(sales);
  const consumer = newStack(producer.node.root);
  grant(consumer, newRole(consumer), sales.allTables(), 'SELECT');

  expect(verdictOf('cannotRead', consumer, newRole(consumer, 'Intern'), sales)).toMatch(PASSES);
});

test('a guardrail reports each of those where it is, and not the role of the location', () => {
  const lake = ownLake();
  new LakeGuardrail(lake.stack, 'Pii', { resource: lake.people, allowedReaders: [] });
  new LakeRegisteredLocation(lake.stack, 'Location', { bucket: lake.bucket });
  lake.bucket.grantRead(lake.role);
  sdkCall(lake, { parameters: selecting(newRole(lake.stack, 'Intern'), 'people') });

  expect(reportedIn(lake.stack).filter((line) => line.includes('guardrail')))
    .toEqual(['error guardrail-undecided at Eu/Call/Resource/Default', 'error guardrail-undecided at Eu/Analyst/DefaultPolicy/Resource']);
});
