import { Hazard } from './hazard';
import { append, groupBy, quote } from '../../../catalog';
import { isResource } from '../../model';
import { exportsOf, importsOf } from '../plan/imports';
import { stackOf } from '../plan/order';
import { isSame } from '../plan/sameness';
import { Item } from '../simulation/items';
import { Timeline } from '../simulation/timeline';
import { listItems } from '../steps/describe-series';

/** The hazards of a value that one stack reads from another, when that value changes or is removed. */
export function* acrossStackHazards(timeline: Timeline): Generator<Hazard> {
  const blocking = [...exportsInUse(timeline)];
  yield* blocking;

  const reported = new Set(blocking.flatMap(({ remedy }) => remedy?.remove ?? []));
  const stale = timeline.olds
    .filter((old) => timeline.changeOf(old)?.action === 'skip' && !reported.has(old) && old.kind !== 'tag-value');
  for (const [stack, items] of groupBy(stale, ({ site }) => stackOf(site))) {
    yield {
      rule: 'stack-skipped',
      severity: 'error',
      at: items[0].site,
      message: `Stack ${stack} is unchanged, so it is not deployed, though a value that it reads from another stack `
        + `changes. It keeps the old value in ${listItems(items)}.`,
      remedy: { remove: items },
    };
  }
}

function* exportsInUse(timeline: Timeline): Generator<Hazard> {
  const changed = changedExports(timeline);
  if (changed.size === 0) return;
  const importers = new Map<string, Item[]>();
  for (const old of timeline.before.where(
    (site) => isResource(site) && importsOf(site).some((id) => changed.has(id)),
  )) {
    if (old.kind === 'identity' || old.kind === 'inline-policy') continue;
    for (const id of new Set(importsOf(old.site))) append(importers, id, old);
  }

  const { order } = timeline;
  for (const [id, { name, stack }] of changed) {
    const keepsImport = (old: Item): boolean => timeline.changeOf(old)?.action === 'abandon'
      || timeline.after.at(old.site).some(({ site }) => importsOf(site).includes(id));
    const users = (importers.get(id) ?? []).filter(
      (old) => keepsImport(old) || !order.deploysBefore(stackOf(old.site), stack),
    );
    if (users.length === 0) continue;
    const isCertain = users.some((old) => keepsImport(old) || order.deploysBefore(stack, stackOf(old.site)));
    const unless = isCertain ? '' : `, unless stack ${stackOf(users[0].site)} happens to deploy first`;
    yield {
      rule: 'export-in-use',
      severity: isCertain ? 'error' : 'warning',
      at: users[0].site,
      message:
        `Stack ${stack} changes or removes its export ${quote(name)}, which is imported for ${listItems(users)}. `
        + `CloudFormation refuses that${unless}.`,
      remedy: { remove: users },
    };
  }
}

function changedExports({ before, after }: Timeline): Map<string, { name: string; stack: string }> {
  const news = new Map(after.lake.templates.map((template) => [template.source.file, template]));
  const changed = new Map<string, { name: string; stack: string }>();
  for (const template of before.lake.templates) {
    const [stack, successor] = [template.top.source.file, news.get(template.source.file)];
    if (!news.has(stack)) continue;
    const kept = successor && exportsOf(successor);
    for (const [id, { name, value }] of exportsOf(template)) {
      if (!isSame(value, kept?.get(id)?.value)) changed.set(id, { name, stack });
    }
  }
  return changed;
}
