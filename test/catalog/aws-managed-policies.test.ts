import table from '../../assets/managed-policies.json';
import { awsManagedPolicy, MANAGED_POLICY_ACTIONS, Match, opaque, PolicySet } from '../../src/catalog';

const arnOf = (name: string, partition = 'aws'): string => `arn:${partition}:iam::aws:policy/${name}`;
const FILE = 'arn:aws:s3:::lake/orders/part-0';
const TABLE = 'arn:aws:glue:us-east-1:111122223333:table/sales/orders';
const GLUE_ROLE = 'service-role/AWSGlueServiceRole';

function applies(policyArn: string, effect: 'Allow' | 'Deny', action: string, arn: string): Match {
  return new PolicySet(awsManagedPolicy(policyArn)!).matching(effect, { action, arn }).match;
}

test.each([
  ['ReadOnlyAccess', 's3:GetObject', FILE, 'same'],
  ['ReadOnlyAccess', 'glue:GetTable', TABLE, 'same'],
  ['ReadOnlyAccess', 's3:PutObject', FILE, 'different'],
  ['ReadOnlyAccess', 'lakeformation:GrantPermissions', '*', 'different'],
  [GLUE_ROLE, 'glue:DeleteTable', TABLE, 'same'],
  [GLUE_ROLE, 's3:GetObject', 'arn:aws:s3:::aws-glue-assets/job.py', 'same'],
  [GLUE_ROLE, 's3:GetObject', FILE, 'different'],
  [GLUE_ROLE, 'lakeformation:GetDataAccess', '*', 'different'],
  // It allows this only on objects with a certain tag.
  ['AmazonSageMakerFullAccess', 's3:GetObject', FILE, 'unknown'],
])('%s, asked to allow %s on %s: %s', (name, action, arn, match) => {
  expect(applies(arnOf(name), 'Allow', action, arn)).toBe(match);
});

test("PowerUserAccess's NotAction allows every action in the table", () => {
  expect(awsManagedPolicy(arnOf('PowerUserAccess'))).toEqual([{
    effect: 'Allow',
    actions: { patterns: MANAGED_POLICY_ACTIONS, isNegated: false },
    resources: { patterns: ['*'], isNegated: false },
    isConditional: false,
  }]);
});

test('AWSDenyAll denies every action, and allows none', () => {
  for (const action of MANAGED_POLICY_ACTIONS) {
    expect(applies(arnOf('AWSDenyAll'), 'Deny', action, FILE)).toBe('same');
    expect(applies(arnOf('AWSDenyAll'), 'Allow', action, FILE)).toBe('different');
  }
});

test('a NotResource applies to all but what it lists', () => {
  const boundary = arnOf('AmazonSecurityLakePermissionsBoundary');
  expect(applies(boundary, 'Deny', 's3:GetObject', FILE)).toBe('same');
  expect(applies(boundary, 'Deny', 's3:GetObject', 'arn:aws:s3:::aws-security-data-lake-1/part-0')).not.toBe('same');
});

test('a policy with nothing relevant is read, and allows nothing', () => {
  expect(awsManagedPolicy(arnOf('service-role/AWSLambdaBasicExecutionRole'))).toEqual([]);
});

test.each([
  arnOf('NoSuchPolicy'),
  arnOf('constructor'),
  arnOf('AWSGlueServiceRole'),
  arnOf('aws-service-role/LakeFormationDataAccessServiceRolePolicy'),
  arnOf(opaque('name', 'PolicyName')),
  'arn:aws:iam::111122223333:policy/ReadOnlyAccess',
])('%j is unread', (arn) => {
  expect(awsManagedPolicy(arn)).toBeUndefined();
});

test.each(['aws-cn', 'aws-us-gov', opaque('partition', 'AWS::Partition')])('reads the partition %j', (partition) => {
  const policy = arnOf(GLUE_ROLE, partition);
  expect(awsManagedPolicy(policy)).toBe(awsManagedPolicy(arnOf(GLUE_ROLE)));
  expect(applies(policy, 'Allow', 's3:GetObject', `arn:${partition}:s3:::aws-glue-assets/job.py`)).toBe('same');
  expect(applies(policy, 'Allow', 's3:GetObject', `arn:${partition}:s3:::lake/part-0`)).toBe('different');
});

test("the table carries its source's licence", () => {
  expect(table.license).toMatch(/^MIT License\s+Copyright/);
});
