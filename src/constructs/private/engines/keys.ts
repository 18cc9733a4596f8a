import { Stack } from 'aws-cdk-lib';
import type * as kms from 'aws-cdk-lib/aws-kms';
import { EngineNeeds } from '../calls/engine';
import { inSameStage, isDeferred, Symbols } from '../cdk';

/** Whether a policy beside this stack can hold the ARN. What another Stage, account or Region generates cannot. */
export function canName(stack: Stack, arn: string): boolean {
  return Symbols.elementsIn(arn, stack)
    .every((each) => inSameStage(each, stack) && each.stack.environment === stack.environment);
}

/** The ARN of a key that a property gives by its ARN or its id. IAM allows no use of a key through an alias. */
export function arnOfKey(stack: Stack, key: string): string | undefined {
  if (/(^|:)alias\//.test(key)) return undefined;
  if (key.startsWith('arn:')) return key;
  if (!isDeferred(key)) return stack.formatArn({ service: 'kms', resource: 'key', resourceName: key });
  const [created, ...others] = Symbols.elementsIn(key, stack) as kms.CfnKey[];
  return created?.cfnResourceType === 'AWS::KMS::Key' && others.length === 0 ? created.attrArn : undefined;
}

/** @param arns undefined for a key whose ARN is not known */
export function usingKeys(
  stack: Stack, actions: readonly string[], arns: ReadonlyArray<string | undefined>, owner: string,
): Required<Pick<EngineNeeds, 'iam' | 'notGiven'>> {
  const known = arns.filter((arn): arn is string => arn !== undefined && canName(stack, arn));
  return {
    iam: known.length > 0 ? [{ actions, arns: [...new Set(known)] }] : [],
    notGiven: known.length === arns.length ? [] : [`${stack.node.path} cannot refer to a key of ${owner}. `
      + `Give the key there by a literal ARN, or allow the role ${actions.join(', ')} on it`],
  };
}
