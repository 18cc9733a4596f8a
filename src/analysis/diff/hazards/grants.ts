import {
  Hazard, isDeletedBefore, isRetained, isSameResource, moveOf, nameItem, removedItems, undoes, whereIs,
} from './hazard';
import { awaitedImport, stepsOffLegacy } from './legacy-grants';
import { ALL_COLUMNS, quote, remainder } from '../../../catalog';
import { subjectId } from '../../access';
import { fileOf, Grant, privilegesOf } from '../../model';
import { collide } from '../../rules/grants/duplicate-grant';
import { describeGrant, shortNameOf } from '../../wording';
import { stackOf } from '../plan/order';
import { GrantItem, Item } from '../simulation/items';
import { Timeline } from '../simulation/timeline';

export const isGrant = (item: Item): item is GrantItem => item.kind === 'grant';

/** The hazards of a grant that is edited, or that moves to another logical ID or stack. */
export function* grantHazards(timeline: Timeline): Generator<Hazard> {
  for (const old of removedItems(timeline).filter(isGrant)) {
    const successors = timeline.after.withPhysicalId(old.physicalId).filter(isGrant)
      .filter((now) => collide(old.site, now.site));
    const edited = successors.find((now) => timeline.changeOf(now) === timeline.changeOf(old));
    if (edited && isDeletedBefore(timeline, old, edited)) yield gap(edited.site);

    const successor = edited ? undefined : successors.find((now) => isOnSameResource(old.site, now.site));
    const deletedToo = successors.find((now) => undoes(timeline, old, now));
    if (successor) yield displaced(timeline, old, successor);
    else if (deletedToo) yield undone(old, deletedToo);
  }
  yield* narrowedLegacyGrants(timeline);
  yield* timeline.news.filter(isGrant).flatMap((now) => awaitedImport(timeline, now));
}

/** Whether two grants name exactly the same object. Two grants on tag values may have only some values in common. */
export function isOnSameResource(a: Grant, b: Grant): boolean {
  const [first, second] = [a, b].map(({ object, region }) => object && subjectId({ object, region }));
  return first === second;
}

function gap(now: Grant): Hazard {
  return {
    rule: 'grant-gap',
    severity: 'info',
    at: now,
    message: `${describeGrant(now)}. It is edited, so CloudFormation revokes it and grants it again, `
      + 'and queries can fail in between.',
    advice: 'Deploy when a short gap does no harm.',
  };
}

function displaced(timeline: Timeline, old: GrantItem, now: GrantItem): Hazard {
  const [from, to] = [fileOf(old.site), fileOf(now.site)];
  const [oldId, newId] = [shortNameOf(old.site), shortNameOf(now.site)];
  const what = from !== to ? `It moves from stack ${from} to ${to}`
    : oldId === newId ? 'Its type changes' : `Its logical ID changes from ${oldId} to ${newId}`;
  const canBeKept = from === to && old.site.legacy === now.site.legacy;
  const keepId = {
    inApp: `Keep the old ID with logicalId: ${quote(oldId)}, or with overrideLogicalId.`,
    inTemplate: `Keep the logical ID ${oldId}.`,
  };
  const retain = isRetained(timeline, old) ? '' : `retain it in ${from} and deploy, `;
  const hazard: Hazard = {
    rule: from === to ? 'grant-renamed' : 'grant-moved',
    severity: isRetained(timeline, old) ? 'warning' : 'error',
    at: now.site,
    message: `${describeGrant(now.site)}. ${what}${outcomeOf(timeline, old, now)}.`,
  };
  if (old.site.legacy && !now.site.legacy) return { ...hazard, advice: stepsOffLegacy(timeline, old, now) };
  return {
    ...hazard,
    advice: canBeKept ? keepId : undefined,
    move: canBeKept || stackOf(old.site) !== stackOf(now.site) ? moveOf(old, now) : undefined,
    remedy: { remove: [old] },
    otherwise: canBeKept || now.site.legacy ? undefined
      : `Or, with no gap and by hand: ${retain}deploy ${from} without it, and import it into ${to} as ${newId}.`,
  };
}

function outcomeOf(timeline: Timeline, old: Item, now: Item): string {
  if (isSameResource(old, now)) return ', which CloudFormation refuses';
  if (timeline.stays(old)) {
    return '. The old one stays in the account, so creating the new one may fail, and a rollback can revoke both';
  }
  if (isDeletedBefore(timeline, old, now)) {
    return '. The old one is deleted first, so access is lost until the new one is made';
  }
  return ', so either creating the new one fails, or deleting the old one revokes both';
}

function undone(old: GrantItem, now: GrantItem): Hazard {
  return {
    rule: 'undone-by-clean-up',
    severity: 'error',
    at: now.site,
    message: `${nameItem(now)} is also held by the old ${whereIs(old.site)}. `
      + 'Deleting that can revoke it, and CloudFormation does not grant it again.',
    remedy: { remove: [old] },
  };
}

function* narrowedLegacyGrants(timeline: Timeline): Generator<Hazard> {
  const listed = (grant: Grant): ReturnType<typeof privilegesOf> => ({ ...privilegesOf(grant), columns: ALL_COLUMNS });
  for (const old of timeline.olds.filter(isGrant).filter((item) => item.site.legacy && timeline.isKeptInPlace(item))) {
    const news = timeline.after.at(old.site).filter(isGrant);
    if (!remainder(listed(old.site), news.map(({ site }) => listed(site)))) continue;
    yield {
      rule: 'legacy-grant-narrowed',
      severity: 'warning',
      at: news[0].site,
      message: `${nameItem(old)} is narrowed in place. AWS does not say that an update revokes what is no longer `
        + 'listed, and users have seen it stay.',
      remedy: { remove: [old] },
    };
  }
}
