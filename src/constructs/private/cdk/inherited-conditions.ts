import { CfnResource, Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { copyCondition } from './condition-copies';
import { ALWAYS, ensures, isAlways, When, whenAll } from './condition-logic';
import { existOnly, hasOwnCondition, logicalIdOfCondition, whenExists } from './conditions';
import { requestersOf, warn } from './metadata';
import { enclosingStacks, inSameStage, standInWithin } from './stacks';
import { listOf } from '../../../catalog';
import { namesCopiedFrom } from '../resources/copied-names';

interface Inherited {
  readonly when: When;
  /** The resource, or the nested stack around it, whose condition this stack cannot follow. */
  readonly outOfReach?: CfnResource;
}

/** When all of some resources exist, as far as a template can follow their conditions. Ask at synth. */
export function whenAllExist(stack: Stack, resources: readonly CfnResource[]): When {
  return whenAll(resources.map((resource) => inherit(stack, resource).when));
}

/** As `whenAllExist` in a follower's stack, with a warning for each condition that it should follow and cannot. */
export function whenNeedsExist(follower: CfnResource, asker: IConstruct, needs: readonly CfnResource[]): When {
  return whenAll(needs.map((need) => {
    const { when, outOfReach } = inherit(follower.stack, need);
    if (outOfReach && !hasOwnCondition(follower)) warnNotFollowed(asker, follower.stack, outOfReach);
    return when;
  }));
}

/** Gives a resource the conditions of what it names. */
export function followConditions(follower: CfnResource, asker: IConstruct, needs: () => CfnResource[]): void {
  existOnly(follower, () => whenNeedsExist(follower, asker, needs()));
}

/** Those of some resources that have a condition, which this library has passed on to the follower. */
export function followedBy(follower: CfnResource, resources: readonly CfnResource[]): CfnResource[] {
  const followed = resources.filter((resource) => !isAlways(inherit(follower.stack, resource).when));
  return followed.length === 0 || hasOwnCondition(follower) ? [] : followed;
}

function inherit(stack: Stack, resource: CfnResource): Inherited {
  let inherited: Inherited = { when: ALWAYS };
  for (let carrier: CfnResource | undefined = resource; carrier; carrier = carrier.stack.nestedStackResource) {
    const own = whenExists(carrier);
    if (isAlways(own) || isSureWithin(stack, carrier, own)) continue;
    const when = carrier.stack === stack ? own : mayCopy(stack, resource, carrier) ? copied(own, stack) : undefined;
    inherited = when ? { ...inherited, when: whenAll([inherited.when, when]) } : { ...inherited, outOfReach: carrier };
  }
  return inherited;
}

/**
 * Whether a stack should copy the condition of a resource in another stack.
 *
 * A role, bucket or database is often made under a condition because it may exist already. A sibling stack that names
 * it deploys either way, so it must not take that condition. A nested stack does take it, since it waits for what it
 * names in its parent. That helps only if it copies the name: a reference would fail whatever its conditions. This
 * library's own links and grants pass their conditions on within their Stage.
 */
function mayCopy(stack: Stack, resource: CfnResource, carrier: CfnResource): boolean {
  if (requestersOf(resource).length > 0) return inSameStage(resource, stack);
  return enclosingStacks(stack).includes(carrier.stack) && namesCopiedFrom(resource).length > 0;
}

/** Whether the stack is nested, and is deployed only under that condition itself. */
function isSureWithin(stack: Stack, carrier: CfnResource, when: When): boolean {
  if (stack === carrier.stack || !stack.nestedStackResource) return false;
  if (!enclosingStacks(stack).includes(carrier.stack)) return false;
  return ensures(whenExists(standInWithin(carrier.stack, stack.nestedStackResource)), when);
}

function copied(when: When, stack: Stack): When | undefined {
  const cases = when.map((conditions) => conditions.map((condition) => copyCondition(condition, stack)));
  return cases.flat().includes(undefined) ? undefined : cases as When;
}

function warnNotFollowed(asker: IConstruct, stack: Stack, carrier: CfnResource): void {
  const conditions = listOf([...new Set(whenExists(carrier).flat())].map(logicalIdOfCondition));
  warn(asker, 'condition-not-followed', `${carrier.node.path} exists only under the condition ${conditions} of `
    + `${carrier.stack.node.path}, and what is made for it in ${stack.node.path} cannot take it. Where it is `
    + `left out, that fails to deploy or stays granted. Set a condition of ${stack.node.path} on each such resource `
    + '(for a grant, on grant.cfnResourceFor(resource)), or acknowledge this if it exists either way.');
}
