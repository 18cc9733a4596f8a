import { Grant } from './entities';
import { indexKeyOf } from './principal-index';
import { IndexKey, Matches, SymbolIndex } from './symbol-index';
import { CatalogObject, mayOverlap, Principal } from '../../catalog';

/** Indexes a database apart from its tables. No table has an empty name. */
const THE_DATABASE = '';

/** The index path of exactly this object, where an unsettled part matches anything. */
export function pathOf(object: CatalogObject | undefined): IndexKey[] {
  return [object?.database, object?.kind === 'database' ? THE_DATABASE : object?.table];
}

/** The index path of an object and all that it holds. */
export function pathWithin(object: CatalogObject): IndexKey[] {
  return [object.database, object.table];
}

/** Finds grants by the names of their objects, and by their principals. Each index is built when first asked. */
export class GrantIndex {
  private byObject?: SymbolIndex<Grant>;
  private byPrincipal?: SymbolIndex<Grant>;
  private byVaguePrincipal?: SymbolIndex<Grant>;

  constructor(private readonly grants: readonly Grant[]) {}

  /** The grants that may have these names, to this principal or to anyone. */
  public find([database, table]: readonly IndexKey[], principal?: Principal): Matches<Grant> {
    if (!principal) {
      this.byObject ??= SymbolIndex.of(this.grants, ({ object }) => pathOf(object));
      return this.byObject.find([database, table]);
    }
    const mayBeOwn = (grant: Grant): boolean => mayOverlap(grant.principal, principal);
    const key = indexKeyOf(principal);
    this.byPrincipal ??= SymbolIndex.of(this.grants, (grant) => [indexKeyOf(grant.principal), ...pathOf(grant.object)]);
    const all = this.byPrincipal.find([key, database, table]);
    if (key !== undefined) return all.where(mayBeOwn);

    // It may be anyone, and its own grants are the likeliest to end a search.
    this.byVaguePrincipal ??= SymbolIndex.of(this.grants.filter((grant) => indexKeyOf(grant.principal) === undefined),
      (grant) => [grant.principal.name, ...pathOf(grant.object)]);
    return all.startingWith(this.byVaguePrincipal.find([principal.name, database, table]).alike).where(mayBeOwn);
  }
}
