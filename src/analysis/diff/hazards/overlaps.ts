import { isGrant } from './grants';
import { Hazard, isDeletedBefore, nameItem, removedItems } from './hazard';
import { groupBy, principalId, withoutLabels } from '../../../catalog';
import { describeItem, GrantItem, tagKeyOf } from '../simulation/items';
import { Timeline } from '../simulation/timeline';

/**
 * A key for what a grant covers, and the keys of the wider grants that would include it. All tables include each table
 * and its filters, a table includes its filters, and all of a tag's values include each value.
 */
function scopesOf({ site, object }: GrantItem): { own?: string; wider: string[] } {
  const holder = withoutLabels(
    [site.place.account, site.region, principalId(site.principal), object.catalogId].join('\r'),
  );
  const [database, table] = [[object.database], [object.database, object.table]]
    .map((names) => `${holder}\r${withoutLabels(names.join('\r'))}`);
  const tag = `${holder}\r\r${withoutLabels(tagKeyOf(object))}`;
  switch (object.kind) {
    case 'all-tables': return { own: database, wider: [] };
    case 'table': case 'columns': return { own: table, wider: [database] };
    case 'data-filter': return { wider: [database, table] };
    case 'tag': return object.tags?.[0].values[0] === '*' ? { own: tag, wider: [] } : { wider: [tag] };
    default: return { wider: [] };
  }
}

/** One deploy that trades a principal's grant for a wider or a narrower one on the same data. */
export function* overlapHazards(timeline: Timeline): Generator<Hazard> {
  const made = timeline.news.filter(isGrant)
    .filter((now) => timeline.lifetimeOf(now).start && timeline.before.withPhysicalId(now.physicalId).length === 0);
  const byOwn = groupBy(made, (now) => scopesOf(now).own);
  const byWider = groupBy(made.flatMap((now) => scopesOf(now).wider.map((key) => ({ key, now }))), ({ key }) => key);

  for (const old of removedItems(timeline).filter(isGrant)) {
    if (!timeline.changeOf(old)?.end || timeline.after.withPhysicalId(old.physicalId).length > 0) continue;
    const { own, wider } = scopesOf(old);
    const narrower = own === undefined ? [] : (byWider.get(own) ?? []).map(({ now }) => now);
    const conflicting = [...wider.flatMap((key) => byOwn.get(key) ?? []), ...narrower]
      .find((now) => !isDeletedBefore(timeline, old, now));
    if (!conflicting) continue;
    yield {
      rule: 'overlapping-change',
      severity: 'warning',
      at: conflicting.site,
      message: `${nameItem(conflicting)} takes the place of ${describeItem(old)}, `
        + 'and can be made while that one exists. '
        + 'AWS does not say whether it is then refused, or revoked with the old one.',
      remedy: { remove: [old] },
    };
  }
}
