import { Dependents } from './dependents';
import { append, uniqueBy } from '../../../catalog';
import { fileOf, siteKey } from '../../model';
import { creationOf, Step } from '../plan/order';
import { mayRetain } from '../plan/plan';
import { Item } from '../simulation/items';
import { tagIdOfPart } from '../simulation/subject-history';
import { Timeline } from '../simulation/timeline';

/** What must be done apart from the rest of a change. */
export interface Remedy {
  /** Old items to delete before it. */
  readonly remove?: readonly Item[];
  /** New items to make after it. */
  readonly defer?: readonly Item[];
  /** Old items to delete after it. */
  readonly keep?: readonly Item[];
}

/** One ordinary deploy of every stack: one side's templates, but for some resources. */
export interface Deploy {
  readonly templates: 'old' | 'new';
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

/** Turns remedies into series of deploys that end with the new templates, and give nobody more on the way. */
export class SeriesPlanner {
  private readonly olds: Dependents;
  private readonly news: Dependents;
  private grantsByChangingTags?: ReadonlySet<Item>;

  constructor(private readonly timeline: Timeline) {
    this.olds = new Dependents(timeline.before);
    this.news = new Dependents(timeline.after);
  }

  /** Whatever has to be removed first has a gap anyway, so then nothing is kept to avoid one. */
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

  /** All that goes with some items, and all that the new templates then make again. */
  private affectedBy(remove: readonly Item[], defer: readonly Item[]): Record<'removed' | 'remade' | 'deferred', Set<Item>> {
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

  /** A grant that the plain deploy would lose does no harm there, but would meet the changing tag once it is saved. */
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
 * Sorts the resources of some items into rounds, each as early as those that it follows allow.
 *
 * @param distance by how many rounds an item must follow another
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
    // Set first, since one item of a resource can follow another.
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
