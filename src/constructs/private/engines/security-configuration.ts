import { Stack, Tokenization } from 'aws-cdk-lib';
import type * as glue from 'aws-cdk-lib/aws-glue';
import { usingKeys } from './keys';
import { resourceNamed } from './named-resource';
import { display } from '../../../catalog';
import { EngineNeeds } from '../calls/engine';
import { Symbols, topStackOf } from '../cdk';

const KEY_ACTIONS = ['kms:Decrypt', 'kms:DescribeKey', 'kms:Encrypt', 'kms:GenerateDataKey'];

interface Keyed {
  readonly kmsKeyArn?: string;
}

interface Encryption {
  readonly cloudWatchEncryption?: Keyed;
  readonly jobBookmarksEncryption?: Keyed;
  readonly s3Encryptions?: readonly Keyed[];
}

/**
 * What a job or crawler needs in order to run under a security configuration.
 *
 * @param home the stack in which `name` is written
 * @param logGroups the ARN of the log groups that it writes to
 * @param later a stack that waits for the policy, which therefore cannot refer to a key in it
 * @see https://docs.aws.amazon.com/glue/latest/dg/set-up-encryption.html
 * @see https://docs.aws.amazon.com/glue/latest/dg/encryption-security-configuration.html
 */
export function runningUnder(
  stack: Stack, home: Stack, name: string | undefined, logGroups: string, later?: Stack,
): Required<Pick<EngineNeeds, 'iam' | 'notGiven'>> {
  if (name === undefined) return { iam: [], notGiven: [] };
  // This action works only on `*`.
  const reading = { actions: ['glue:GetSecurityConfiguration'], arns: ['*'] };
  const encryptingLogs = { actions: ['logs:AssociateKmsKey'], arns: [logGroups] };
  const type = 'AWS::Glue::SecurityConfiguration';
  const created = resourceNamed<glue.CfnSecurityConfiguration>(home, type, name, (each) => each.name);
  const encryption = created?.encryptionConfiguration as Encryption | undefined;
  const { cloudWatchEncryption, jobBookmarksEncryption, s3Encryptions = [] } = encryption ?? {};
  const parts = [cloudWatchEncryption, jobBookmarksEncryption, s3Encryptions].flat();
  if (!created || [encryption, ...parts].some(Tokenization.isResolvable)) {
    const shown = display(Symbols.inApp(home).text(name));
    const problem = `The app does not show the keys of security configuration ${shown}. `
      + `Allow the role ${KEY_ACTIONS.join(', ')} on them`;
    return { iam: [reading, encryptingLogs], notGiven: [problem] };
  }
  const isUsable = (arn: string): boolean =>
    !arn.includes(':alias/') && Symbols.elementsIn(arn, stack).every((each) => topStackOf(each) !== later);
  const arns = parts.flatMap((part) => part?.kmsKeyArn ?? []).map((arn) => isUsable(arn) ? arn : undefined);
  const { iam, notGiven } = usingKeys(stack, KEY_ACTIONS, arns, created.node.path);
  return { iam: [reading, ...cloudWatchEncryption?.kmsKeyArn ? [encryptingLogs] : [], ...iam], notGiven };
}
