import { notModelled } from './unmodelled';
import { append, display, isOpaque, listOf } from '../../../catalog';
import { Resource } from '../../model';
import { dig, section, Template, TYPES } from '../../template';
import { Hazard } from '../hazards';
import { Plan } from '../plan/plan';
import { isSame } from '../plan/sameness';

/** The types whose unknown values decide who holds what. */
const ACCESS_TYPES = [
  TYPES.grant, TYPES.legacyGrant, TYPES.tagAssociation, TYPES.tag, TYPES.dataFilter, TYPES.location, TYPES.settings,
  TYPES.database, TYPES.table,
];

/**
 * The diff assumes that an unknown value stays the same. This warns if the parameter or resource behind one changes.
 */
export function* unknownValueFindings(plan: Plan): Generator<Hazard> {
  const sources = new Map<string, Template[]>();
  for (const { action, after: [now] } of plan.changes) {
    if (action === 'update' || action === 'replace') append(sources, now.origin.logicalId, now.origin.template);
  }
  for (const [file, now] of plan.after.templates) {
    const old = plan.before.templates.get(file);
    if (!old) continue;
    for (const name of changedParameters(old, now)) append(sources, name, now);
    yield* macroFindings(plan, old, now);
  }
  if (sources.size === 0) return;

  const reported = new Set<string>();
  for (const user of ACCESS_TYPES.flatMap((type) => plan.after.ofType(type))) {
    if (plan.changeOf(user)?.action === 'create') continue;
    const changed = unknownsIn([user.origin.properties, user.conditions.map(textOfFact)])
      .flatMap((text) => changedValuesIn(text, sources)).filter((label) => !reported.has(label));
    if (changed.length === 0) continue;
    changed.forEach((label) => reported.add(label));
    yield notModelled(
      user,
      'warning',
      `This depends on ${listOf([...new Set(changed)])}, which only the deployment knows, `
        + 'and the parameter or resource behind that changes.',
    );
  }
}

function changedParameters(old: Template, now: Template): string[] {
  const settled = (template: Template, name: string): unknown => ({
    type: dig(template.source.body, 'Parameters', name, 'Type'),
    value: dig(template.source.body, 'Parameters', name, 'Default'),
  });
  return Object.keys(section(now.source, 'Parameters'))
    .filter((name) => name in section(old.source, 'Parameters') && !isSame(settled(old, name), settled(now, name)));
}

/** A condition's fact holds its placeholders as JSON. */
function textOfFact(fact: string): string {
  return fact.replaceAll('\\u0000', '\0');
}

function unknownsIn(value: unknown): string[] {
  if (typeof value === 'string') return isOpaque(value) ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(unknownsIn) : [];
}

/** A placeholder's label names its parameter, or its resource and attribute. */
function changedValuesIn(text: string, sources: ReadonlyMap<string, readonly Template[]>): string[] {
  return [...display(text).matchAll(/\$\{(\w+)(?:\.([^}]+))?\}/g)].filter(([, name, attribute]) =>
    sources.get(name)?.some((template) => {
      const value = attribute ? template.getAtt(name, attribute) : template.ref(name);
      return typeof value === 'string' && isOpaque(value) && text.includes(value);
    })).map(([, name, attribute]) => attribute ? `${name}.${attribute}` : name);
}

/** A macro, an include or a loop over an unknown list can turn into any resource. */
function* macroFindings(plan: Plan, old: Template, now: Template): Generator<Hazard> {
  const unexpanded = ({ resources }: Template): unknown[] =>
    Object.entries(resources).filter(([key]) => key.startsWith('Fn::'));
  const isRewritten = (old.hasOwnMacros || now.hasOwnMacros) && !isSame(old.source.body, now.source.body);
  if (!isRewritten && isSame(unexpanded(old), unexpanded(now))) return;
  const [[at]]: Iterable<readonly Resource[]> = [
    ...plan.after.in(now.source.file).values(),
    ...plan.before.in(old.source.file).values(),
    [],
  ];
  if (at) {
    yield notModelled(
      at,
      'info',
      `Template ${now.source.file} changes, and a macro or a loop decides what it deploys.`,
    );
  }
}
