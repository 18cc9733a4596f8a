import { IndexKey, Matches, SymbolIndex } from './symbol-index';
import { isGroup, Principal } from '../../catalog';

/** Undefined for a principal that may stand for others. */
export function indexKeyOf(principal: Principal): IndexKey {
  return principal.kind === 'unknown' || isGroup(principal) ? undefined : principal.name || principal.account;
}

/** So few searches take less time as scans than building the index does. */
const SCANS = 8;

/** Finds the items whose principals may be, hold or belong to another. It can give others too. */
export class PrincipalIndex<T> {
  private index?: SymbolIndex<T>;
  private searches = 0;

  constructor(private readonly items: readonly T[], private readonly principalOf: (item: T) => Principal) {}

  public near(principal: Principal): Matches<T> {
    if (++this.searches <= SCANS) return new Matches((test) => this.items.find(test));
    this.index ??= SymbolIndex.of(this.items, (item) => [indexKeyOf(this.principalOf(item))]);
    return this.index.find([indexKeyOf(principal)]);
  }
}
