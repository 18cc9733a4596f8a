import { CfnResource, Stack } from 'aws-cdk-lib';
import { isDeferred, Symbols } from '../cdk';

/** The resource of the stack's account and Region that a name stands for, be it a reference or the name itself. */
export function resourceNamed<T extends CfnResource>(
  stack: Stack, type: string, name: string, nameOf: (resource: T) => string | undefined,
): T | undefined {
  const symbols = Symbols.inApp(stack);
  const wanted = symbols.text(name);
  const isNamed = (resource: T): boolean =>
    [nameOf(resource), resource.ref].some((each) => each !== undefined && symbols.text(each) === wanted);
  const candidates = isDeferred(name) ? Symbols.elementsIn(name, stack) : [];
  const among = (constructs: readonly unknown[]): T | undefined => constructs
    .filter((each): each is T => CfnResource.isCfnResource(each) && each.cfnResourceType === type)
    .find((each) => (candidates.includes(each) || each.stack.environment === stack.environment) && isNamed(each));
  return among(candidates) ?? among(stack.node.root.node.findAll());
}
