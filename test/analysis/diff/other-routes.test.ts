import { hasGain, hasLoss } from '../../../src/analysis/diff';
import { allTables, columns, grant, location, ordersTable, OWN, resource, roleArn, table } from '../../support/cloudformation';
import { compared, rightLine } from '../../support/diffs';
import { allow, arnOf, bucket, deny, key, role } from '../../support/iam';
import { GOVERNED } from '../../support/workloads';

const QUERY = allow(['glue:Get*', 'lakeformation:GetDataAccess']);
const files = (path: string, more: object = {}) => allow('s3:GetObject', { Resource: `arn:aws:s3:::lake/${path}`, ...more });
const from = (date: string) => deny('glue:*', { Condition: { DateGreaterThan: { 'aws:CurrentTime': date } } });
const analyst = (...more: object[]) => ({ Analyst: role('analyst', [QUERY, ...more]) });
const intern = (...statements: object[]) => ({ Intern: role('intern', statements) });
const onBucket = (...Statement: object[]) => ({ Policy: resource('S3::BucketPolicy', { Bucket: 'lake', PolicyDocument: { Statement } }) });
const keeper = (...statements: object[]) => ({
  Keeper: role('keeper', statements),
  Location: location('arn:aws:s3:::lake', { UseServiceLinkedRole: false, RoleArn: arnOf('Keeper') }),
});
const workGroup = (more: object = {}) => ({
  Wg: resource('Athena::WorkGroup', { Name: 'wg', WorkGroupConfiguration: { ManagedQueryResultsConfiguration: { Enabled: true } }, ...more }),
});
const ATHENA = allow('athena:*');
const LAKE = { ...GOVERNED, Bucket: bucket(undefined, 'AES256'), ...analyst(), ...intern(), Read: grant(allTables('sales'), ['SELECT']) };
const IF = { Condition: { StringEquals: { 'aws:SourceVpce': 'vpce-1' } } };
const GROUP = { Group: resource('IAM::Group', { GroupName: 'g', Policies: [{ PolicyDocument: { Statement: [files('*')] } }] }) };
const user = (Groups: string[]) => ({ ...GROUP, User: resource('IAM::User', { UserName: 'ann', Groups }) });
const LIMITED = { Few: grant(columns('sales', 'orders', ['id']), ['SELECT'], roleArn('intern')), ...workGroup(), ...analyst(ATHENA) };
const ENCRYPTED = { Key: key(), Bucket: bucket(arnOf('Key')), ...keeper(allow(['s3:*', 'kms:Decrypt'])) };
const TRUSTING = { Analyst: role('analyst', [QUERY], { AssumeRolePolicyDocument: { Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { AWS: OWN } }] } }) };
const SEEN = { Seen: grant(allTables('sales'), ['DESCRIBE'], `${OWN}:IAMPrincipals`) };
const RAW = { Raw: ordersTable({ Name: 'raw', StorageDescriptor: { Location: 's3://lake/sales/' } }) };

function verdictOf(before: object, after: object) {
  const diff = compared({ ...LAKE, ...before }, { ...LAKE, ...after });
  return [hasGain(diff) && 'gain', hasLoss(diff) && 'loss'].filter(Boolean).join() || 'neither';
}

describe.each<[string, object, object]>([
  ['the files', {}, intern(files('*'))],
  ['the files, for one who is granted the table', {}, analyst(files('*'))],
  ['all of the files in place of a partition', intern(files('sales/orders/day=1/*')), intern(files('*'))],
  ['the files with no condition', intern(files('*', IF)), intern(files('*'))],
  ["the files by the bucket's policy", {}, onBucket({ ...files('*'), Principal: { AWS: '777788889999' } })],
  ['a group that reads the files', user([]), user(['g'])],
  ["another's query results", LIMITED, { ...LIMITED, ...intern(ATHENA) }],
  ['a second table over the files', RAW, { ...RAW, G: grant(table('sales', 'raw'), ['SELECT'], roleArn('intern')) }],
  ['a Deny that is lifted', analyst(deny('lakeformation:*')), {}],
  ['a Deny that starts later', analyst(from('2027-01-01T00:00:00Z')), analyst(from('2028-01-01T00:00:00Z'))],
  ["S3 for the location's role", keeper(), keeper(allow('s3:*'))],
  ["a key for the location's role", { Key: key(), Bucket: bucket(arnOf('Key')), ...keeper(allow('s3:*')) },
    { Key: key(), Bucket: bucket(arnOf('Key')), ...keeper(allow(['s3:*', 'kms:Decrypt'])) }],
  ["the files' key, for one who may fetch them", { ...ENCRYPTED, ...intern(files('*')) }, { ...ENCRYPTED, ...intern(files('*'), allow('kms:Decrypt')) }],
  ['a key that is enabled', { ...ENCRYPTED, Key: resource('KMS::Key', { Enabled: false }) }, ENCRYPTED],
  ['assuming a grantee', TRUSTING, { ...TRUSTING, ...intern(allow('sts:AssumeRole')) }],
  ['fetching results', { ...workGroup(), ...analyst(ATHENA, deny('athena:GetQueryResults')) }, { ...workGroup(), ...analyst(ATHENA) }],
  ["S3 for the location's role, beside a grant to everyone", { ...keeper(), ...SEEN }, { ...keeper(allow('s3:*')), ...SEEN }],
  ['a workgroup', workGroup(), { ...workGroup(), ...analyst(ATHENA) }],
  ['a workgroup that is enabled', { ...workGroup({ State: 'DISABLED' }), ...analyst(ATHENA) }, { ...workGroup(), ...analyst(ATHENA) }],
])('%s', (_, closed, open) => {
  test('is a gain', () => expect(verdictOf(closed, open)).toBe('gain'));
  test('is a loss the other way round', () => expect(verdictOf(open, closed)).toBe('loss'));
  test('is no change where it stays', () => expect(verdictOf(open, { ...open, Queue: resource('SQS::Queue', {}) })).toBe('neither'));
});

test.each<[string, object]>([
  ['another bucket', intern(allow('s3:GetObject', { Resource: 'arn:aws:s3:::logs/*' }))],
  ['a queue', analyst(allow('sqs:*'))],
  ['a Deny of calls without TLS', onBucket({ ...deny('s3:*'), Principal: '*', Condition: { Bool: { 'aws:SecureTransport': 'false' } } })],
])('%s cannot matter, and raises nothing', (_, after) => {
  const { gained, lost, findings } = compared(LAKE, { ...LAKE, ...after });

  expect([...gained, ...lost, ...findings]).toEqual([]);
});

test('a reader of the files is listed on each table, with no note beside it', () => {
  const lake = { ...LAKE, Items: ordersTable({ Name: 'items', StorageDescriptor: { Location: 's3://lake/items/' } }) };
  const { gained, findings } = compared(lake, { ...lake, ...intern(files('*')) });

  expect(gained.map(rightLine).sort()).toEqual(['items', 'orders'].map((name) => `cannot tell: the files in S3 on sales.${name} to role intern`));
  expect(findings).toEqual([]);
});
