import { Dependents } from './dependents';
import { append, uniqueBy } from '../../../catalog';
import { fileOf, siteKey } from '../../model';
import { creationOf, Step } from '../plan/order';
import { mayRetain } from '../plan/plan';
import { Item } from '../simulation/items';
import { tagIdOfPart } from '../simulation/subject-history';
import { Timeline } from '../simulation/timeline';

/** How to avoid a hazard: the items that must be deployed separately from the rest of the change. */
export interface Remedy {
  /** Old items to delete in an earlier deploy. */
  readonly remove?: readonly Item[];
  /** New items to create in a later deploy. */
  readonly defer?: readonly Item[];
  /** Old items to keep for now, and delete in a later deploy. */
  readonly keep?: readonly Item[];
}

/** One ordinary deploy of every stack. It deploys one side's templates, with the differences listed here. */
export interface Deploy {
  readonly templates: 'old' | 'new';
  /** Resources that are left out. */
  readonly without: readonly Item[];
  /** Resources of the old templates whose retention is taken off. */
  readonly unretained: readonly Item[];
  /** Resources of the old templates that are added to the new ones. */
  readonly keeping: readonly Item[];
}

export function joined(remedies: readonly Remedy[]): Remedy {
  const all = (list: keyof Remedy): Item[] => remedies.flatMap((remedy) => remedy[list] ?? []);
  return { remove: all('remove'), defer: all('defer'), keep: all('keep') };
}

const deploy = (templates: Deploy['templates'], more: Partial<Deploy> = {}): Deploy =>
  ({ templates, without: [], unretained: [], keeping: [], ...more });

const keyOf = ({ site }: Item): string => siteKey(site);

/**
 * Turns a remedy into a series of deploys that ends with the new templates, and gives nobody extra access on the way.
 *
 * Removing an item early affects others: the grants that name it must go first, and whatever the new templates still
 * hold must be created again. The planner first collects all of those. The series then has up to three parts:
 * 1. If something to remove is retained, one deploy takes the retention off, so that removing it deletes it.
 * 2. Deploys of the old templates remove the items, dependents first.
 * 3. Deploys of the new templates add the items, prerequisites first. The last is the new templates unchanged.
 *
 * Two items share a deploy if CloudFormation is sure to handle them in the right order, which keeps the series short. A
 * remedy that only keeps items takes two deploys: the new templates with those items, and then without them.
 */
export class SeriesPlanner {
  private readonly olds: Dependents;
  private readonly news: Dependents;
  private grantsByChangingTags?: ReadonlySet<Item>;

  constructor(private readonly timeline: Timeline) {
    this.olds = new Dependents(timeline.before);
    this.news = new Dependents(timeline.after);
  }

  /** `keep` is there to avoid a gap in access. It is ignored beside `remove` or `defer`, which cause a gap anyway. */
  public seriesFor({ remove = [], defer = [], keep = [] }: Remedy): Deploy[] {
    if (remove.length + defer.length === 0) return keep.length === 0 ? [] : this.keepingForOneDeploy(keep);
    const { removed, remade, deferred } = this.affectedBy(remove, defer);
    const retained = [...removed].filter(({ site: { origin } }) =>
      mayRetain(origin.template, origin.logicalId, 'DeletionPolicy'),
    );
    const unretained = uniqueBy(retained, keyOf);

    const removals = rounds(removed, this.olds.among(removed), (item, first) => this.goesFirst(first, item) ? 0 : 1);
    const prerequisites = new Map<Item, Item[]>();
    for (const [item, dependents] of this.news.among(remade)) {
      for (const each of dependents) append(prerequisites, each, item);
    }
    const additions = rounds(
      remade,
      prerequisites,
      (item, first) => (this.canShareDeploy(first, item) ? 0 : 1),
      deferred,
    );
    return [
      ...unretained.length > 0 ? [deploy('old', { unretained })] : [],
      ...removals.map((_, round) => deploy('old', { unretained, without: removals.slice(0, round + 1).flat() })),
      ...additions.slice(1).map((_, round) => deploy('new', { without: additions.slice(round + 1).flat() })),
      deploy('new'),
    ];
  }

  private keepingForOneDeploy(keep: readonly Item[]): Deploy[] {
    const named = keep.flatMap((item) => this.timeline.lifetimeOf(item).ends.map((end) => end.item));
    return [deploy('new', { keeping: uniqueBy([...keep, ...named], keyOf) }), deploy('new')];
  }

  /**
   * Follows a remedy to every item that it affects.
   * - `removed`: the old items to delete first.
   * - `remade`: the new items that must then be created.
   * - `deferred`: those of `remade` that may not be in the first deploy of the new templates.
   */
  private affectedBy(
    remove: readonly Item[], defer: readonly Item[],
  ): Record<'removed' | 'remade' | 'deferred', Set<Item>> {
    const { before, after } = this.timeline;
    const [removed, remade, deferred] = [new Set(remove), new Set(defer), new Set(defer)];
    const addAll = (set: Set<Item>, ...lists: Array<readonly Item[]>): void =>
      lists.flat().forEach((item) => set.add(item));
    // A set's iterator also visits what is added meanwhile, and each of the two sets feeds the other.
    for (let seen = -1; seen < removed.size + remade.size;) {
      seen = removed.size + remade.size;
      for (const old of removed) {
        addAll(removed, before.at(old.site), before.withPhysicalId(old.physicalId), this.olds.of(old));
        addAll(remade, after.at(old.site), after.withPhysicalId(old.physicalId), this.news.grantsByTagOf(old));
        addAll(deferred, this.news.grantsByTagOf(old));
      }
      for (const now of remade) {
        addAll(remade, after.at(now.site), this.news.of(now));
        addAll(removed, before.at(now.site));
        if (this.isUnderChangingTag(now)) deferred.add(now);
      }
    }
    return { removed, remade, deferred };
  }

  /**
   * Whether it is a grant by a tag that the deploy changes somewhere. The plain deploy may lose such a grant, and then
   * it opens nothing. The series creates it again, so it must wait until the tag has its final value.
   */
  private isUnderChangingTag(now: Item): boolean {
    const { olds, news } = this.timeline;
    const oneOfEachTag = (): Item[] =>
      uniqueBy([...olds, ...news], (item) => item.kind === 'association' && tagIdOfPart(item.part));
    this.grantsByChangingTags ??= new Set(oneOfEachTag().flatMap((item) => this.news.grantsByTagOf(item)));
    return this.grantsByChangingTags.has(now);
  }

  /** Whether one stack's clean-up deletes them in this order. */
  private goesFirst(first: Item, second: Item): boolean {
    const [a, b] = [first, second].map(({ site }): Step => ({ phase: 'clean-up', resource: site }));
    return fileOf(first.site) === fileOf(second.site) && this.timeline.order.precedes(a, b);
  }

  /** An old tag value can outlast the update, so a grant by tags always waits for the next deploy. */
  private canShareDeploy(first: Item, second: Item): boolean {
    return (
      first.kind !== 'association' && this.timeline.order.precedes(creationOf(first.site), creationOf(second.site))
    );
  }
}

/**
 * Sorts the resources of some items into rounds, one round for each deploy. Each goes into the earliest round that its
 * predecessors allow.
 *
 * @param follows for each item, the items that must come before it
 * @param distance 0 if an item can share a round with a predecessor, and 1 if it must come in a later one
 * @param late the items that may not be in the first round
 */
function rounds(
  items: ReadonlySet<Item>,
  follows: ReadonlyMap<Item, readonly Item[]>,
  distance: (item: Item, first: Item) => number,
  late: ReadonlySet<Item> = new Set(),
): Item[][] {
  const byResource = new Map<string, Item[]>();
  for (const item of items) append(byResource, keyOf(item), item);
  const known = new Map<string, number>();
  const roundOf = (key: string): number => {
    if (known.has(key)) return known.get(key) ?? 0;
    // Set before the recursion, so that it ends if two resources follow each other.
    known.set(key, 0);
    let round = 0;
    for (const item of byResource.get(key) ?? []) {
      if (late.has(item)) round = Math.max(round, 1);
      for (const first of follows.get(item) ?? []) {
        if (keyOf(first) !== key) round = Math.max(round, roundOf(keyOf(first)) + distance(item, first));
      }
    }
    known.set(key, round);
    return round;
  };

  const result: Item[][] = [];
  for (const [key, [item]] of byResource) (result[roundOf(key)] ??= []).push(item);
  return Array.from(result, (round) => round ?? []);
}
