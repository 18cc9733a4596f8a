import { CfnResource, Stack, Stage } from 'aws-cdk-lib';
import { Dependable, IConstruct, IDependable } from 'constructs';
import { walkDependencies } from '../../../analysis/template';

const CYCLE_FIX = 'Define the roles in a stack of their own that waits for neither, or keep the grant in another stack: '
  + 'grants.read(grantee, { scope: otherStack }). A tag\'s attach() takes a scope too.';

/** How to end a cycle between a grant's stack and that of something which the grant needs. */
export function cycleFixForGrant(holder: Stack, prerequisite: IConstruct): string {
  const stack = Stack.of(prerequisite);
  // A grant acts in the account and Region of its stack, so it cannot move to any other.
  if (stack.environment !== holder.environment) return CYCLE_FIX;
  return `Keep the grant in ${stack.node.path}, by passing that stack to the call that makes it: `
    + 'grants.read(grantee, { scope: otherStack }). Moving a grant that is deployed already revokes it.';
}

/** The stack that `cdk deploy` deploys in order to deploy this construct. */
export function topStackOf(construct: IConstruct): Stack {
  const stack = Stack.of(construct);
  return stack.nestedStackParent ? topStackOf(stack.nestedStackParent) : stack;
}

/** A stack and those that it is nested in, from the inside out. */
export function enclosingStacks(stack: Stack): Stack[] {
  return stack.nestedStackParent ? [stack, ...enclosingStacks(stack.nestedStackParent)] : [stack];
}

/** What stands for a resource in the template of an enclosing stack: the resource, or the nested stack around it. */
export function standInWithin(template: Stack, resource: CfnResource): CfnResource {
  const around = resource.stack.nestedStackResource;
  return resource.stack === template || !around ? resource : standInWithin(template, around);
}

/** The resources of the stack's own template. */
export function resourcesIn(stack: Stack): CfnResource[] {
  return stack.node.findAll().filter(CfnResource.isCfnResource).filter((resource) => resource.stack === stack);
}

/** The CDK allows no reference and no dependency from one Stage to another. */
export function inSameStage(a: IConstruct, b: IConstruct): boolean {
  return Stage.of(a) === Stage.of(b);
}

/** Whether one stack waits for another, directly or not. */
export function deploysAfter(stack: Stack, other: Stack): boolean {
  return walkDependencies([stack], (each) => each.dependencies).order.includes(other);
}

/**
 * Makes one construct's stack deploy after another's.
 *
 * @param reason completes "A waits for B, because ..."
 */
export function deployAfter(waiter: IConstruct, prerequisite: IConstruct, reason: string, fix = CYCLE_FIX): void {
  const [later, earlier] = [topStackOf(waiter), topStackOf(prerequisite)];
  if (later === earlier || !inSameStage(later, earlier) || later.dependencies.includes(earlier)) return;
  if (deploysAfter(earlier, later)) {
    throw new Error(`Stacks ${later.node.path} and ${earlier.node.path} would wait for each other: `
      + `${earlier.node.path} already deploys after ${later.node.path}, and now ${reason}. ${fix}`);
  }
  // A reference can still close a cycle at synth, and then the CDK's error quotes this text.
  later.addStackDependency(earlier, `${reason}. To break a cycle: ${fix}`);
}

/** Makes a dependency on `dependable` mean the constructs that `find` returns at synth. */
export function standFor(dependable: IDependable, find: () => IConstruct[]): IDependable {
  Dependable.implement(dependable, {
    get dependencyRoots(): IConstruct[] {
      return find();
    },
  });
  return dependable;
}

/**
 * The resources in a construct that can wait for a grant: each L2's main resource, but nothing of IAM
 * and nothing that the grant itself needs, since role -> grant -> role would be a cycle.
 */
export function waitersIn(construct: IConstruct, neededByGrant: ReadonlySet<IConstruct>): CfnResource[] {
  if (CfnResource.isCfnResource(construct)) {
    return construct.cfnResourceType.startsWith('AWS::IAM::') || neededByGrant.has(construct) ? [] : [construct];
  }
  const main = Stack.isStack(construct) ? undefined : construct.node.defaultChild;
  return (main ? [main] : construct.node.children).flatMap((child) => waitersIn(child, neededByGrant));
}
