import {
  allTables, association, columns, database, grant, location, ordersTable, OWN, resource, roleArn, settings,
} from '../../../support/cloudformation';
import { App, compared, findingLines, retained, rightLine, stack } from '../../../support/diffs';
import { arnOf, byTier, onColumn, OPEN, ORDERS, READ, role, SALES, withColumns } from '../lake';

type Case = [string, App, App, string[]];
const expectFindings = (_: string, before: App, after: App, expected: string[]) => expect(findingLines(before, after)).toEqual(expected);

const BUCKET = 'arn:aws:s3:::lake';
const Location = location(BUCKET);

describe('tags', () => {
  const Email = association(columns('sales', 'orders', ['email']), ['pii']);
  const ByTag = byTier(['open']);

  test.each<Case>([
    ['off a column of a table that is made elsewhere', { Email }, {}, ['warning tag-removed at Email']],
    ['off a column whose readers are granted elsewhere', { ...OPEN, ByTag: undefined, Email }, { ...OPEN, ByTag: undefined }, ['warning tag-removed at Email']],
    ['off a column whose new readers are listed', { ...OPEN, Email }, OPEN, []],
    ['off a table that goes', { ...ORDERS, Email: onColumn('email', 'pii') }, SALES, ['info tag-changed at Email']],
    ['onto a database', {}, { Open: association(database('sales'), ['open']) }, ['info tag-changed at Open']],
  ])('%s', expectFindings);

  test('a tag that comes off where inheritance is unknown is a gain that cannot be told', () => {
    expect(compared({ Email, ByTag }, { ByTag }).gained.map(rightLine)).toEqual(['cannot tell: SELECT (only email) on sales.orders']);
  });
});

describe('locations, data and settings', () => {
  const hybrid = location(BUCKET, { HybridAccessEnabled: true });
  const at = (address: string) => ({ Orders: ordersTable({ StorageDescriptor: { Location: address } }) });
  const view = (ViewOriginalText: string) => ({ Orders: ordersTable({ TableType: 'VIRTUAL_VIEW', ViewOriginalText }) });
  const version = (CROSS_ACCOUNT_VERSION: string) => ({ S: settings({ MutationType: 'APPEND', Parameters: { CROSS_ACCOUNT_VERSION } }) });
  const flag = (isOn: boolean) => ({ S: settings({ MutationType: 'APPEND', AllowExternalDataFiltering: isOn }) });

  test.each<Case>([
    ['hybrid mode goes off', { Location: hybrid }, { Location }, ['warning location-changed at Location']],
    ['hybrid mode goes on', { Location }, { Location: hybrid }, ['warning location-changed at Location']],
    ['hybrid mode is spelled out as off', { Location }, { Location: location(BUCKET, { HybridAccessEnabled: false }) }, []],
    ['a location is registered', {}, { Location }, ['info location-changed at Location']],
    ['a location is deregistered', { Location }, {}, ['warning location-changed at Location']],
    ['a location is let go', { Location: retained(Location) }, {}, ['info location-changed at Location']],
    ['a location gets a role', { Location }, { Location: location(BUCKET, { UseServiceLinkedRole: false, RoleArn: roleArn('lake') }) }, ['info location-changed at Location']],
    ['a table points elsewhere', at('s3://lake/a/'), at('s3://lake/b/'), ['info data-changed at Orders']],
    ['a table gets a trailing slash', at('s3://lake/a'), at('s3://lake/a/'), []],
    ['a table gets a description', { Orders: ordersTable() }, { Orders: ordersTable({ Description: 'x' }) }, []],
    ['a view selects more', view('SELECT id'), view('SELECT *'), ['info data-changed at Orders']],
    ['a table that is read gets a column', { ...ORDERS, READ }, { ...SALES, Orders: withColumns('id', 'email', 'ssn'), READ }, ['info data-changed at Orders']],
    ['a table that nobody reads gets a column', ORDERS, { ...SALES, Orders: withColumns('id', 'email', 'ssn') }, []],
    ['version 4', version('3'), version('4'), ['info settings-changed at S']],
    ['version 5', version('4'), version('5'), ['warning no-way-back at S']],
    ['back from version 5', version('5'), version('4'), ['warning no-way-back at S']],
    ['a boolean', flag(false), flag(true), ['info settings-changed at S']],
    ['settings that replace all others are deleted', { S: settings({ MutationType: 'REPLACE' }) }, {}, ['warning settings-changed at S']],
  ])('%s', expectFindings);
});

describe('IAM', () => {
  const allow = (Action: string | string[], Resource: unknown = '*', more = {}) => ({ Effect: 'Allow', Action, Resource, ...more });
  const policy = (PolicyName: string, ...Statement: object[]) => resource('IAM::Policy', { PolicyName, Roles: ['analyst'], PolicyDocument: { Statement } });
  const [GLUE, DATA] = [allow(['glue:GetTable', 'glue:GetPartitions']), allow('lakeformation:GetDataAccess')];
  const reader = (properties = {}, ...more: object[]) => ({ Role: role({ RoleName: 'analyst', ...properties }), READ, Location, P: policy('p', GLUE, DATA, ...more) });
  const trusting = (AWS: string) => ({ AssumeRolePolicyDocument: { Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { AWS } }] } });
  const managed = (name: string) => ({ ManagedPolicyArns: [`arn:aws:iam::aws:policy/${name}`] });

  test.each<Case>([
    ['a reader loses its policy', reader(), { ...reader(), P: undefined }, ['warning iam-lost at READ']],
    ['a reader loses GetDataAccess', reader(), { ...reader(), P: policy('p', GLUE) }, ['warning iam-lost at READ']],
    ['a reader is denied', reader(), reader({}, { ...DATA, Effect: 'Deny' }), ['warning iam-lost at READ', 'info iam-changed at P']],
    ['a statement gets a condition', reader(), { ...reader(), P: policy('p', GLUE, { ...DATA, Condition: { Bool: { a: 'b' } } }) },
      ['warning iam-lost at READ']],
    ['its statements are split over other policies', reader(), { ...reader(), P: policy('p', DATA, allow('glue:GetTable')), Q: policy('q', allow('glue:GetPartitions')) },
      ['warning access-gap at READ']],
    ['it may send to a queue', reader(), reader({}, allow('sqs:SendMessage')), []],
    ['it may start a Glue job', reader(), reader({}, allow('glue:StartJobRun')), []],
    ['it may read another bucket', reader(), reader({}, allow('s3:GetObject', 'arn:aws:s3:::logs/*')), []],
    ["it may read the lake's bucket", reader(), reader({}, allow('s3:Get*', `${BUCKET}/*`)), []],
    ['it may write there', reader(), reader({}, allow('s3:PutObject', `${BUCKET}/*`)), ['info iam-changed at P']],
    ['it may grant', reader(), reader({}, allow('lakeformation:GrantPermissions')), ['info iam-changed at P']],
    ['someone else can become it', reader(trusting(OWN)), reader(trusting('777788889999')),
      ['info path-opened at READ', 'warning path-broken at READ', 'info iam-changed at Role']],
    ['it gets a boundary', reader(), reader({ PermissionsBoundary: `arn:aws:iam::${OWN}:policy/b` }),
      ['warning iam-lost at READ', 'info iam-changed at Role']],
    ["it gets AWS's policy for Lambda", reader(), reader(managed('service-role/AWSLambdaBasicExecutionRole')), []],
    ['another role becomes an administrator of the account', { R: role() }, { R: role(managed('AdministratorAccess')) }, ['info iam-changed at R']],
    ['someone else can become a role with no grant', { R: role(trusting(OWN)) }, { R: role(trusting('777788889999')) }, []],
    ['a new reader comes with its IAM', { Location }, reader(trusting(OWN)), []],
    ['a reader leaves with its IAM', { ...reader(), READ: { ...READ, DependsOn: 'Role' } }, { Location }, []],
  ])('%s', expectFindings);
});

describe('what is not modelled', () => {
  const bucketPolicy = (Bucket: string) => resource('S3::BucketPolicy', { Bucket, PolicyDocument: { Statement: [{ Effect: 'Allow', Action: 's3:PutObject', Principal: '*' }] } });
  const bucket = (properties = {}) => ({ Location, B: resource('S3::Bucket', { BucketName: 'lake', ...properties }) });
  const custom = (Action: string, Value: string) => ({
    Role: role({ Policies: [{ PolicyDocument: { Statement: [{ Effect: 'Allow', Action, Resource: '*' }] } }] }),
    Handler: resource('Lambda::Function', { Role: arnOf('Role') }),
    C: { Type: 'Custom::Thing', Properties: { ServiceToken: arnOf('Handler'), Value } },
  });
  const naming = (Value: string) => ({ ...custom('sqs:SendMessage', Value), G: grant(allTables({ 'Fn::GetAtt': ['C', 'Name'] }), ['SELECT']) });
  const lookingUp = (Default: string, resources: object = { G: grant(allTables({ Ref: 'Db' }), ['SELECT']) }) =>
    stack(resources, { sections: { Parameters: { Db: { Type: 'AWS::SSM::Parameter::Value<String>', Default } } } });
  const nested = (TemplateURL: string) => ({ N: resource('CloudFormation::Stack', { TemplateURL }) });

  test.each<Case>([
    ['a RAM share', {}, { Share: resource('RAM::ResourceShare', { Name: 'x' }) }, ['info not-modelled at Share']],
    ['a type of Lake Formation that is newer than this', {}, { New: resource('LakeFormation::OptIn', {}) }, ['warning not-modelled at New']],
    ["a policy on the lake's bucket", { Location }, { Location, P: bucketPolicy('lake') }, ['info not-modelled at P']],
    ['a policy on another bucket', { Location }, { Location, P: bucketPolicy('logs') }, []],
    ["the encryption of the lake's bucket", bucket(), bucket({ BucketEncryption: {} }), ['info not-modelled at B']],
    ["the tags of the lake's bucket", bucket(), bucket({ Tags: [] }), []],
    ['a custom resource that can grant', custom('lakeformation:GrantPermissions', 'a'), custom('lakeformation:GrantPermissions', 'b'), ['warning not-modelled at C']],
    ['a custom resource that cannot', custom('sqs:SendMessage', 'a'), custom('sqs:SendMessage', 'b'), []],
    ['a custom resource that names what is granted on', naming('a'), naming('b'), ['warning not-modelled at G']],
    ['a parameter that looks up another name', lookingUp('/a'), lookingUp('/b'), ['warning not-modelled at G']],
    ['such a parameter that no grant uses', lookingUp('/a', { READ }), lookingUp('/b', { READ }), []],
    ['a nested stack that is not among the inputs', nested('https://example.com/a'), nested('https://example.com/b'), ['info not-modelled at N']],
    ['a template that a macro rewrites', stack({ Q: resource('SQS::Queue', {}) }, { sections: { Transform: 'Mine' } }),
      stack({ Q: resource('SQS::Queue', { DelaySeconds: 1 }) }, { sections: { Transform: 'Mine' } }), ['info not-modelled at Q']],
  ])('%s', expectFindings);
});
