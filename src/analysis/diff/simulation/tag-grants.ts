import { tagKeyOf } from './items';
import { append, Located, withoutLabels } from '../../../catalog';
import { KnownGrant, Lake } from '../../model';

/** Tells an LF-Tag from those of other keys, catalogs and Regions. */
export function tagIdOf({ object, region }: Located, key: string = tagKeyOf(object)): string {
  return withoutLabels([region, object.catalogId, key].join('\r'));
}

/** A lake's grants by LF-Tag expression, under the id of each tag in the expression. */
export function grantsByTag(lake: Lake): Map<string, KnownGrant[]> {
  const byTag = new Map<string, KnownGrant[]>();
  for (const grant of lake.knownGrants) {
    if (!grant.object.kind.startsWith('tagged-')) continue;
    for (const { key } of grant.object.tags ?? []) append(byTag, tagIdOf(grant, key), grant);
  }
  return byTag;
}
