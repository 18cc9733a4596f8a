import { CfnResource } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { NestedOrder, standIns } from './nested-order';
import { Naming, policiesBeside, StageContents } from './stage-contents';
import { dig, TYPES } from '../../../analysis/template';
import { compare, digest, listOf, Located, reaches, sameDatabase } from '../../../catalog';
import { advise, deployAfter, deploysAfter, renderResource, Symbols, topStackOf, waitFor, warn } from '../cdk';
import { BoundResource } from '../resources';

const MOVE_IT = 'Put the LakeEnforcement in a stack that deploys after the grants, and the shares in that one or a later one';

/** Puts an enforcement after all that its account's readers need, and before its shares. Make it at synth. */
export class EnforcementOrder {
  private readonly contents: StageContents;
  private readonly namings: readonly Naming[];
  /** What it waits for in other templates of its stack, each as the nested stack that holds it. */
  private readonly awaited = new Set<CfnResource>();

  /** @param enforced the database, or each of the tables */
  constructor(private readonly owner: IConstruct, private readonly resource: CfnResource, enforced: readonly BoundResource[]) {
    const symbols = Symbols.inApp(resource.stack);
    const targets = enforced.map((each): Located => ({ object: symbols.object(each), region: symbols.region }));
    const concerns = ({ resource: other, role, object, region }: Naming): boolean => {
      // If its object is unknown, it counts only within this stack, so that a guess adds no dependency between stacks.
      if (!object) return topStackOf(other) === topStackOf(resource);
      if (compare(Symbols.inApp(other.stack).account, symbols.account) === 'different') return false;
      const isItsDatabase = role === 'definition' && object.kind === 'database'
        && sameDatabase({ object, region }, targets[0]) !== 'different';
      return isItsDatabase || targets.some((target) => reaches({ object, region }, target) !== 'different');
    };
    this.contents = StageContents.around(resource);
    const near = this.contents.near(targets[0].object.database ?? '').filter(concerns);
    // A table that the user has put after it is created under Lake Formation's control, and so are the grants on it.
    const later = new Set(near.filter(({ role, resource: other }) => role === 'definition' && isPutAfter(other, resource))
      .flatMap(({ object }) => object?.table ?? []));
    this.namings = near.filter(({ object }) => object?.table === undefined || !later.has(object.table));
  }

  public arrange(): void {
    const { resource } = this;
    const [definitions, grants, shares] = (['definition', 'grant', 'share'] as const).map((role) => this.withRole(role));
    const supports = this.contents.ofTypes(TYPES.location, TYPES.tagAssociation)
      .filter(({ stack }) => stack === resource.stack);
    const needed = new Set([...definitions, ...supports, ...grants, ...grants.flatMap(policiesBeside)]);

    const late = [...needed].filter((each) => !this.tryToFollow(each, definitions));
    const early = shares.filter((share) => !this.tryToPrecede(share));
    if (late.length > 0) {
      // Nobody reads a database before it exists, and only `lakelinks diff` can tell whether this one does.
      const say = definitions.some(({ cfnResourceType }) => cfnResourceType === TYPES.database) ? advise : warn;
      say(this.owner, 'enforcement-order', `It cannot wait for the grants, policies or tables in ${stacksOf(late)}, `
        + 'which must deploy after its own stack. Whoever reads by IAM alone today is locked out until those are deployed. '
        + `${MOVE_IT}. Or deploy the grants before you add it.`);
    }
    if (early.length > 0) {
      warn(this.owner, 'enforcement-order', `The shares in ${stacksOf(early)} cannot wait for it, since it deploys `
        + `after that stack. A new share fails while IAM_ALLOWED_PRINCIPALS holds what it shares. ${MOVE_IT}.`);
    }
  }

  /**
   * Changes when CloudFormation will write the database again or make a table, since either may hand it back to IAM.
   * It is asked for as the template is written, when references have their final form.
   */
  public get fingerprint(): string {
    const parts = this.withRole('definition').map((definition) => {
      const { stack, logicalId, cfnResourceType } = definition;
      const properties = dig(stack.resolve(renderResource(definition)), 'Properties');
      const content = cfnResourceType === TYPES.database ? properties : [dig(properties, 'Name'), dig(properties, 'TableInput', 'Name')];
      return JSON.stringify([stack.resolve(logicalId), content]);
    });
    return digest(parts.sort().join(), 16);
  }

  private withRole(wanted: Naming['role']): CfnResource[] {
    return this.namings.filter(({ role }) => role === wanted).map(({ resource }) => resource);
  }

  private tryToFollow(needed: CfnResource, definitions: readonly CfnResource[]): boolean {
    const { resource } = this;
    const [own, other] = [topStackOf(resource), topStackOf(needed)];
    if (own === other) {
      const [waiter, prerequisite] = standIns(resource, needed);
      // What lies outside a nested stack waits for all of it, if it waits for the database inside.
      const isAwaitedItself = waiter !== resource && definitions.some((each) => standIns(each, needed)[0] === waiter);
      if (isAwaitedItself || !fitsAcrossTemplates(resource, needed)) return false;
      this.awaited.add(prerequisite);
    } else {
      if (deploysAfter(other, own)) return false;
      deployAfter(resource, needed, `${this.owner.node.path} must wait for ${needed.node.path}. ${MOVE_IT}`);
    }
    waitFor(resource, needed);
    return true;
  }

  private tryToPrecede(share: CfnResource): boolean {
    const [own, other] = [topStackOf(this.resource), topStackOf(share)];
    if (own === other ? this.awaited.has(standIns(share, this.resource)[0]) : deploysAfter(own, other)) return false;
    if (own === other && !fitsAcrossTemplates(share, this.resource)) return false;
    waitFor(share, this.resource);
    return true;
  }
}

function fitsAcrossTemplates(waiter: CfnResource, prerequisite: CfnResource): boolean {
  const order = NestedOrder.around(waiter);
  return !order.hasNestedStacks || order.tryToAdd(waiter, prerequisite);
}

function isPutAfter(resource: CfnResource, other: CfnResource): boolean {
  const withinStack = ({ node: { scopes }, stack }: CfnResource): IConstruct[] => scopes.slice(scopes.indexOf(stack) + 1);
  const awaited = withinStack(resource).flatMap(({ node }) => node.dependencies);
  return withinStack(other).some((scope) => awaited.includes(scope));
}

function stacksOf(resources: readonly CfnResource[]): string {
  return listOf([...new Set(resources.map(({ stack }) => stack.node.path))]);
}
