import { groupBy, remember } from '../../catalog';
import { isResource, Lake, Site } from '../model';

/** The CDK Stage that a site is in. */
export function stageOf(site: Site): string | undefined {
  return isResource(site) ? site.origin.template.top.source.stage : undefined;
}

const byLake = new WeakMap<Lake, Map<string, string>>();

/** The one Stage that has stacks in an account, by which people know it. A pipeline's own stacks there are in none. */
export function stageOfAccount(lake: Lake, account: string): string | undefined {
  return remember(byLake, lake, () => {
    const staged = groupBy(lake.templates.filter(({ top }) => top.source.stage !== undefined), ({ place }) => place.account);
    return new Map([...staged].flatMap(([id, templates]) => {
      const [stage = '', ...others] = new Set(templates.map(({ top }) => top.source.stage));
      return others.length === 0 ? [[id, stage]] : [];
    }));
  }).get(account);
}
