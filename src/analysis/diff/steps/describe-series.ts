import { Deploy } from './series';
import { Advice, listSome, uniqueBy } from '../../../catalog';
import { siteKey } from '../../model';
import { importsOf } from '../plan/imports';
import { describeItem, Item } from '../simulation/items';

export function listItems(items: readonly Item[]): string {
  return listSome(uniqueBy(items, ({ site }) => siteKey(site)), describeItem);
}

/** Each deploy of a series, as what to change since the one before. */
export function describeSeries(series: readonly Deploy[]): Advice[] {
  return series.map((deploy, index) => describeDeploy(deploy, series[index - 1]));
}

function describeDeploy({ templates, without, unretained, keeping }: Deploy, previous: Deploy | undefined): Advice {
  if (unretained.length > 0 && !previous) {
    return `Before the change, take the retention off ${listItems(unretained)}, and deploy.`;
  }
  if (templates === 'old') return describeRemoval(lacking(without, previous?.without), previous === undefined);
  if (previous?.templates === 'new') {
    const added = lacking(previous.without, without);
    return added.length > 0
      ? `Add ${listItems(added)}, and deploy.`
      : `Remove ${listItems(previous.keeping)}, and deploy.`;
  }
  if (keeping.length > 0) return `Make the change, but keep ${listItems(keeping)}, and deploy.`;
  return without.length > 0 ? `Make the change, but without ${listItems(without)}, and deploy.`
    : 'Make the change in full, and deploy.';
}

function describeRemoval(items: readonly Item[], isFirst: boolean): Advice {
  const step = `${isFirst ? 'Before the change, remove' : 'Remove'} ${listItems(items)}, and deploy.`;
  if (!items.some(({ site }) => importsOf(site).length > 0)) return step;
  return { inApp: `${step} Keep each export that was imported for it, with exportValue().`, inTemplate: step };
}

function lacking(items: readonly Item[], others: readonly Item[] = []): Item[] {
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
}
