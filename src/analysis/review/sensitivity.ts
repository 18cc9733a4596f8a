import {
  ALL_COLUMNS, areDisjoint, ColumnLimit, compare, groupBy, intersection, isNone, NO_COLUMNS, readableColumns,
  TagCondition, topColumn, union,
} from '../../catalog';
import {
  AccessModel, ADMINISTRATOR, grantOf, isOnlyDescribe, isPermission, isTable, linkOf, Right, Subject,
} from '../access';
import { Diff } from '../diff';
import { asTable, Lake } from '../model';
import { nameAt, namesAt } from '../template';

/** What a right reads of sensitive data. */
export interface SensitivePart {
  /** The columns that carry a sensitive value, or did until this change. */
  readonly columns: ColumnLimit;
  /** Whether it reads others for which the inputs cannot rule that out. */
  readonly isPossible: boolean;
}

const NOTHING: SensitivePart = { columns: NO_COLUMNS, isPossible: false };

/** Which data is sensitive. Both sides count, so that a change cannot hide a gain by taking a tag or its mark off. */
export class Sensitivity {
  public readonly tags: readonly TagCondition[];
  private readonly models: readonly AccessModel[];

  /** @param given those that the command line names, beside those that the apps do */
  constructor({ models: { before, after } }: Pick<Diff, 'models'>, given: readonly TagCondition[]) {
    this.models = [after, before];
    const stated = this.models.flatMap(({ lake }) => lake.templates).flatMap((template) =>
      (template.source.sensitive ?? []).map((data) => template.resolve(data))
        .map((data) => ({ key: nameAt(data, 'key') ?? '', values: namesAt(data, 'values') })));
    this.tags = [...groupBy([...stated, ...given], ({ key }) => key)]
      .map(([key, all]) => ({ key, values: [...new Set(all.flatMap(({ values }) => values))] }));
  }

  public isSensitive(key: string, value: string): boolean {
    return this.tags.some((tag) => tag.key === key && tag.values.some((each) => each === '*' || compare(each, value) !== 'different'));
  }

  public readBy(right: Right, subject: Subject): SensitivePart {
    if (this.tags.length === 0 || isOnlyDescribe(right) && right.grantable.length === 0) return NOTHING;
    if (isTable(subject)) return linkOf(subject) ? NOTHING : this.onTable(right, subject);
    return { ...NOTHING, isPossible: this.mayLeadToData(right, subject) };
  }

  private onTable(right: Right, subject: Subject): SensitivePart {
    // The grant option alone lets its holder give the data away, and a nested field is a part of its column.
    const { mode, names } = readableColumns({ ...right, permissions: [...right.permissions, ...right.grantable] });
    const readable: ColumnLimit = { mode, names: mode === 'include' ? names.map(topColumn) : names };
    const byTags = isPermission(right) ? grantOf(right)?.object?.tags : undefined;
    let [columns, isPossible] = [NO_COLUMNS, false];
    for (const model of this.models) {
      const table = model.subjects.withId(subject.id);
      if (!table || !model.mayExist(table)) continue;
      const listed = asTable(table.definition)?.columns;
      const read = intersection(readable, listed ? { mode: 'include', names: listed } : ALL_COLUMNS);
      for (const tag of this.tags) {
        const { certain, possible } = model.tagging.match(table, [tag], true);
        columns = union(columns, intersection(read, certain));
        // A grant by other values of the key reaches nothing that carries these.
        isPossible ||= !isNone(intersection(read, possible)) && !(byTags && areDisjoint(byTags, [tag]));
      }
    }
    return { columns, isPossible };
  }

  /** An administrator can grant itself anything, and whoever attaches a tag decides who reads what. */
  private mayLeadToData({ permissions }: Right, subject: Subject): boolean {
    const { kind, tags = [] } = subject.object;
    if (kind === 'tag') return this.tags.some(({ key }) => key === tags[0]?.key);
    if (kind !== 'tagged-tables') return permissions.includes(ADMINISTRATOR);
    // Where the inputs do all the tagging, each table that matches is listed by itself.
    const isListed = tags.some(({ key }) => this.models[0].tagging.isOwned(subject, key));
    return !isListed && this.tags.some((tag) => !areDisjoint(tags, [tag]));
  }
}

/**
 * The values that fewer grants ask for than another of their key, where that key sets tables or columns apart. Where
 * nothing is marked as sensitive, a reviewer still wants to see who gains those.
 */
export function lessGrantedTags({ associations, knownGrants }: Lake): TagCondition[] {
  const tagsOf = (some: Lake['associations']): TagCondition[] => some.flatMap(({ tags }) => tags.flatMap((tag) => tag.tags ?? []));
  const keys = new Set(tagsOf(associations.filter(({ object }) => object?.table !== undefined)).map(({ key }) => key));
  const granted = groupBy(knownGrants.flatMap(({ object }) => object.kind === 'tagged-tables' ? object.tags ?? [] : [])
    .flatMap(({ key, values }) => values.map((value) => `${key}=${value}`)), String);
  return [...groupBy(tagsOf(associations).filter(({ key }) => keys.has(key)), ({ key }) => key)].flatMap(([key, attached]) => {
    const values = [...new Set(attached.flatMap((tag) => tag.values))];
    const countOf = (value: string): number => granted.get(`${key}=${value}`)?.length ?? 0;
    const most = values.reduce((max, value) => Math.max(max, countOf(value)), 0);
    return most === 0 ? [] : { key, values: values.filter((value) => countOf(value) < most) };
  }).filter(({ values }) => values.length > 0);
}
