import { groupBy, isAccountOrWider, Principal, principalId, remember } from '../../catalog';

/**
 * Whose rights on a table are asked for. Asking for everyone's on every table takes readers times tables. So a caller
 * asks for the `common` rights once for a class of tables, and on each table only about a few principals, by their ids.
 * The common rights leave out the grants that name the table, except for shares, which limit what others hold.
 */
export type Holders = 'common' | ReadonlySet<string>;

interface Held {
  readonly principal: Principal;
}

/** So short a list is scanned sooner than it is indexed. */
const FEW = 8;

const indexes = new WeakMap<readonly Held[], Map<string, Held[]>>();

/** The entries of a list that belong to some holders. A list is indexed once, so it must not change. */
export function heldBy<T extends Held>(list: readonly T[], holders: Holders | undefined): readonly T[] {
  if (holders === undefined || holders === 'common' || list.length === 0) return list;
  if (list.length <= FEW) return list.filter(({ principal }) => holders.has(principalId(principal)));
  const index = remember(indexes, list, () => groupBy(list, ({ principal }) => principalId(principal)));
  const ids = holders.size < index.size ? [...holders] : [...index.keys()].filter((id) => holders.has(id));
  return ids.flatMap((id) => index.get(id) as T[] | undefined ?? []);
}

/** Whether a grant to this principal may be what lets another account grant in turn. */
export function mayReceiveShares(principal: Principal): boolean {
  return isAccountOrWider(principal) || principal.kind === 'unknown';
}
