import { CfnResource, Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { walkDependencies } from '../../../analysis/template';
import { remember } from '../../../catalog';
import { addressesNamedBy, enclosingStacks, standInWithin, topStackOf } from '../cdk';
import { registryTable } from '../registry';

const byTopStack = registryTable<NestedOrder>('nested-order');

/**
 * What waits for what among the templates of one stack. A nested stack is one resource of its parent, so two waits that
 * have nothing to do with each other can make a cycle there. Ask at synth.
 */
export class NestedOrder {
  public static around(construct: IConstruct): NestedOrder {
    const top = topStackOf(construct);
    return remember(byTopStack, top, () => new NestedOrder(top));
  }

  public readonly hasNestedStacks: boolean;
  private readonly awaited = new Map<CfnResource, Set<CfnResource>>();
  private readonly byAddress: Map<string, CfnResource>;

  private constructor(private readonly top: Stack) {
    const resources = resourcesUnder(top);
    this.hasNestedStacks = resources.some(({ stack }) => stack.nested);
    this.byAddress = new Map(resources.map((resource) => [resource.node.addr, resource]));
  }

  /** Notes that one resource will wait for another. Returns false, and notes nothing, if that would close a cycle. */
  public tryToAdd(waiter: CfnResource, prerequisite: CfnResource): boolean {
    const [later, earlier] = standIns(waiter, prerequisite);
    if (this.awaitedBy(later).has(earlier)) return true;
    if (walkDependencies([earlier], (each) => [...this.awaitedBy(each)]).order.includes(later)) return false;
    this.awaitedBy(later).add(earlier);
    return true;
  }

  /** What a resource, or anything in the nested stack that it stands for, waits for directly in its own template. */
  private awaitedBy(standIn: CfnResource): Set<CfnResource> {
    return remember(this.awaited, standIn, () => {
      const template = standIn.stack;
      const nested = standIn.node.scope?.node.scope?.node.children
        .find((each) => Stack.isStack(each) && each.nestedStackResource === standIn);
      const found = (nested ? resourcesUnder(nested) : [standIn]).flatMap((each) => this.prerequisitesOf(each))
        .filter(({ stack }) => enclosingStacks(stack).includes(template))
        .map((each) => standInWithin(template, each));
      return new Set([...found, ...listedBy(standIn)].filter((each) => each !== standIn));
    });
  }

  private prerequisitesOf(resource: CfnResource): CfnResource[] {
    const { scopes } = resource.node;
    const inherited = scopes.slice(scopes.indexOf(this.top) + 1).flatMap(({ node }) => node.dependencies);
    const named = [...addressesNamedBy(resource)].flatMap((address) => this.byAddress.get(address) ?? []);
    return [...inherited.flatMap(resourcesUnder), ...named];
  }
}

/** What stands for each of two resources of one stack in the nearest template that holds both. */
export function standIns(one: CfnResource, other: CfnResource): CfnResource[] {
  const around = enclosingStacks(other.stack);
  const template = enclosingStacks(one.stack).find((stack) => around.includes(stack)) ?? Stack.of(one);
  return [one, other].map((each) => standInWithin(template, each));
}

function resourcesUnder(construct: IConstruct): CfnResource[] {
  return construct.node.findAll().filter(CfnResource.isCfnResource);
}

function listedBy(resource: CfnResource): CfnResource[] {
  return resource.obtainDependencies().filter(CfnResource.isCfnResource);
}
