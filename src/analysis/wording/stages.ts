import { groupBy, remember } from '../../catalog';
import { isResource, Lake, Site } from '../model';

/** The CDK Stage that a site is in. */
export function stageOf(site: Site): string | undefined {
  return isResource(site) ? site.origin.template.top.source.stage : undefined;
}

const byLake = new WeakMap<Lake, Map<string, string>>();

/** The Stage that all of an account's stacks are in, by which people know that account. */
export function stageOfAccount(lake: Lake, account: string): string | undefined {
  return remember(byLake, lake, () => new Map([...groupBy(lake.templates, ({ place }) => place.account)].flatMap(([id, templates]) => {
    const [stage, ...others] = new Set(templates.map(({ top }) => top.source.stage));
    return stage !== undefined && others.length === 0 ? [[id, stage]] : [];
  }))).get(account);
}
