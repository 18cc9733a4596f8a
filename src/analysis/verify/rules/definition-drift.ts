import {
  ALL_COLUMNS, describeColumns, describeObject, describePrincipal, isLiteral, listOf, parsePrincipal, quote, remainder,
} from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { DataFilter, Declared, isIn, isResource, RegisteredLocation, Tag } from '../../model';
import { textAt } from '../../template';
import { ComparedPlace, Comparison, isSettled } from '../comparison';
import { where } from '../describe-account';
import { Difference, driftOf } from '../drift';

type Definition = Tag | DataFilter | RegisteredLocation;

export const definitionDrift: Rule<Comparison> = {
  name: 'definition-drift',
  finds: 'A declared LF-Tag, data filter or registered location that is not live, or has other values, rows, columns, '
    + 'role or mode there. A warning.',
  why: 'A filter that is widened by hand widens every grant on it, and no deploy sets it back.',
  fix: 'Deploy the change, or change the account back.',
  page: guidePage('data-filtering-notes'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      for (const declared of definitionsIn(place, comparison)) {
        if (declared.conditions.length > 0 || !isSettled(declared)) continue;
        for (const difference of differencesOf(declared, place.liveObject(declared.object), comparison)) {
          yield driftOf(declared, difference, place, comparison);
        }
      }
    }
  },
};

export const undeclaredDefinition: Rule<Comparison> = {
  name: 'undeclared-definition',
  finds: 'A live LF-Tag, data filter or registered location that no template declares, where the templates declare '
    + 'others of its kind. A note; a warning if a baseline does not hold it.',
  why: 'It decides what grants reach, and no review has seen it.',
  fix: 'Declare it, remove it, or accept it in a baseline.',
  page: guidePage('viewing-permissions'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      const declared = definitionsIn(place, comparison);
      const types = new Set(declared.map(({ type }) => type));
      // One whose name only the deployment knows could be any of its kind.
      for (const each of declared) if (!isSettled(each)) types.delete(each.type);
      for (const live of place.live.declared.filter(isDefinition)) {
        if (!types.has(live.type) || comparison.declared.definitionOf(live, live)) continue;
        if (live.type === 'tag' && live.object.catalogId !== place.account) continue;
        const message = `In ${where(place)}, there is ${describeObject(live.object)}, which no template declares.`;
        yield { severity: 'info', at: live, message, fix: this.fix };
      }
    }
  },
};

function isDefinition(each: Declared): each is Definition {
  return each.type === 'tag' || each.type === 'data-filter' || each.type === 'location';
}

function definitionsIn(place: ComparedPlace, { declared }: Comparison): Definition[] {
  return declared.declared.filter(isDefinition).filter((each) => isIn(each, place));
}

/** A property that differs, with its value in the template and in the account. */
type ChangedProperty = [name: string, declared: string, live: string];

function differencesOf(declared: Definition, live: Declared | undefined, comparison: Comparison): Difference[] {
  const { object } = declared;
  const what = declared.type === 'tag' ? `LF-Tag ${quote(object.tags?.[0].key ?? '')}` : describeObject(object);
  if (!live) return [{ declared: `creates ${what}`, live: 'it does not exist', key: { object }, isAbsence: true }];
  return changedProperties(declared, live, comparison).map(([name, written, held]) => ({
    declared: `gives ${what} the ${name} ${written}`,
    live: `it has ${held}`,
    key: { object, detail: `${name} ${held}` },
  }));
}

function changedProperties(declared: Definition, live: Declared, comparison: Comparison): ChangedProperty[] {
  if (declared.type === 'tag') return changedValues(declared, live);
  if (declared.type === 'data-filter') return live.type === 'data-filter' ? changedCells(declared, live) : [];
  return live.type === 'location' ? changedRegistration(declared, live, comparison) : [];
}

function changedValues(...tags: [declared: Declared, live: Declared]): ChangedProperty[] {
  const [written, held] = tags.map(({ object }) => [...new Set(object.tags?.[0].values)].sort());
  const isSame = written.length === held.length && written.every((value, index) => value === held[index]);
  return isSame || !written.every(isLiteral) ? [] : [['values', listOf(written.map(quote)), listOf(held.map(quote))]];
}

function changedCells(declared: DataFilter, live: DataFilter): ChangedProperty[] {
  const parts: ChangedProperty[] = [];
  const [written, held] = [declared, live].map(({ rows }) => /^\s*true\s*$/i.test(rows ?? '') ? undefined : rows);
  const areKnown = isLiteral(written ?? '') && isLiteral(held ?? '');
  const [a, b] = [written, held]
    .map((rows) => ({ permissions: ['SELECT'], grantable: [], columns: ALL_COLUMNS, rows }));
  if (areKnown && (remainder(a, [b]) || remainder(b, [a]))) {
    parts.push(['rows', quote(written ?? 'TRUE'), quote(held ?? 'TRUE')]);
  }
  const [listed, shown] = [declared, live].map(({ object }) => object.columns ?? ALL_COLUMNS);
  if (listed.names.every(isLiteral) && describeColumns(listed) !== describeColumns(shown)) {
    parts.push(['columns', `(${describeColumns(listed)})`, `(${describeColumns(shown)})`]);
  }
  return parts;
}

function changedRegistration(
  declared: RegisteredLocation, live: RegisteredLocation, comparison: Comparison,
): ChangedProperty[] {
  const parts: ChangedProperty[] = [];
  const [written, held] = [declared, live].map(({ roleArn }) => roleArn && parsePrincipal(roleArn));
  if (written && held && comparison.generatedNames.comparePrincipals(written, held) === 'different') {
    parts.push(['access of', describePrincipal(written), describePrincipal(held)]);
  }
  const mode = isResource(declared) ? textAt(declared.origin.properties, 'HybridAccessEnabled') : undefined;
  if (/^(true|false)$/i.test(mode ?? 'false') && declared.mayBeHybrid !== live.mayBeHybrid) {
    const modeOf = ({ mayBeHybrid }: RegisteredLocation): string => mayBeHybrid ? "'hybrid'" : "'Lake Formation only'";
    parts.push(['mode', modeOf(declared), modeOf(live)]);
  }
  return parts;
}
