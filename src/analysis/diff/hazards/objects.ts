import {
  Hazard, isDeletedBefore, isRetained, isSameResource, moveOf, nameItem, removedItems, undoes, whereIs,
} from './hazard';
import { quote } from '../../../catalog';
import { subjectId } from '../../access';
import { DataFilter, Declared, isLink, Link } from '../../model';
import { describeGrant, nameOfSubject, placeOf } from '../../wording';
import { canonical } from '../plan/sameness';
import { describeItem, Item, ObjectItem } from '../simulation/items';
import { Timeline } from '../simulation/timeline';
import { listItems } from '../steps/describe-series';

/** What else is lost, besides its grants, when an object of this type is dropped. */
const LOST_ON_DROP: Partial<Record<Declared['type'], string>> = {
  database: 'Dropping a database drops all of its tables.',
  table: 'Dropping a table loses its partitions and versions.',
};

export const isObject = (item: Item): item is ObjectItem => item.kind === 'object';

/** The hazards of a catalog object, role or user that is created again, or deleted while something still names it. */
export function* objectHazards(timeline: Timeline): Generator<Hazard> {
  for (const old of timeline.olds.filter(isObject)) yield* ofLink(timeline, old);
  for (const old of timeline.olds.filter(isObject)) yield* renamedDatabase(timeline, old);
  for (const old of removedItems(timeline)) {
    if (old.kind !== 'object' && old.kind !== 'identity' && old.kind !== 'tag-value') continue;
    const [successor] = timeline.after.withPhysicalId(old.physicalId);
    const isNamed = [timeline.before, timeline.after].some((side) => side.needing(old.physicalId).length > 0);
    if (!successor) yield* orphaned(timeline, old);
    else if (old.kind === 'identity' && isNamed) yield recreated(timeline, old, successor);
    else if (isObject(old) && isObject(successor) && !isLink(old.site)) yield* ofDefinition(timeline, old, successor);
  }
}

function* ofDefinition(timeline: Timeline, old: ObjectItem, now: ObjectItem): Generator<Hazard> {
  if (old.site.type === 'data-filter' && now.site.type === 'data-filter') {
    const isGranted = timeline.before.needing(old.physicalId).length > 0;
    const isInPlace = isSameResource(old, now);
    if (isGranted && (isInPlace || cellsOf(old.site) !== cellsOf(now.site))) yield filterReplaced(old, now.site);
    if (isInPlace && isDeletedBefore(timeline, old, now)) return;
  }
  yield recreated(timeline, old, now);
}

function* renamedDatabase(timeline: Timeline, old: ObjectItem): Generator<Hazard> {
  if (old.site.type !== 'database' || timeline.changeOf(old)?.action !== 'update') return;
  const news = timeline.after.at(old.site).filter(isObject);
  if (news.length === 0 || news.some(({ physicalId }) => physicalId === old.physicalId)) return;
  yield {
    rule: 'database-renamed',
    severity: 'error',
    at: news[0].site,
    message: `${nameItem(old)} becomes ${quote(nameOfSubject(news[0].site))} under one logical ID. Glue refuses to `
      + 'rename a database, so the deploy fails. If CloudFormation replaces it instead, all of its tables are dropped.',
    advice: 'Keep the name. Or add a second database, move the tables and grants there, and then remove this one.',
  };
}

function cellsOf({ object, rows }: DataFilter): string {
  return canonical({ columns: object.columns, rows });
}

function filterReplaced(old: Item, now: DataFilter): Hazard {
  return {
    rule: 'filter-replaced',
    severity: 'warning',
    at: now,
    message: `Data filter ${quote(now.object.filter ?? '')} changes, so it is deleted and created again. `
      + 'AWS does not say whether the grants on it survive.',
    advice: 'Give the changed filter a new name, so that its grants are made again.',
    remedy: { remove: [old] },
  };
}

function describeMove(old: Item, now: Item): string {
  return isSameResource(old, now)
    ? 'is replaced under the same name'
    : `goes from ${whereIs(old.site)} to ${whereIs(now.site)}`;
}

function recreated(timeline: Timeline, old: Item, now: Item): Hazard {
  const lost = timeline.after.needing(old.physicalId).filter((each) => undoes(timeline, old, each));
  const losing = `takes ${listItems(lost)} with it, which CloudFormation does not make again`;
  const isOrderly = isDeletedBefore(timeline, old, now);
  const orLoses = lost.length > 0 && !isSameResource(old, now) ? `; or deleting it ${losing}` : '';
  const outcome = isOrderly
    ? `It is deleted and created again${lost.length > 0 ? `, and that ${losing}` : ', with a gap in between'}.`
    : `Its name collides, so the deploy fails${orLoses}.`;
  const lostOnDrop = isObject(old) ? LOST_ON_DROP[old.site.type] : undefined;
  const move = moveOf(old, now);
  const keep = isSameResource(old, now)
    ? 'Undo what replaces it, or give it a new name.'
    : `Keep it as ${whereIs(old.site)}.`;
  return {
    rule: 'object-recreated',
    severity: isRetained(timeline, old) || (isOrderly && lost.length === 0) ? 'warning' : 'error',
    at: now.site,
    message: `${nameItem(old)} ${describeMove(old, now)}. ${outcome}`,
    advice: lostOnDrop ? `${keep} ${lostOnDrop}` : keep,
    move: move && { ...move, lostOnDrop },
    remedy: { remove: [old] },
    otherwise: isSameResource(old, now) ? undefined
      : `Or, with nothing deleted and by hand: retain it, deploy without it, and import it as ${whereIs(now.site)}.`,
  };
}

function* orphaned(timeline: Timeline, old: Item): Generator<Hazard> {
  const orphans = timeline.after.needing(old.physicalId)
    .filter((now) => undoes(timeline, old, now) && !timeline.lifetimeOf(now).isNeverMade);
  const grant = orphans.find((now) => now.kind === 'grant');
  if (grant && isObject(old) && isLink(old.site)) {
    yield {
      rule: 'link-removed-under-grant',
      severity: 'error',
      at: grant.site,
      message: `${nameItem(old)} is removed, but ${describeGrant(grant.site)}. `
        + 'The grant goes with the link, and CloudFormation will not make it again.',
      advice: 'Remove the grant in the same deploy.',
    };
  } else if (orphans.length > 0) {
    const isUnconfirmed = isObject(old) && old.site.type === 'location';
    yield {
      rule: 'removed-while-named',
      severity: isUnconfirmed ? 'warning' : 'error',
      at: orphans[0].site,
      message:
        `${nameItem(old)} is deleted, but the templates keep ${listItems(orphans)}. `
        + (isUnconfirmed
          ? 'AWS does not say whether that survives.'
          : 'That goes with it, and CloudFormation does not notice.'),
      advice: `Keep ${describeItem(old)}, or remove what names it too.`,
    };
  }
}

function* ofLink(timeline: Timeline, old: ObjectItem): Generator<Hazard> {
  const link = old.site;
  if (!isLink(link) || timeline.changeOf(old)?.action === 'skip') return;
  const sameName = timeline.after.withPhysicalId(old.physicalId).filter(isObject);
  const leadsThere = ({ site }: ObjectItem): boolean =>
    isLink(site) && subjectId(site.target) === subjectId(link.target);
  if (sameName.some((now) => timeline.isKeptInPlace(old) && isSameResource(old, now) && leadsThere(now))) return;

  const [now] = sameName;
  const renamed = now ? undefined : timeline.after.at(link).filter(isObject).find(({ site }) => isLink(site));
  if (now) yield leadsThere(now) ? linkRecreated(timeline, old, now) : retargeted(timeline, old, link, now);
  else if (renamed) yield renamedInPlace(old, link, renamed);
}

function retargeted(timeline: Timeline, old: Item, { target }: Link, now: Item): Hazard {
  const effect = timeline.isKeptInPlace(old)
    ? 'CloudFormation updates it in place, and Glue applies an update to the old target'
    : isDeletedBefore(timeline, old, now)
      ? 'It is deleted and created again, and its grants do not carry over'
      : 'The new one collides with the old name, so the deploy rolls back';
  return {
    rule: 'link-retargeted',
    severity: 'error',
    at: now.site,
    message: `${nameItem(old)} no longer leads to ${nameOfSubject(target)} in ${placeOf(target)}. ${effect}.`,
    remedy: { remove: [old] },
    otherwise: 'Or, with no gap: add a link under another name, move your queries to it, then remove this one.',
  };
}

function linkRecreated(timeline: Timeline, old: Item, now: Item): Hazard {
  return {
    ...recreated(timeline, old, now),
    rule: 'link-recreated',
    severity: isRetained(timeline, old) ? 'warning' : 'error',
    otherwise: undefined,
  };
}

function renamedInPlace(old: Item, { target }: Link, now: ObjectItem): Hazard {
  return {
    rule: 'link-renamed-in-place',
    severity: 'warning',
    at: now.site,
    message: `${nameItem(old)} becomes ${quote(nameOfSubject(now.site))} under one logical ID. `
      + `If CloudFormation updates it in place, Glue applies that to ${nameOfSubject(target)}.`,
    advice: 'Give it a new logical ID with its new name.',
    remedy: { remove: [old] },
  };
}
