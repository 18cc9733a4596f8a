import { groupBy } from '../../../catalog';
import { Subject } from '../../access';
import { isResource, Lake, Resource, Site } from '../../model';
import { valueAt } from '../../template';
import { Change } from '../comparer';
import { PathChange } from '../path-changes';
import { isSame } from '../plan/sameness';
import { Timeline } from '../simulation/timeline';

/** The two lakes that are compared. */
export interface Sides {
  readonly before: Lake;
  readonly after: Lake;
  /** Undefined where a side was read from an account. Then nothing is deployed, and every finding is a note. */
  readonly timeline?: Timeline;
}

/** The two lakes, with the changes in rights that the diff lists already, which need no further note. */
export interface Compared extends Sides {
  readonly gained: readonly Change[];
  readonly lost: readonly Change[];
  /** The subjects of those changes. */
  readonly subjects: readonly Subject[];
  readonly paths: readonly PathChange[];
}

export interface Pair<T> {
  readonly olds: readonly T[];
  readonly news: readonly T[];
}

/**
 * Pairs the entities of the two sides by key. When templates are compared with an account, what only the account has is
 * left out, since the templates do not claim to hold everything.
 */
export function paired<T>(
  { before, after }: Sides, of: (lake: Lake) => readonly T[], keyOf: (each: T) => string,
): Array<Pair<T>> {
  const [olds, news] = [groupBy(of(before), keyOf), groupBy(of(after), keyOf)];
  const isPartial = before.templates.length === 0 && after.templates.length > 0;
  return [...new Set([...isPartial ? [] : olds.keys(), ...news.keys()])]
    .map((key) => ({ olds: olds.get(key) ?? [], news: news.get(key) ?? [] }));
}

/** Whether two resources differ in any of some properties, given as paths. An option that is left out is off. */
export function differsIn(old: Site, now: Site, paths: readonly string[]): boolean {
  if (!isResource(old) || !isResource(now)) return false;
  const read = ({ origin }: Resource, path: string): unknown =>
    valueAt(origin.properties, ...path.split('.')) ?? 'false';
  return paths.some((path) => !isSame(read(old, path), read(now, path)));
}
