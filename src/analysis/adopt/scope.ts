import { Candidate } from './adoption';
import { databaseOf, didYouMean, display, isKnown, Located, quote, tableOf } from '../../catalog';
import { isSpelled, subjectId } from '../access';
import { Lake } from '../model';
import { UnknownNameError } from '../search';

/**
 * What belongs to the databases of some names. A link goes with its target, since neither's grants work without the
 * other's. Tags, grants by tags, locations and the catalog belong to no one database.
 */
export function scopeOf(lake: Lake, databases: readonly string[]): (site: Candidate) => boolean {
  if (databases.length === 0) return () => true;
  const wanted = databases.map((name) => name.toLowerCase());
  const mentioned = [...lake.declared, ...lake.uses, ...lake.links.map(({ target }) => target)];
  const known = new Set(mentioned.flatMap(({ object }) =>
    object.database === undefined ? [] : display(object.database)));
  const unknown = wanted.find((name) => ![...known].some((each) => isSpelled(each, name)));
  if (unknown !== undefined) {
    throw new UnknownNameError(`--database names ${quote(unknown)}, which the inputs do not hold. `
      + didYouMean(unknown, [...known], 'Pass the name of a database or of a link to one.'));
  }

  const isNamed = ({ object }: Located): boolean =>
    object.database !== undefined && wanted.some((name) => isSpelled(object.database, name));
  const linked = new Set(lake.links.filter((link) => isNamed(link) || isNamed(link.target))
    .flatMap((link) => [subjectId(link), subjectId(link.target)]));
  const isLinked = ({ object, region }: Located): boolean => object.database !== undefined
    && [databaseOf(object), tableOf(object)].some((holder) => linked.has(subjectId({ object: holder, region })));
  // What cannot be told may be in any of them.
  return (site) => !isKnown(site) || isNamed(site) || isLinked(site);
}
