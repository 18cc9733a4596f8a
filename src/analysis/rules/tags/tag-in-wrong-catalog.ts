import {
  CatalogObject, compare, describeObject, display, groupBy, isKnown, keyText, prerequisitesOf, quote, remember,
} from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Declared, isResource, isShare, Lake, Link, Use } from '../../model';
import { describeLink, nameOf } from '../../wording';
import { linkToNamesakeOf } from '../links/namesakes';

export const tagInWrongCatalog: Rule = {
  name: 'tag-in-wrong-catalog',
  finds: "A tag association that names a link's target in the link's catalog, or a table through a database link. "
    + 'Also an LF-Tag that the templates create in one catalog and name in another. A warning.',
  why: 'A shared object and a shared LF-Tag stay in the catalog of their owner, so the deploy does not find them.',
  fix: "Name each in its owner's catalog. Tag a shared object in the owner's account.",
  page: guidePage('lf-tag-considerations'),
  *check(lake: Lake): Generator<Problem> {
    for (const association of lake.associations.filter(isKnown)) {
      const link = lake.databaseLinkAround(association, association) ?? linkToNamesakeOf(lake, association);
      if (link) yield objectProblem(association, link);
    }
    const definitions = groupBy(lake.declared.filter(({ type }) => type === 'tag'), ({ object }) => keyOf(object));
    for (const use of definitions.size > 0 ? lake.uses : []) {
      for (const tag of use.object.tags ? prerequisitesOf(use.object) : []) {
        const namesakes = definitions.get(keyOf(tag))?.filter(({ region }) => region === use.region) ?? [];
        if (namesakes.some(({ object }) => compare(object.catalogId, tag.catalogId) !== 'different')) continue;
        const meant = namesakes.find((each) => isMeant(lake, use, each));
        if (meant) yield tagProblem(use, tag, meant);
      }
    }
  },
};

function keyOf({ tags }: CatalogObject): string {
  return tags?.[0].key ?? '';
}

/** Two accounts may use one key, so it takes a reference to the tag, or a share of it with this account. */
function isMeant(lake: Lake, use: Use, tag: Declared): boolean {
  if (!isResource(use) || !isResource(tag)) return false;
  const { template, logicalId } = use.origin;
  if (template === tag.origin.template) return template.dependencies.of(logicalId).includes(tag.origin.logicalId);
  const isRegrant = 'permissions' in use && use.object.catalogId === use.place.account;
  return isRegrant && sharedTags(lake).has(shareKey(tag.object, use.place.account));
}

const sharesByLake = new WeakMap<Lake, Set<string>>();

function sharedTags(lake: Lake): Set<string> {
  return remember(sharesByLake, lake, () => new Set(lake.knownGrants
    .filter((grant) => grant.object.tags && isShare(grant))
    .flatMap(({ object, principal }) => prerequisitesOf(object).map((tag) => shareKey(tag, principal.account ?? '')))));
}

function shareKey(tag: CatalogObject, recipient: string): string {
  return keyText([tag.catalogId, keyOf(tag), recipient]);
}

function objectProblem(at: Use, link: Link): Problem {
  const { catalogId, database = '' } = link.target.object;
  return {
    severity: 'warning',
    at,
    related: link,
    message: `${nameOf(at)} tags ${describeObject(at.object)} in catalog ${display(at.object.catalogId)}, but the `
      + `target of ${describeLink(link)} is in database ${quote(database)} of catalog ${display(catalogId)}.`,
    fix: `Tag it there, in a stack of its owner in ${display(link.target.region)}, with an LF-Tag of that catalog.`,
  };
}

function tagProblem(at: Use, tag: CatalogObject, meant: Declared): Problem {
  const catalogId = display(meant.object.catalogId);
  return {
    severity: 'warning',
    at,
    related: meant,
    message: `${nameOf(at)} names the LF-Tag ${quote(keyOf(tag))} in catalog ${display(tag.catalogId)}, `
      + `but ${nameOf(meant)} creates it in catalog ${catalogId}.`,
    fix: `Name it with catalog id ${catalogId}. It marks only the objects of that catalog.`,
  };
}
