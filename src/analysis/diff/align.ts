import { groupBy } from '../../catalog';
import { Inputs } from '../readers';
import { mapSources, TemplateSource } from '../template';

/** A template under the name of its stack, which is the same on both sides. */
export interface AlignedSource extends TemplateSource {
  readonly original: TemplateSource;
}

export interface Side extends Inputs {
  /** A name for a template that has no stack name: its path within the input. */
  readonly nameOf: (source: TemplateSource) => string;
}

const fits = (a: TemplateSource, b: TemplateSource): boolean =>
  (['account', 'region'] as const).every((key) => a[key] === undefined || b[key] === undefined || a[key] === b[key]);

/**
 * Pairs the stacks of two sides by name, and gives both templates of a pair the same file name. The placeholder for an
 * unknown value contains that file name, so the same value then compares as equal on both sides. If only one side sets
 * the account or Region, the other takes it too.
 */
export function align(before: Side, after: Side): [AlignedSource[], AlignedSource[]] {
  const stacksOf = ({ templates, nameOf }: Side): Array<{ source: TemplateSource; name: string }> =>
    templates.filter(({ parent }) => !parent).map((source) => ({ source, name: source.stackName ?? nameOf(source) }));
  const [olds, news] = [stacksOf(before), stacksOf(after)];
  // Two single files are one stack, whatever they are called.
  const isSingle =
    olds.length === 1 && news.length === 1 && [...olds, ...news].some(({ source }) => source.stackName === undefined);
  if (isSingle) olds[0].name = news[0].name = olds[0].source.stackName ?? news[0].name;

  const shared = new Map<TemplateSource, Partial<TemplateSource>>();
  const taken = new Set<string>();
  const settle = (name: string, ...pair: TemplateSource[]): void => {
    const [account, region, stackName] = (['account', 'region', 'stackName'] as const).map((key) =>
      pair.map((source) => source[key]).find(Boolean),
    );
    const file = taken.has(name) ? `${name} (${account ?? taken.size}, ${region ?? 'any Region'})` : name;
    taken.add(file);
    pair.forEach((source) => shared.set(source, { file, account, region, stackName }));
  };
  const newsByName = groupBy(news, ({ name }) => name);
  for (const { source, name } of olds) {
    const candidates = (newsByName.get(name) ?? [])
      .map((each) => each.source)
      .filter((other) => !shared.has(other) && fits(source, other));
    const partner =
      candidates.find((other) => other.account === source.account && other.region === source.region) ?? candidates[0];
    settle(name, source, ...partner ? [partner] : []);
  }
  for (const { source, name } of news) {
    if (!shared.has(source)) settle(name, source);
  }
  return [rename(before.templates, shared), rename(after.templates, shared)];
}

function rename(
  sources: readonly TemplateSource[], shared: Map<TemplateSource, Partial<TemplateSource>>,
): AlignedSource[] {
  const whereOf = (source: TemplateSource): Partial<TemplateSource> => {
    if (!source.parent) return shared.get(source) ?? {};
    const { file, account, region } = whereOf(source.parent.source);
    return { file: `${file}/${source.parent.logicalId}`, account, region };
  };
  // A Stage's folder is named after it, and the App's is not.
  const groupOf = ({ group }: TemplateSource): string | undefined =>
    group?.split(/[\\/]/).filter((part) => part.startsWith('assembly-')).join('/');
  const marked = mapSources(sources, (original) => ({ ...whereOf(original), group: groupOf(original), original }));
  return marked as AlignedSource[];
}
