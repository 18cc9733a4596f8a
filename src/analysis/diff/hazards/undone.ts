import { Hazard, isDeletedBefore, isSameResource, moveOf, nameItem, removedItems, undoes, whereIs } from './hazard';
import { describeItem, Item, replacesSettings } from '../simulation/items';
import { Timeline } from '../simulation/timeline';

/** Tag associations, settings and inline policies that two resources manage at once. */
export function* undoneHazards(timeline: Timeline): Generator<Hazard> {
  const grantees = new Set(timeline.after.lake.grants.map(({ principal }) => principal.name));
  for (const old of removedItems(timeline)) {
    const successors = timeline.after.withPhysicalId(old.physicalId);
    const deletedToo = successors.find((now) => undoes(timeline, old, now));
    const conflicting = successors
      .find((now) => timeline.lifetimeOf(now).start && !isDeletedBefore(timeline, old, now));
    if (old.kind === 'association' && deletedToo) yield untagged(old, deletedToo);
    else if (old.kind === 'association' && conflicting) yield taggedTwice(old, conflicting);
    else if (old.kind === 'boolean-settings' && conflicting) yield booleanSettingsMoved(old, conflicting);
    else if (old.kind === 'administrator' && deletedToo) yield administratorRemoved(old, deletedToo);
    else if (old.kind === 'inline-policy' && deletedToo && grantees.has(old.role)) yield detached(old, deletedToo);
  }
}

function untagged(old: Item, now: Item): Hazard {
  return {
    rule: 'undone-by-clean-up',
    severity: 'error',
    at: now.site,
    message: `${nameItem(now)} is set by ${whereIs(now.site)}, and the old ${whereIs(old.site)} can be deleted after `
      + 'that. The tag then comes off for good, and what it marked inherits a value.',
    advice: isSameResource(old, now) ? undefined : `Keep it as ${whereIs(old.site)}.`,
    remedy: { remove: [old] },
  };
}

function taggedTwice(old: Item, now: Item): Hazard {
  return {
    rule: 'resource-retained',
    severity: 'warning',
    at: now.site,
    message: `${nameItem(old)} stays in the account without ${whereIs(old.site)}. `
      + `AWS does not say whether ${whereIs(now.site)} can then be created, and a rollback takes the tag off.`,
    move: moveOf(old, now),
    remedy: { remove: [old] },
  };
}

function booleanSettingsMoved(old: Item, now: Item): Hazard {
  const resets = replacesSettings(old.site) ? 'resets every setting' : 'undoes the new one';
  return {
    rule: 'undone-by-clean-up',
    severity: 'error',
    at: now.site,
    message: `${nameItem(old)} goes from ${whereIs(old.site)} to ${whereIs(now.site)}. CloudFormation gives both `
      + `one id, so creating the new one fails, or deleting the old one ${resets}.`,
    advice: `Keep it as ${whereIs(old.site)}. Administrators can be added from another resource that sets no boolean.`,
  };
}

function administratorRemoved(old: Item, now: Item): Hazard {
  return {
    rule: 'undone-by-clean-up',
    severity: 'warning',
    at: now.site,
    message: `${nameItem(now)} is also listed by ${whereIs(old.site)}, which is deleted. AWS does not say what that `
      + 'does, and users have seen it put the earlier administrators back.',
    advice: `Retain ${whereIs(old.site)} and deploy. Then make the change.`,
  };
}

function detached(old: Item, now: Item): Hazard {
  return {
    rule: 'undone-by-clean-up',
    severity: 'error',
    at: now.site,
    message: `${whereIs(old.site)} and ${whereIs(now.site)} both put ${describeItem(now)}, `
      + 'so deleting the old one takes the policy off the role.',
    advice: 'Give the new policy another name.',
  };
}
