import { describePrincipal, isLakeServiceLinkedRole, parsePrincipal, Principal, quote } from '../../../catalog';
import { mayCallAny, mayUseKey } from '../../access';
import { guidePage, Problem, Rule } from '../../findings';
import { Bucket, coexist, isAwsManagedKey, Lake, RegisteredLocation } from '../../model';
import { nameOf } from '../../wording';

const ACTIONS = 'kms:Decrypt and kms:DescribeKey, and for writers kms:Encrypt, kms:GenerateDataKey* and kms:ReEncrypt*';

export const locationKey: Rule = {
  name: 'location-key',
  finds: "A location in a bucket of the templates, whose role cannot decrypt with the bucket's KMS key. A warning; "
    + 'advice if the role cannot call `s3:GetObject` either, since its IAM is then likely attached elsewhere.',
  why: "The location registers, and every query on its data fails. The service-linked role needs a place in the key's "
    + 'own policy, and cannot use the `aws/s3` key.',
  fix: "Allow the role in the key's policy, or register the location with a role that may use the key.",
  page: guidePage('register-encrypted'),
  *check(lake: Lake): Generator<Problem> {
    for (const location of lake.locations) {
      if (location.roleArn === undefined) continue;
      const role = parsePrincipal(location.roleArn);
      // One condition often chooses both the key and the role's statement for it.
      const created = lake.roles.find(role) ?? location;
      const bucket = lake.storage.bucketsAt(location.object.locationArn ?? '')
        .filter((each) => coexist(each, location) && coexist(each, created) && coexist(created, location))
        .find((each) => cannotDecrypt(lake, role, each));
      if (bucket?.key !== undefined) yield problem(lake, location, role, bucket, bucket.key);
    }
  },
};

function cannotDecrypt(lake: Lake, role: Principal, { key }: Bucket): boolean {
  if (key === undefined || role.kind !== 'role') return false;
  return mayUseKey(lake, role, key, ['kms:Decrypt']) === 'no';
}

function problem(lake: Lake, at: RegisteredLocation, role: Principal, bucket: Bucket, keyArn: string): Problem {
  const [key] = lake.keys.find(keyArn);
  const keyName = key ? nameOf(key) : quote(keyArn);
  const isServiceLinked = isLakeServiceLinkedRole(role);
  const roleName = isServiceLinked ? 'the service-linked role' : describePrincipal(role);
  const isBare = !mayCallAny(lake, role, ['s3:GetObject', 'kms:Decrypt']);
  let fix = `Allow it ${ACTIONS}, in the key's policy. If that policy allows its account, its own policy will do.`;
  if (isServiceLinked) fix = `Allow ${quote(role.identifier)} ${ACTIONS}, in the key's policy.`;
  if (isAwsManagedKey(keyArn)) {
    fix = "Use a key of your own, or register the location in the bucket's account with a role of your own.";
  }
  return {
    severity: isBare ? 'info' : 'warning',
    at,
    related: key ?? bucket,
    message: `${nameOf(at)} reaches its data as ${roleName}, which cannot decrypt with ${keyName}, `
      + `the key of ${nameOf(bucket)}.`,
    fix,
  };
}
