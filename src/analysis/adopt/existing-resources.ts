import { Definition } from './adoption';
import { definitionsIn, keyOfDefinition } from './definitions';
import {
  allOf, anyOf, compare, groupBy, isLiteral, keyText, Match, objectKey, Principal, remember,
} from '../../catalog';
import { Rule } from '../findings';
import { Grant, isResource, Lake, Link, mayDeployApart, siteKey } from '../model';
import { GeneratedNames } from '../readers';
import { restrictionOverridden } from '../rules/columns/restriction-overridden';
import { duplicateGrant } from '../rules/grants/duplicate-grant';
import { duplicateDefinition } from '../rules/tags/duplicate-definition';

type Entity = Link | Grant;

function principalOf(entity: Entity): Principal | undefined {
  return 'principal' in entity ? entity.principal : undefined;
}

/** The constructs refuse the pairs that these rules find. Each text completes "Not adopted, because ...". */
const CONFLICTS = new Map<Rule, string>([
  [duplicateGrant, 'the principal has another grant on that resource, and deleting either revokes both. '
    + 'Make them one first'],
  [duplicateDefinition, 'another link has its name'],
  [restrictionOverridden, 'a wider grant to the same principal undoes its limit. Remove one first'],
]);

/** A name to index an entity by. Undefined if the name is unknown, so that the entity may match any other. */
function bucketOf(entity: Entity): string | undefined {
  const name = principalOf(entity)?.name ?? entity.object?.database;
  return name !== undefined && isLiteral(name) ? name : undefined;
}

function placedKey(site: Definition): string[] {
  return [site.place.account, ...keyOfDefinition(site)];
}

/** Tells whether something is already in a template, or conflicts with another resource of the inputs. */
export class ExistingResources {
  /** By `siteKey`, why a resource cannot be adopted together with another. */
  public readonly conflicts = new Map<string, string>();
  private readonly declared: Map<string | undefined, Entity[]>;
  /** The templates' definitions by key. Those that hold an unknown are under undefined. */
  private readonly definitions: Map<string | undefined, Definition[]>;
  private readonly names: GeneratedNames;

  constructor(lake: Lake) {
    this.names = new GeneratedNames(lake.templates);
    this.declared = groupBy([...lake.links, ...lake.grants].filter(isResource), bucketOf);
    this.definitions = groupBy(definitionsIn(lake).filter(isResource), (site) =>
      site.object && placedKey(site).every(isLiteral) ? keyText(placedKey(site)) : undefined);
    for (const [rule, reason] of CONFLICTS) {
      for (const { at, related = at } of rule.check(lake)) {
        // An account's own grants are judged apart from any template's.
        if (isResource(at) !== isResource(related) || mayDeployApart(at, related)) continue;
        // Legacy grants are merged, or refused together.
        if (rule === duplicateGrant && [at, related].every((site) => 'legacy' in site && site.legacy)) continue;
        // The wider grant is sound in itself.
        const sites = rule === restrictionOverridden ? [at] : [at, related];
        for (const site of sites) remember(this.conflicts, siteKey(site), () => reason);
      }
    }
  }

  /** Whether a template among the inputs already holds something that was read from an account. */
  public isDeclared(live: Entity): Match {
    const near = [...new Set([bucketOf(live), undefined])].flatMap((bucket) => this.declared.get(bucket) ?? []);
    return anyOf(...near.map((declared) => this.match(declared, live)));
  }

  /** The same, of a tag, a filter, a location or an association. */
  public isDefined(live: Definition): Match {
    const found = placedKey(live);
    if (this.definitions.has(keyText(found))) return 'same';
    return anyOf(...(this.definitions.get(undefined) ?? []).map((declared): Match => {
      if (!declared.object) return 'tags' in live ? 'unknown' : 'different';
      const wanted = placedKey(declared);
      if (wanted.length !== found.length) return 'different';
      return allOf(...wanted.map((part, index) => this.names.compare(part, found[index])));
    }));
  }

  private match(declared: Entity, live: Entity): Match {
    const [ours, theirs] = [principalOf(declared), principalOf(live)];
    if (!live.object || (ours === undefined) !== (theirs === undefined)) return 'different';
    const wanted = declared.object && objectKey(declared.object);
    const found = objectKey(live.object);
    if (wanted && wanted.length !== found.length) return 'different';
    return allOf(
      compare(declared.place.account, live.place.account),
      compare(declared.region, live.region),
      ours && theirs ? this.names.comparePrincipals(ours, theirs) : 'same',
      ...wanted?.map((part, index) => this.names.compare(part, found[index])) ?? ['unknown'],
    );
  }
}
