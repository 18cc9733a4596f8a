import { Hazard, isDeletedBefore, isSameResource, nameItem, removedItems, whereIs } from './hazard';
import { comparePrincipals, principalKey, remember } from '../../../catalog';
import { fileOf, isLink } from '../../model';
import { IndexKey, SymbolIndex } from '../../model/symbol-index';
import { HazardName } from '../rules';
import { describeItem, Item } from '../simulation/items';
import { Timeline } from '../simulation/timeline';

/** An old and a new resource that may manage the same thing. Their keys differ only where a value is unknown. */
export function* unknownNameHazards(timeline: Timeline): Generator<Hazard> {
  const isComparable = ({ kind }: Item): boolean => kind === 'grant' || kind === 'association' || kind === 'object';
  // Keys of one kind and length are compared part by part.
  const made = new Map<number, SymbolIndex<Item>>();
  for (const now of timeline.news.filter(isComparable)) {
    if (!timeline.lifetimeOf(now).start || timeline.before.withPhysicalId(now.physicalId).length > 0) continue;
    remember(made, now.key.length, () => new SymbolIndex()).add(pathOf(now), now);
  }

  for (const old of removedItems(timeline).filter(isComparable)) {
    if (timeline.after.withPhysicalId(old.physicalId).length > 0) continue;
    const candidate = made.get(old.key.length)?.find(pathOf(old))
      .find((now) => mayBeSame(old, now) && !isDeletedBefore(timeline, old, now));
    if (!candidate) continue;
    yield {
      rule: ruleFor(old, candidate),
      severity: 'warning',
      at: candidate.site,
      message: `${nameItem(candidate)} may be the same as ${describeItem(old)}, which was ${whereIs(old.site)}. `
        + 'Only the deployment knows. If it is, creating the new one fails, or deleting the old one undoes both.',
      advice: isSameResource(old, candidate) ? undefined : `If it is the same, keep it as ${whereIs(old.site)}.`,
      remedy: { remove: [old] },
    };
  }
}

/** A principal of which nothing is known may be of any kind and account. */
function pathOf(item: Item): IndexKey[] {
  if (item.kind !== 'grant' || item.site.principal.kind !== 'unknown') return [...item.key];
  const start = item.key.indexOf('identity') + 1;
  const length = principalKey(item.site.principal).length + 1;
  return item.key.map((part, index) => index >= start && index < start + length ? undefined : part);
}

function mayBeSame(old: Item, now: Item): boolean {
  if (old.kind !== 'grant' || now.kind !== 'grant') return true;
  return comparePrincipals(old.site.principal, now.site.principal) !== 'different';
}

function ruleFor(old: Item, now: Item): HazardName {
  if (old.kind === 'grant') return fileOf(old.site) === fileOf(now.site) ? 'grant-renamed' : 'grant-moved';
  if (old.kind === 'object') return isLink(old.site) ? 'link-recreated' : 'object-recreated';
  return 'undone-by-clean-up';
}
