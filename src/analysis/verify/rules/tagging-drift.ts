import {
  CatalogObject, describeObject, groupBy, isKnown, isLiteral, keyText, objectKey, Place, quote,
} from '../../../catalog';
import { FindingKey, guidePage, Problem, Rule } from '../../findings';
import { isIn, Lake, TagAssociation } from '../../model';
import { ComparedPlace, Comparison, isSettled } from '../comparison';
import { placeSite, where } from '../describe-account';
import { driftOf } from '../drift';

/** One tag's value on one database, table or column. */
interface Mark {
  readonly site: TagAssociation;
  readonly object: CatalogObject;
  readonly key: string;
  readonly value: string;
}

export const taggingDrift: Rule<Comparison> = {
  name: 'tagging-drift',
  finds: 'A declared tag that its database, table or column does not carry, or carries with another value. Also an '
    + 'LF-Tag of the templates that was attached by hand, in a database that they create or tag in. A warning.',
  why: 'A tag decides which grants reach an object, so changing it changes access with no new grant.',
  fix: 'Deploy the change, or change the account back.',
  page: guidePage('TBAC-assigning-tags'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places.filter(({ reading }) => !reading.areTagsClosed)) {
      const databases = databasesWithTags(comparison.declared, place);
      const isCompared = ({ object }: Mark): boolean =>
        object.catalogId === place.account && databases.has(object.database ?? '');
      const live = groupBy(place.live.associations.flatMap(marksOf).filter(isCompared), slotOf);
      const declared = comparison.declared.associations.filter((each) => isIn(each, place));
      for (const mark of declared.filter(isCertain).flatMap(marksOf).filter(isCompared)) {
        const held = live.get(slotOf(mark)) ?? [];
        if (held.some(({ value }) => value === mark.value)) continue;
        yield driftOf(mark.site, {
          declared: `tags ${describeObject(mark.object)} with ${pairOf(mark)}`,
          live: held.length > 0 ? `it carries ${pairOf(held[0])}` : 'it does not carry that tag',
          key: findingKeyOf(held[0] ?? { ...mark, value: '' }),
          isAbsence: held.length === 0,
        }, place, comparison);
      }
      yield* attachedByHand([...live.values()].flat(), place, comparison);
    }
  },
};

/** The databases of an account whose tags are compared. Reading them takes calls for each of their tables. */
export function databasesWithTags(declared: Lake, place: Place): Set<string> {
  const definitions = declared.declared.filter((each) => isIn(each, place));
  const associations = declared.associations.filter((each) => isIn(each, place));
  if (associations.length === 0 && !definitions.some(({ type }) => type === 'tag')) return new Set();
  return new Set([...definitions, ...associations].flatMap(({ object }) => object?.database ?? []));
}

function* attachedByHand(live: readonly Mark[], place: ComparedPlace, { declared }: Comparison): Generator<Problem> {
  const associations = [...declared.associations, ...declared.scriptedAssociations].filter((each) => isIn(each, place));
  // One that is not settled could be any of these.
  if (!associations.every(hasKnownSlots)) return;
  const marks = associations.flatMap(marksOf);
  const [slots, keys] = [new Set(marks.map(slotOf)), new Set(marks.map(({ key }) => key))];
  for (const mark of live.filter((each) => !slots.has(slotOf(each)))) {
    const tag: CatalogObject = { kind: 'tag', catalogId: place.account, tags: [{ key: mark.key, values: [] }] };
    const definition = declared.definitionOf({ object: tag, region: place.region }, mark.site);
    if (!definition && !keys.has(mark.key)) continue;
    yield {
      severity: 'warning',
      at: place.scope.siteOf(mark.object) ?? definition ?? placeSite(place),
      keys: [findingKeyOf(mark)],
      message: `In ${where(place)}, ${describeObject(mark.object)} carries ${pairOf(mark)}, `
        + 'which no template declares.',
      fix: 'Remove the tag from it, or declare the association. If another app declares it, add that input.',
    };
  }
}

function hasKnownSlots(association: TagAssociation): boolean {
  const { tags, region } = association;
  if (!isKnown(association) || !isSettled(association) || tags.length === 0) return false;
  const columns = association.object.columns?.names ?? [];
  return columns.every(isLiteral) && tags.every((object) => isSettled({ object, region }));
}

function isCertain(association: TagAssociation): boolean {
  return association.conditions.length === 0 && hasKnownSlots(association)
    && marksOf(association).every(({ value }) => isLiteral(value));
}

function marksOf(site: TagAssociation): Mark[] {
  if (!isKnown(site)) return [];
  const { object: whole } = site;
  const objects = whole.columns?.names
    .map((name): CatalogObject => ({ ...whole, columns: { mode: 'include', names: [name] } }));
  const pairs = site.tags.flatMap((tag) => tag.tags ?? [])
    .flatMap(({ key, values }) => values.map((value) => ({ key, value })));
  return (objects ?? [whole]).flatMap((object) => pairs.map((pair) => ({ site, object, ...pair })));
}

function slotOf({ object, key }: Mark): string {
  return keyText(objectKey(object), [...object.columns?.names ?? []], [key]);
}

function pairOf({ key, value }: Mark): string {
  return quote(`${key}=${value}`);
}

function findingKeyOf({ object, key, value }: Mark): FindingKey {
  return { object, detail: [...object.columns?.names ?? [], `${key}=${value}`].join(' ') };
}
