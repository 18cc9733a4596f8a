import { groupBy, remember } from '../../catalog';
import { isResource, Lake, Site } from '../model';

/** The CDK Stage that a site is in. */
export function stageOf(site: Site): string | undefined {
  return isResource(site) ? site.origin.template.top.source.stage : undefined;
}

const byLake = new WeakMap<Lake, Map<string, string>>();

/** The one Stage that has a part of the lake in an account, by which people know it. Other Stages there do not count. */
export function stageOfAccount(lake: Lake, account: string): string | undefined {
  return remember(byLake, lake, () => {
    const staged = [...lake.grants, ...lake.declared].filter((site) => stageOf(site) !== undefined);
    return new Map([...groupBy(staged, ({ place }) => place.account)].flatMap(([id, sites]) => {
      const [stage = '', ...others] = new Set(sites.map(stageOf));
      return others.length === 0 ? [[id, stage]] : [];
    }));
  }).get(account);
}
