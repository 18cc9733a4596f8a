import { Inventory } from './inventory';
import { Item, replacesSettings } from './items';
import { append, remember } from '../../../catalog';
import { Lake, Site } from '../../model';
import { collide } from '../../rules/grants/duplicate-grant';
import { Order, Step } from '../plan/order';
import { Plan, ResourceChange } from '../plan/plan';

/** A step that creates or deletes an item. */
export interface ItemStep {
  readonly step: Step;
  readonly item: Item;
}

/** When an item is in the account. */
export interface Lifetime {
  /** Undefined for one that is there from the start. */
  readonly start?: Step;
  /**
   * Each step that may remove it: its own deletion, that of another resource with the same physical ID, or that of
   * something it needs.
   */
  readonly ends: readonly ItemStep[];
  /** Set on a new item whose stack is skipped. */
  readonly isNeverMade?: boolean;
}

/**
 * Tells when each item is in the account during a deploy.
 *
 * `Plan` says what CloudFormation does to each resource, but AWS knows nothing of logical IDs. If a grant gets a new
 * logical ID, CloudFormation creates one resource and deletes another, while Lake Formation sees the same grant given
 * and then revoked. So the timeline splits each changed resource into items, and files every creation and deletion
 * under the item's physical ID.
 *
 * An item's lifetime then starts at its creation, if it is new. It may end at any deletion that is filed under its own
 * physical ID or under one that it needs, unless that deletion is sure to come before the creation. This is how an
 * unchanged grant is found to be lost when its table is replaced.
 */
export class Timeline {
  public readonly plan: Plan;
  public readonly order: Order;
  public readonly before: Inventory;
  public readonly after: Inventory;
  /** The items of the resources that change, on each side. */
  public readonly olds: readonly Item[];
  public readonly news: readonly Item[];

  private readonly creations = new Map<string, ItemStep[]>();
  private readonly deletions = new Map<string, ItemStep[]>();
  /** The items that an update leaves in place, on both sides. */
  private readonly keptInPlace = new Set<Item>();
  private readonly isOld: ReadonlySet<Item>;
  private readonly lifetimes = new Map<Item, Lifetime>();

  constructor(before: Lake, after: Lake) {
    this.plan = new Plan(before, after);
    this.order = this.plan.order;
    this.before = new Inventory(before);
    this.after = new Inventory(after);
    const isChanged = (site: Site): boolean => this.plan.changeOf(site) !== undefined;
    this.olds = this.before.where(isChanged);
    this.news = this.after.where(isChanged);
    this.isOld = new Set(this.olds);

    const physicalIds = new Set([...this.olds, ...this.news].map(({ physicalId }) => physicalId));
    this.before.index(physicalIds);
    this.after.index(physicalIds);
    for (const old of this.olds) this.recordDeletion(old);
    for (const now of this.news) this.recordCreation(now);
  }

  public changeOf({ site }: Item): ResourceChange | undefined {
    return this.plan.changeOf(site);
  }

  /** The steps that create an item with this physical ID. */
  public creationsOf(physicalId: string): readonly ItemStep[] {
    return this.creations.get(physicalId) ?? [];
  }

  /** Whether the item stays as it is while its resource is updated in place. */
  public isKeptInPlace(item: Item): boolean {
    return this.keptInPlace.has(item);
  }

  /** The items of an entity that the deploy touches. */
  public itemsOf(site: Site): readonly Item[] {
    return this.after.touched.get(site) ?? this.before.touched.get(site) ?? [];
  }

  public lifetimeOf(item: Item): Lifetime {
    return remember(this.lifetimes, item, () => {
      const change = this.changeOf(item);
      const isNew = change !== undefined && !this.isOld.has(item);
      const start = isNew ? change.start : undefined;
      const isMadeAgain = start !== undefined && !this.keptInPlace.has(item);
      const ends = [item.physicalId, ...item.needs].flatMap((physicalId) => this.deletions.get(physicalId) ?? [])
        .filter((deletion) => takesAway(deletion.item, item))
        .filter(({ step }) => !(isMadeAgain && this.order.precedes(step, start)));
      const update = !isNew && this.keptInPlace.has(item) && change?.end ? [{ step: change.end, item }] : [];
      return { start, ends: [...ends, ...update], isNeverMade: isNew && !start };
    });
  }

  /** Whether an old item is still in the account after the deploy, though its resource no longer holds it. */
  public stays(old: Item): boolean {
    return this.isOld.has(old) && this.lifetimeOf(old).ends.length === 0;
  }

  private recordDeletion(old: Item): void {
    const change = this.changeOf(old);
    if (!change?.end) return;
    if (change.action === 'update') {
      const successors = this.after.withPhysicalId(old.physicalId).filter((now) => this.changeOf(now) === change);
      for (const item of successors) this.keptInPlace.add(old).add(item);
      if (successors.length > 0 || isOnlyAdded(old, change)) return;
    } else if (old.kind === 'tag-value') {
      // The whole tag is deleted, and the tag's own item records that.
      return;
    }
    append(this.deletions, old.physicalId, { step: change.end, item: old });
  }

  private recordCreation(now: Item): void {
    const step = this.changeOf(now)?.start;
    if (step && !this.keptInPlace.has(now)) append(this.creations, now.physicalId, { step, item: now });
  }
}

/** Updating settings whose MutationType is not REPLACE removes no administrator. */
function isOnlyAdded(old: Item, change: ResourceChange): boolean {
  return old.kind === 'administrator' && !change.after.some(replacesSettings);
}

/** Whether deleting one item removes another. Two grants with one physical ID do so only if they collide. */
function takesAway(deleted: Item, item: Item): boolean {
  return deleted === item || deleted.kind !== 'grant' || item.kind !== 'grant' || collide(deleted.site, item.site);
}
