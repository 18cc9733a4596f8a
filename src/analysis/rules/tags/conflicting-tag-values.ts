import { append, compare, describeObject, isKnown, keyText, objectKey, quote } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { coexist, Lake, mayDeployApart, Site } from '../../model';
import { nameOf } from '../../wording';

export const conflictingTagValues: Rule = {
  name: 'conflicting-tag-values',
  finds: 'Two values of one LF-Tag on one database, table or column, in one association or in two. An error.',
  why: 'An object holds one value for each key, so the deploy fails or the later value replaces the earlier.',
  fix: 'Keep one value, or use two keys.',
  page: guidePage('TBAC-assigning-tags'),
  *check(lake: Lake): Generator<Problem> {
    const given = new Map<string, Array<{ site: Site; value: string }>>();
    for (const site of lake.associations.filter(isKnown)) {
      const pairs = site.tags.flatMap((tag) => tag.tags ?? []).flatMap(({ key, values }) => values.map((value) => ({ key, value })));
      // A table and each of its columns are tagged apart.
      for (const column of site.object.columns?.names ?? ['']) {
        for (const { key, value } of pairs) {
          const slot = keyText([site.region, column, key], objectKey(site.object));
          const other = given.get(slot)?.find((each) =>
            compare(each.value, value) === 'different' && coexist(each.site, site) && !mayDeployApart(each.site, site));
          append(given, slot, { site, value });
          if (!other) continue;
          yield {
            severity: 'error',
            at: site,
            related: other.site,
            message: `${nameOf(site)} tags ${describeObject(site.object)} with ${quote(`${key}=${value}`)}, `
              + `and ${other.site === site ? 'also' : `${nameOf(other.site)} tags it`} with ${quote(`${key}=${other.value}`)}.`,
            fix: 'Keep one value for each key, or use two keys.',
          };
        }
      }
    }
  },
};
