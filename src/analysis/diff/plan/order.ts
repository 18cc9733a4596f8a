import { remember } from '../../../catalog';
import { Resource } from '../../model';
import { Template, walkDependencies } from '../../template';
import { AlignedSource } from '../align';

/** One thing that CloudFormation does to one resource. */
export interface Step {
  /** A stack creates and updates all that it must, and only then deletes what is left over. */
  readonly phase: 'update' | 'clean-up';
  /** In the new templates during the update, and in the old ones during the clean-up. */
  readonly resource: Resource;
  /** Set on the deletion that comes just before the same resource is created again. */
  readonly isDeleteBeforeCreate?: boolean;
}

interface Position {
  readonly template: Template;
  readonly logicalId: string;
}

/** The step at which a resource of the new templates is, or would be, created. */
export function creationOf(resource: Resource): Step {
  return { phase: 'update', resource };
}

/** The name of the top-level stack that deploys a resource. It is the same on both sides. */
export function stackOf({ origin }: Resource): string {
  return origin.template.top.source.file;
}

/**
 * Tells which steps of a deploy are sure to come before which. Two steps that it does not order can run either way
 * round.
 *
 * - In different stacks, steps follow the stacks' dependencies in the cloud assembly, direct or not.
 * - In one stack, every step of the update phase comes before every step of the clean-up phase.
 * - In one phase, steps follow `DependsOn` and references: forwards in the update, and backwards in the clean-up. For a
 *   resource in a nested stack, the dependencies of the nested stack's own resource count.
 * - If a replacement deletes first, that deletion comes before the same resource's creation.
 */
export class Order {
  private readonly direct = new Map<string, readonly string[]>();
  private readonly earlier = new Map<string, ReadonlySet<string>>();

  /** @param templates the new ones */
  constructor(templates: readonly Template[]) {
    const stacks = templates.filter(({ parent }) => !parent).map(({ source }) => source as AlignedSource);
    const names = new Map(stacks.map(({ original, file }) => [original.file, file]));
    for (const { file, deploysAfter = [] } of stacks) {
      this.direct.set(file, deploysAfter.flatMap((other) => names.get(other) ?? []));
    }
  }

  public precedes(a: Step, b: Step): boolean {
    const [first, second] = [stackOf(a.resource), stackOf(b.resource)];
    if (first !== second) return this.deploysBefore(first, second);
    if (a.phase !== b.phase) return a.phase === 'update';

    const branches = branchesOf(a.resource.origin, b.resource.origin);
    if (!branches) return a.isDeleteBeforeCreate === true && !b.isDeleteBeforeCreate;
    const [{ template, logicalId: ofA }, { logicalId: ofB }] = branches;
    return a.phase === 'update' ? template.dependencies.waitsFor(ofB, ofA) : template.dependencies.waitsFor(ofA, ofB);
  }

  /** Whether the first step has been taken whenever the second has. */
  public isDoneBy(a: Step, b: Step): boolean {
    return a === b || this.precedes(a, b);
  }

  public deploysBefore(stack: string, other: string): boolean {
    const earlier = remember(this.earlier, other, () =>
      new Set(walkDependencies([other], (each) => this.direct.get(each) ?? []).order));
    return stack !== other && earlier.has(stack);
  }
}

/**
 * The two resources that decide the order of two positions, in the innermost template that holds both. Each is the
 * position itself or a nested stack around it. Undefined if the positions are the same, or one contains the other.
 */
function branchesOf(a: Position, b: Position): [Position, Position] | undefined {
  const [toA, toB] = [pathTo(a), pathTo(b)];
  const depth = toA.findIndex(({ logicalId }, index) => toB[index] && toB[index].logicalId !== logicalId);
  return depth < 0 ? undefined : [toA[depth], toB[depth]];
}

/** The nested stacks that lead to a resource from the top, and then the resource. */
export function pathTo(position: Position): Position[] {
  const { parent, source } = position.template;
  const above = parent && source.parent ? pathTo({ template: parent, logicalId: source.parent.logicalId }) : [];
  return [...above, position];
}
