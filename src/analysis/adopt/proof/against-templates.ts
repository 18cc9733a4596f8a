import { Difference } from './difference';
import { listOf, withoutLabels } from '../../../catalog';
import { align, AlignedSource, Diff, diff, Side } from '../../diff';
import { idOf } from '../../model';
import { JsonObject, mapSources, section, Template, TemplateSet, TemplateSource } from '../../template';
import { describeRight, labelOfSubject, labelWithAccount } from '../../wording';
import { membersOf, Unit } from '../adoption';
import { describeCandidate } from '../describe-candidate';
import { resourcesOnceImported } from '../existing-errors';
import { importedLogicalId } from '../import-mapping';
import { successorIdOf } from '../legacy';
import { differences } from '../written';

/** By each stack of the inputs, the app's stack that is to be deployed over it. */
export type Successors = ReadonlyMap<TemplateSource, TemplateSource>;

export function topOf(source: TemplateSource): TemplateSource {
  return source.parent ? topOf(source.parent.source) : source;
}

/** Stacks are paired by name. A plain template has none, and goes with the stack that has most of its logical IDs. */
export function successorsOf(olds: readonly TemplateSource[], news: readonly TemplateSource[]): Successors {
  const tops = (sources: readonly TemplateSource[]): TemplateSource[] => sources.filter(({ parent }) => !parent);
  const pairs = tops(olds).flatMap((old) => tops(news).map((now) => ({ old, now, likeness: likenessOf(old, now) })));
  const successors = new Map<TemplateSource, TemplateSource>();
  const taken = new Set<TemplateSource>();
  for (const { old, now, likeness } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (likeness === 0 || successors.has(old) || taken.has(now)) continue;
    successors.set(old, now);
    taken.add(now);
  }
  return successors;
}

function likenessOf(old: TemplateSource, now: TemplateSource): number {
  const differ = (key: 'account' | 'region' | 'stackName'): boolean =>
    old[key] !== undefined && now[key] !== undefined && old[key] !== now[key];
  if (differ('account') || differ('region') || differ('stackName')) return 0;
  if (old.stackName !== undefined && now.stackName !== undefined) return Number.MAX_SAFE_INTEGER;
  const resources = section(now, 'Resources');
  const isKept = (id: string): boolean => Object.hasOwn(resources, id) || Object.hasOwn(resources, successorIdOf(id));
  return Object.keys(section(old, 'Resources')).filter((id) => id !== 'CDKMetadata' && isKept(id)).length;
}

/** Deploys each successor over its stack, as `diff` does. Anything that it remarks on is a difference. */
export function againstTemplates(
  units: readonly Unit[], olds: readonly TemplateSource[], news: readonly TemplateSource[], successors: Successors,
): Difference[] {
  if (successors.size === 0) return [];
  const names = new Map([...successors].flatMap((pair) =>
    pair.map((source) => [source, pair[0].stackName ?? pair[1].stackName ?? pair[1].file])));
  const onceImported = mapSources(olds, (source) =>
    ({ body: { ...source.body as JsonObject, Resources: resourcesOnceImported(source, units) } }));
  const copies = new Map(olds.map((source, index) => [source, onceImported[index]]));
  for (const [source, copy] of copies) {
    const name = names.get(source);
    if (name !== undefined) names.set(copy, name);
  }
  const [before, imported, after] = [olds, onceImported, news].map((sources) => ({
    templates: sources.filter((source) => names.has(topOf(source))),
    accounts: [],
    nameOf: (source: TemplateSource): string => names.get(source) ?? source.file,
  }));
  const { gained, lost, findings: ofDeploy } = diff(before, after);
  // Access is compared with the legacy grants themselves, but they leave by an import and not by that deploy.
  const findings = units.some(({ legacy }) => legacy) ? diff(imported, after).findings : ofDeploy;
  const worded = (kind: 'gain' | 'loss', verb: string) => ({ right, subject }: Diff['gained'][number]): Difference => ({
    kind,
    message: `${labelWithAccount(right.principal)} ${verb} ${describeRight(right)} on ${labelOfSubject(subject)}.`,
  });

  return [
    ...gained.map(worded('gain', 'gains')),
    ...lost.map(worded('loss', 'loses')),
    ...editsTo(units.map((unit) => ({ ...unit, source: unit.source && copies.get(unit.source) })), imported, after),
    ...findings.map(({ rule, message }): Difference => ({ kind: 'change', message: `[${rule}] ${message}` })),
  ];
}

/** Any edit can replace a resource, even one that leaves access as it is, such as a list in another order. */
function editsTo(units: readonly Unit[], before: Side, after: Side): Difference[] {
  const [olds, news] = align(before, after).map((sources) => new TemplateSet(sources).templates);
  return units.flatMap((unit) => {
    const old = olds.find(({ source }) => (source as AlignedSource).original === unit.source);
    const now = news.find(({ source }) => source.file === old?.source.file);
    return !old ? [] : membersOf(unit).flatMap((member): Difference[] => {
      const { site } = member;
      const id = unit.legacy ? importedLogicalId(member) : idOf(site) ?? '';
      if (!now || !Object.hasOwn(now.resources, id)) {
        return [{ kind: 'loss', message: `${old.source.file} has no ${id}, which was ${describeCandidate(site)}.` }];
      }
      const edited = listOf(differences(propertiesOf(old, id), propertiesOf(now, id)).map((path) => path.join('.')));
      return edited ? [{ kind: 'change', message: `${old.source.file} ${id} has another ${edited}.` }] : [];
    });
  });
}

/** A placeholder's label tells how its author named it, and is no part of its value. */
function propertiesOf(template: Template, logicalId: string): unknown {
  const unlabelled = (_: string, value: unknown): unknown => typeof value === 'string' ? withoutLabels(value) : value;
  return JSON.parse(JSON.stringify(template.property(logicalId) ?? {}, unlabelled));
}
