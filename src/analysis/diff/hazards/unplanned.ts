import { Hazard } from './hazard';
import { groupBy, isAccountOrWider, listSome, MAX_LISTED, uniqueBy } from '../../../catalog';
import { countRights, grantOf, Holding, subjectsIn } from '../../access';
import { fileOf, siteKey } from '../../model';
import { describeRight, labelOf, labelOfSubject } from '../../wording';
import { stackOf } from '../plan/order';
import { Item } from '../simulation/items';
import { Timeline } from '../simulation/timeline';
import { UnplannedChange } from '../simulation/unplanned-changes';

const BY_NEITHER = 'which neither the old nor the new templates give';

/** Turns the simulator's unplanned changes into hazards, one for each resource that causes some. */
export function* unplannedHazards(
  timeline: Timeline, unplanned: readonly UnplannedChange[], others: readonly Hazard[],
): Generator<Hazard> {
  const ofKind = (kind: UnplannedChange['kind'], when: UnplannedChange['when']): UnplannedChange[] =>
    unplanned.filter((change) => change.kind === kind && change.when === when);
  const byCause = (list: readonly UnplannedChange[]): UnplannedChange[][] =>
    [...groupBy(list, (change) => siteKey(causeOf(timeline, change).site)).values()];

  for (const group of byCause(ofKind('gain', 'after'))) yield lastingGain(timeline, group);
  for (const group of byCause(ofKind('gain', 'during'))) yield temporaryGain(timeline, group);

  const reported = new Set(
    others.flatMap(({ at, remedy }) => [at, ...(remedy?.remove?.map(({ site }) => site) ?? [])]).map(siteKey),
  );
  const isReported = (item: Item): boolean => reported.has(siteKey(item.site))
    || timeline.lifetimeOf(item).ends.some((end) => reported.has(siteKey(end.item.site)));
  const gaps = ofKind('loss', 'during').filter(({ causes }) => !causes.some(isReported));
  const canOverlap = gaps.length > 0 && isOnlyGrantsAndFilters(timeline);
  for (const group of byCause(gaps)) yield gap(timeline, group, canOverlap);
}

/** The cause to report a change at. It prefers a column's tag, then any other tag, then a table, and then a grant. */
function causeOf(timeline: Timeline, { causes }: UnplannedChange): Item {
  const rankOf = (item: Item): number => {
    if (!timeline.changeOf(item)) return 4;
    if (item.kind === 'association') return item.part.object?.columns ? 0 : 1;
    return item.kind === 'object' ? 2 : 3;
  };
  return causes.reduce((best, item) => rankOf(item) < rankOf(best) ? item : best);
}

function describe(unplanned: readonly UnplannedChange[], verb: string): string {
  const first = unplanned.slice(0, MAX_LISTED)
    .flatMap((change) => subjectsIn(change, MAX_LISTED).map((subject) => ({ ...change, subject })));
  const word = ({ right, subject }: Holding): string =>
    `${labelOf(right.principal)} ${verb} ${describeRight(right)} on ${labelOfSubject(subject)}`;
  return listSome(first, word, countRights(unplanned));
}

const isSure = ({ right }: UnplannedChange): boolean => right.doubts.length === 0;

function lastingGain(timeline: Timeline, gains: readonly UnplannedChange[]): Hazard {
  return {
    rule: 'unplanned-gain',
    severity: gains.some(isSure) ? 'error' : 'warning',
    at: causeOf(timeline, gains[0]).site,
    message: `After the deploy, ${describe(gains, 'can be left with')}, ${BY_NEITHER}.`,
    advice: 'It comes from what the deploy undoes or leaves behind. Follow the steps of that finding.',
  };
}

function temporaryGain(timeline: Timeline, gains: readonly UnplannedChange[]): Hazard {
  const grants = uniqueBy(gains.flatMap(({ right }) => grantOf(right) ?? []), siteKey);
  const cause = causeOf(timeline, gains[0]);
  const unconfirmed = cause.kind === 'association' && timeline.changeOf(cause)?.action === 'replace'
    ? ' AWS declares that a changed tag comes off before the new value goes on; no published trace confirms it.' : '';
  const doubt = gains.some(isSure) ? '' : ' The templates do not settle whether it does.';
  return {
    rule: 'unplanned-gain',
    severity: 'warning',
    at: cause.site,
    message: `During the deploy, ${describe(gains, 'can hold')}, ${BY_NEITHER}.${doubt}${unconfirmed}`,
    remedy: {
      remove: grants.flatMap((grant) => timeline.before.at(grant)),
      defer: grants.flatMap((grant) => timeline.after.at(grant)),
    },
  };
}

/** Whether the deploy changes no table, tag association or share. If so, keeping an old grant opens nothing new. */
function isOnlyGrantsAndFilters({ olds, news }: Timeline): boolean {
  return [...olds, ...news].every((item) => item.kind === 'object' ? item.site.type !== 'table'
    : item.kind !== 'association' && !(item.kind === 'grant' && isAccountOrWider(item.site.principal)));
}

function gap(timeline: Timeline, gaps: readonly UnplannedChange[], canOverlap: boolean): Hazard {
  const causes = [...new Set(gaps.flatMap((each) => each.causes))].filter((item) => timeline.changeOf(item));
  const isAcrossStacks = new Set(causes.map(({ site }) => stackOf(site))).size > 1;
  const leaving = causes.filter((item) => timeline.changeOf(item)?.action === 'delete');
  // What a kept grant names must be kept too, and one logical ID cannot hold both the old and the new.
  const named = leaving.flatMap((item) => timeline.lifetimeOf(item).ends.map((end) => end.item));
  const isEdited = [...causes, ...named].some((item) => timeline.changeOf(item)?.action === 'replace');
  const hasPlace = leaving.every(({ site }) => timeline.plan.after.templates.has(fileOf(site)));
  // Deleting a kept grant later would revoke the one that has taken its place.
  const hasSuccessor = leaving.flatMap(({ site }) => timeline.before.at(site))
    .some(({ physicalId }) => timeline.after.withPhysicalId(physicalId).length > 0);
  const canKeep = canOverlap && leaving.length > 0 && hasPlace && !isEdited && !hasSuccessor;
  return {
    rule: 'access-gap',
    severity: isAcrossStacks ? 'warning' : 'info',
    at: causeOf(timeline, gaps[0]).site,
    message: `During the deploy, ${describe(gaps, 'can be without')}, which both the old and the new templates give.`,
    advice: canKeep ? undefined : 'Deploy when a gap does no harm.',
    remedy: canKeep ? { keep: leaving } : undefined,
  };
}
