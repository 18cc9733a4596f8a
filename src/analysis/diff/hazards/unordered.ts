import { isGrant } from './grants';
import { Hazard, nameItem, removedItems } from './hazard';
import { append } from '../../../catalog';
import { AccessModel } from '../../access';
import { Resource } from '../../model';
import { TYPES } from '../../template';
import { stackOf } from '../plan/order';
import { typeOf } from '../plan/resources';
import { Item } from '../simulation/items';
import { sharesBehind } from '../simulation/shares';
import { Timeline } from '../simulation/timeline';
import { listItems } from '../steps/describe-series';

const namesSomething = ({ kind }: Item): boolean => kind === 'grant' || kind === 'association';

/** A grant or tag association that must be deleted before what it names or re-grants, but is not ordered so. */
export function* removalOrderHazards(timeline: Timeline): Generator<Hazard> {
  const late = new Map<Item, Item[]>();
  for (const old of removedItems(timeline).filter(namesSomething)) {
    const end = timeline.changeOf(old)?.end;
    if (!end) continue;
    const named = timeline.lifetimeOf(old).ends.map(({ item }) => item)
      .filter(({ physicalId }) => physicalId !== old.physicalId);
    const first = [...named, ...withdrawnShares(timeline, old)].find((item) => {
      const deletion = timeline.changeOf(item)?.end;
      // What is made again, or renamed in place, has a finding of its own, whose steps remove this first.
      const isRenamed = typeOf(item.site) === TYPES.database && timeline.changeOf(item)?.action === 'update';
      return deletion && !isRenamed && !timeline.order.precedes(end, deletion)
        && timeline.after.withPhysicalId(item.physicalId).length === 0;
    });
    if (first) append(late, first, old);
  }

  for (const [item, dependents] of late) {
    yield {
      rule: 'removal-order',
      severity: 'warning',
      at: dependents[0].site,
      message: `${nameItem(item)} can be deleted${acrossStacks(item, dependents)} before ${listItems(dependents)}. `
        + 'Removing that can then fail or leave it behind; AWS does not say which.',
      remedy: { remove: dependents },
    };
  }
}

function withdrawnShares(timeline: Timeline, old: Item): readonly Item[] {
  if (!isGrant(old)) return [];
  const shares = sharesBehind(AccessModel.withOwnTags(timeline.before.lake), old.site);
  const isStillShared =
    shares.length === 0 || sharesBehind(AccessModel.withOwnTags(timeline.after.lake), old.site).length > 0;
  return isStillShared ? [] : shares.flatMap((share) => timeline.itemsOf(share));
}

function acrossStacks(item: Item, others: readonly Item[]): string {
  return others.some(({ site }) => stackOf(site) !== stackOf(item.site)) ? `, by stack ${stackOf(item.site)},` : '';
}

/** Something that is made in the same deploy as what it names, by a stack that does not wait. */
export function* creationOrderHazards(timeline: Timeline): Generator<Hazard> {
  const early = new Map<Item, Item[]>();
  for (const now of timeline.news) {
    if (!timeline.lifetimeOf(now).start || timeline.isKeptInPlace(now)) continue;
    const named = now.needs.flatMap((physicalId) => timeline.creationsOf(physicalId)).map(({ item }) => item);
    const first = [...named, ...firstShares(timeline, now)].find((item) =>
      timeline.before.withPhysicalId(item.physicalId).length === 0 && isOrderKnown(item.site, now.site)
      && !timeline.order.deploysBefore(stackOf(item.site), stackOf(now.site)));
    if (first) append(early, first, now);
  }

  for (const [item, dependents] of early) {
    const [needed, waiter] = [stackOf(item.site), stackOf(dependents[0].site)];
    yield {
      rule: 'creation-order',
      severity: 'warning',
      at: dependents[0].site,
      message: `${nameItem(item)} is new in stack ${needed}, and stack ${waiter} does not wait for it. `
        + `If that deploys first, it fails to make ${listItems(dependents)}.`,
      advice: `Make ${waiter} depend on ${needed}.`,
      remedy: { defer: dependents },
    };
  }
}

function firstShares(timeline: Timeline, now: Item): readonly Item[] {
  if (!isGrant(now)) return [];
  const shares = sharesBehind(AccessModel.withOwnTags(timeline.after.lake), now.site);
  const isShared =
    shares.length === 0 || sharesBehind(AccessModel.withOwnTags(timeline.before.lake), now.site).length > 0;
  return isShared
    ? []
    : shares.flatMap((share) => timeline.itemsOf(share)).filter((item) => timeline.lifetimeOf(item).start);
}

/** Only the stacks of one Stage say what they wait for. Within a stack, `check` reports a missing dependency. */
function isOrderKnown(a: Resource, b: Resource): boolean {
  const [first, second] = [a, b].map(({ origin }) => origin.template.top.source);
  return (
    first !== second
    && first.deploysAfter !== undefined
    && second.deploysAfter !== undefined
    && first.group === second.group
  );
}
