import { isGrant, isOnSameResource } from './grants';
import { Hazard, isRetained, isSameResource, nameItem, removedItems } from './hazard';
import { legacyGrantReleased } from './legacy-grants';
import { groupBy } from '../../../catalog';
import { isResource, siteKey } from '../../model';
import { dig } from '../../template';
import { describeGrant } from '../../wording';
import { stackOf } from '../plan/order';
import { Item } from '../simulation/items';
import { Timeline } from '../simulation/timeline';

/** The grants, tag associations and administrators that leave the templates but stay in the account. */
export function* leftBehindHazards(timeline: Timeline): Generator<Hazard> {
  const gone = removedItems(timeline);
  const abandoned = gone.filter((old) => old.kind === 'grant' && timeline.changeOf(old)?.action === 'abandon');
  for (const [stack, grants] of groupBy(abandoned, ({ site }) => stackOf(site))) yield stackLeft(stack, grants);
  if (gone.some(({ kind }) => kind === 'association')) yield* retainedTagGrants(timeline);

  for (const old of gone.filter((each) => timeline.stays(each))) {
    const successors = timeline.after.withPhysicalId(old.physicalId);
    // A grant that is retained on replacement keeps its old permissions beside the new ones.
    const isTakenOver = successors.some((now) =>
      !isGrant(old) || (isGrant(now) && !isSameResource(old, now) && isOnSameResource(old.site, now.site)));
    const isMadeAgain = successors.some((now) => isSameResource(old, now));
    if (old.kind === 'association' && isMadeAgain && isRetained(timeline, old)) yield replacedTag(old);
    if (isTakenOver) continue;
    if (old.kind === 'association') yield keptTag(old, whyOf(timeline, old));
    if (old.kind === 'administrator') yield keptAdministrator(old);
    if (isGrant(old) && old.site.legacy && timeline.changeOf(old)?.action === 'delete') {
      yield legacyGrantReleased(old);
    } else if (old.kind === 'grant' && timeline.changeOf(old)?.action !== 'abandon') {
      yield {
        rule: 'grant-retained',
        severity: 'warning',
        at: old.site,
        message: `${describeGrant(old.site)}. ${whyOf(timeline, old)}, so it stays live.`
          + (successors.length > 0 ? ' A rollback deletes the new grant, which can revoke this one too.' : ''),
        remedy: { remove: [old] },
      };
    }
  }
}

function whyOf(timeline: Timeline, old: Item): string {
  switch (timeline.changeOf(old)?.action) {
    case 'abandon': return `Its stack ${stackOf(old.site)} is gone from the app`;
    case 'replace': return 'It is replaced, and its UpdateReplacePolicy retains the old one';
    default: return 'It is removed, but it or its nested stack is retained';
  }
}

function stackLeft(stack: string, grants: readonly Item[]): Hazard {
  return {
    rule: 'stack-left',
    severity: 'error',
    at: grants[0].site,
    message: `Stack ${stack} is gone, with ${new Set(grants.map(({ site }) => siteKey(site))).size} of the grants. `
      + 'A deploy does not delete it, so they stay live.',
    advice: 'If it was only renamed, give it its deployed name as its stack name.',
    remedy: { remove: grants },
    stackLeft: stack,
  };
}

function keptTag(old: Item, why: string): Hazard {
  const message = `${nameItem(old)} stays in the account. ${why}.`;
  return { rule: 'resource-retained', severity: 'warning', at: old.site, message, remedy: { remove: [old] } };
}

/** A rollback keeps a new grant that is retained, and puts the old tags back under it. */
function* retainedTagGrants({ after, plan }: Timeline): Generator<Hazard> {
  for (const at of after.lake.knownGrants.filter(({ object }) => object.tags).filter(isResource)) {
    const policy = dig(at.origin.template.resources, at.origin.logicalId, 'DeletionPolicy');
    if (policy !== 'Retain' || !plan.changeOf(at)?.start) continue;
    yield {
      rule: 'grant-retained',
      severity: 'warning',
      at,
      message: `${describeGrant(at)}. It is retained, so a rollback keeps it, and it then matches by the old tags.`,
      advice: 'Change the tags in one deploy and add it in the next, or use RetainExceptOnCreate.',
    };
  }
}

function replacedTag(old: Item): Hazard {
  return {
    rule: 'resource-retained',
    severity: 'warning',
    at: old.site,
    message: `${nameItem(old)} is retained and made again. A rollback deletes the new one, which takes the tag off, `
      + 'and the data then inherits another value.',
    advice: 'Take the retention off in a deploy of its own first.',
  };
}

function keptAdministrator(old: Item): Hazard {
  return {
    rule: 'resource-retained',
    severity: 'warning',
    at: old.site,
    message: `${nameItem(old)} leaves the templates and stays an administrator, `
      + 'because settings that are appended or retained take nobody off the list.',
    advice: 'Take it off the list in the console or with put-data-lake-settings, before its role is deleted.',
  };
}
