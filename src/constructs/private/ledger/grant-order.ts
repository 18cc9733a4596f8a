import { CfnResource, Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { Definition, GrantLine } from './grant-line';
import { dependenciesOf, walkDependencies } from '../../../analysis/template';
import { groupBy } from '../../../catalog';
import { renderResource, resourcesIn, whenExists } from '../cdk';

export interface OrderedGrant extends CfnResource {
  resolveLogicalId(): string;
  /** Its definition, without its place in the line. */
  resolveDefinition(): Definition;
}

/** A grant's ID is known without resolving its token, which adds up over thousands of them. */
export function logicalIdOf(resource: CfnResource): string {
  return isGrant(resource) ? resource.resolveLogicalId() : resource.stack.resolve(resource.logicalId);
}

/** Tested by shape and not with `instanceof`, since another copy of this library may have made it. */
export function isGrant<T extends OrderedGrant>(construct: IConstruct): construct is T {
  return 'resolveDefinition' in construct;
}

/**
 * Lines a stack's grants up, because Lake Formation can fail grants that are made in parallel.
 *
 * The line follows the template's own dependencies, read from each resource as it will be written.
 * So it can close no cycle, whatever waits for a grant and however it says so.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/troubleshooting.html
 */
export class GrantOrder {
  /** The definitions not yet rendered. Each is used once, so rendering the template again works out the order again. */
  private unwritten = new Map<CfnResource, Definition>();

  constructor(private readonly stack: Stack) {}

  /** Drops what was rendered so far, since the stack may have changed. */
  public reset(): void {
    if (this.unwritten.size > 0) this.unwritten = new Map();
  }

  /** The grant's definition, in which it waits for the grant that is applied just before it. */
  public definitionOf(grant: OrderedGrant): Definition {
    if (!this.unwritten.has(grant)) this.unwritten = this.lineUp();
    // A grant that shares its logical ID with another is in no line, and the CDK reports the clash.
    const definition = this.unwritten.get(grant) ?? grant.resolveDefinition();
    this.unwritten.delete(grant);
    return definition;
  }

  private lineUp(): Map<CfnResource, Definition> {
    const grants = new Map<string, { grant: OrderedGrant; definition: Definition }>();
    const others = new Map<string, CfnResource>();
    for (const resource of resourcesIn(this.stack)) {
      if (isGrant(resource)) grants.set(logicalIdOf(resource), { grant: resource, definition: resource.resolveDefinition() });
      else others.set(logicalIdOf(resource), resource);
    }
    const definitionOf = (id: string): unknown => {
      const other = others.get(id);
      return grants.get(id)?.definition ?? (other && this.stack.resolve(renderResource(other)));
    };
    // Grants under one condition stay together, so that few of them follow one that may be left out.
    const byCondition = groupBy([...grants.keys()].sort(), (id) => grants.get(id)?.definition.Condition ?? '');
    const starts = [...byCondition.keys()].sort().flatMap((condition) => byCondition.get(condition) ?? []);
    const { order } = walkDependencies(starts, (id) => dependenciesOf(definitionOf(id)).sort());

    const line = new GrantLine(byCondition.size);
    const lined = new Map<CfnResource, Definition>();
    for (const id of order) {
      const next = grants.get(id);
      if (next) lined.set(next.grant, line.append(id, next.definition, whenExists(next.grant)));
    }
    return lined;
  }
}
