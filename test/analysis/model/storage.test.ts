import { idOf } from '../../../src/analysis/model';
import { readLake } from '../../../src/analysis/readers';
import { location, ordersTable, resource, source, UNKNOWN } from '../../support/cloudformation';
import { allow, arnOf, bucket, deny, ROOT } from '../../support/iam';

const sub = (text: string) => ({ 'Fn::Sub': [text, { Any: UNKNOWN }] });
const LOCATIONS = {
  Unnamed: resource('S3::Bucket', {}),
  Whole: location('arn:aws:s3:::lake'),
  Sales: location('arn:aws:s3:::lake/sales/'),
  Made: location(arnOf('Unnamed')),
  Team: location(sub('arn:aws:s3:::teams/team-${Any}')),
};

test.each([
  ['s3://lake/sales/orders/', 'Sales same, Whole same'],
  ['s3a://lake/sales', 'Sales same, Whole same'],
  ['s3://lake/sales-old/', 'Whole same'],
  ['s3://lake-two/sales/', ''],
  ['jdbc:mysql://lake/sales', ''],
  [sub('s3://${Unnamed}/x'), 'Made same'],
  [sub('s3://lake/${Any}/x'), 'Sales unknown, Whole same'],
  [sub('s3://lake/hr/${Any}'), 'Whole same'],
  [sub('s3://teams/team-${Any}/x'), 'Team same'],
  ['s3://teams/team-a/x', 'Team unknown'],
  ['s3://teams/other/x', ''],
  [UNKNOWN, 'Sales unknown, Team unknown, Whole unknown, Made unknown'],
])('a table at %j lies in: %s', (Location, expected) => {
  const lake = readLake([source({ ...LOCATIONS, Orders: ordersTable({ StorageDescriptor: { Location } }) })]);
  const [{ address = '' }] = lake.declared.filter((each) => each.type === 'table');

  expect(lake.storage.locationsHolding(address).map((each) => `${idOf(each.location)} ${each.match}`).join(', ')).toBe(expected);
});

test("a bucket's policy holds its own statements, without those about calls in the clear", () => {
  const policy = (Bucket: unknown, ...Statement: object[]) => resource('S3::BucketPolicy', { Bucket, PolicyDocument: { Statement } });
  const inTheClear = deny('s3:*', { Principal: '*', Condition: { Bool: { 'aws:SecureTransport': false } } });
  const { storage } = readLake([source({
    Bucket: bucket(),
    Own: policy({ Ref: 'Bucket' }, inTheClear, allow('s3:GetObject', { Principal: ROOT })),
    Other: policy('other', allow('s3:*', { Principal: '*' })),
  })]);

  expect(storage.policyOf('lake')).toMatchObject([{ effect: 'Allow', identities: [ROOT.AWS], isConditional: false }]);
  expect(storage.policyOf('other')).toMatchObject([{ identities: ['*'], isConditional: false }]);
  expect(storage.policyOf('elsewhere')).toMatchObject([{ unread: { kind: 'resource' } }]);
});
