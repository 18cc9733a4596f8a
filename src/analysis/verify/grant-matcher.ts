import {
  append, CatalogObject, certainRemainder, definitionKey, isLiteral, isOpaque, objectKey, Principal, principalKey,
  remember,
} from '../../catalog';
import { Grant, privilegesOf } from '../model';
import { GeneratedNames } from '../readers';

/** What one principal holds on one object in an account, beside what the templates say that it should. */
interface GrantMatch {
  readonly live: Grant[];
  readonly declared: Grant[];
  /** Declared grants that may be this one, but hold a value that only a deployment knows. */
  readonly possible: Grant[];
}

/** A tag's values, like a table's columns, limit a grant and do not tell it from another. */
function keyOf(object: CatalogObject | undefined): string[] {
  return !object ? [] : object.kind === 'tag' ? definitionKey(object) : objectKey(object);
}

function textsOf({ principal, object, permissions, grantable }: Grant): string[] {
  return [...principalKey(principal), ...object ? objectKey(object) : [], ...object?.columns?.names ?? [], ...permissions, ...grantable];
}

/**
 * Matches the declared grants of one account and Region with the live ones, by principal and object.
 *
 * A declared grant with literal values has one match. One that holds a name which CloudFormation generates is matched
 * if at most one live grant fits that name. Any other is `unjudged`, and counts as a possible source of every live
 * grant that it may be, so that neither is wrongly reported.
 */
export class GrantMatcher {
  /** The declared grants that cannot be said to be there or not. */
  public readonly unjudged = new Set<Grant>();
  private readonly byKey = new Map<string, GrantMatch>();
  private readonly byObject = new Map<string, GrantMatch[]>();
  private readonly byPrincipal = new Map<string, GrantMatch[]>();

  constructor(live: readonly Grant[], private readonly names: GeneratedNames) {
    for (const grant of live) {
      const match = this.matchOf(grant);
      // A live grant with an unknown part is of a kind that no template can write, so it is no candidate for a match.
      if (match.live.push(grant) > 1 || !grant.object || !textsOf(grant).every(isLiteral)) continue;
      append(this.byObject, JSON.stringify(keyOf(grant.object)), match);
      append(this.byPrincipal, JSON.stringify(principalKey(grant.principal)), match);
    }
  }

  public get all(): Iterable<GrantMatch> {
    return this.byKey.values();
  }

  public heldBy(principal: Principal): Grant[] {
    return (this.byPrincipal.get(JSON.stringify(principalKey(principal))) ?? []).flatMap(({ live }) => live);
  }

  public heldOn(principal: Principal, object: CatalogObject): readonly Grant[] {
    return this.byKey.get(JSON.stringify([principalKey(principal), keyOf(object)]))?.live ?? [];
  }

  /** Whether the declared grants may give all that a live one does. */
  public declares(live: Grant): boolean {
    const { declared, possible } = this.matchOf(live);
    const grants = [...declared, ...possible];
    return grants.length > 0 && !certainRemainder(privilegesOf(live), grants.map(privilegesOf));
  }

  /** @param isNew whether the grant is known not to be deployed, so that no made-up name in it need exist */
  public declare(grant: Grant, isNew: boolean): void {
    const texts = textsOf(grant);
    const isSettled = grant.object !== undefined && grant.conditions.length === 0 && !texts.some(isOpaque);
    const candidates = isSettled && (isNew || texts.every(isLiteral)) ? [] : this.candidatesFor(grant);
    if (isSettled && candidates.length <= 1) {
      (candidates[0] ?? this.matchOf(grant)).declared.push(grant);
    } else {
      this.unjudged.add(grant);
      for (const match of candidates) match.possible.push(grant);
    }
  }

  private matchOf({ principal, object, unknownObject }: Grant): GrantMatch {
    const key = JSON.stringify([principalKey(principal), unknownObject ?? keyOf(object)]);
    return remember(this.byKey, key, () => ({ live: [], declared: [], possible: [] }));
  }

  private candidatesFor({ principal, object }: Grant): GrantMatch[] {
    const [who, what] = [principalKey(principal), keyOf(object)];
    const near = object && what.every(isLiteral) ? this.byObject.get(JSON.stringify(what))
      : who.every(isLiteral) ? this.byPrincipal.get(JSON.stringify(who)) : [...this.byObject.values()].flat();
    // An unknown list of tags may be of any length, so only their catalog and kind are compared.
    const compared = object?.tags && !what.every(isLiteral) ? what.slice(0, 2) : what;
    const mayBe = (live: Grant): boolean => this.names.comparePrincipals(principal, live.principal) !== 'different'
      && compared.every((text, index) => this.names.compare(text, keyOf(live.object)[index] ?? '') !== 'different');
    return (near ?? []).filter(({ live }) => mayBe(live[0]));
  }
}
