import { Reason } from './right';
import { isTable, Subject, subjectId, Subjects } from './subjects';
import {
  ALL_COLUMNS, allOf, anyOf, append, ColumnLimit, compare, isKnown, isNone, isOpaque, Located, Match, names, NO_COLUMNS,
  tableOf, TagCondition, union,
} from '../../catalog';
import { isResource, Lake, TagAssociation } from '../model';

/** The columns on which an expression holds, or may hold. A database counts as one column. */
interface TagMatch {
  readonly certain: ColumnLimit;
  readonly possible: ColumnLimit;
  readonly because: readonly Reason[];
}

/** The LF-Tags that objects carry: a column has its table's, and a table its database's, unless it has its own value. */
export class Tagging {
  private readonly bySubject = new Map<string, TagAssociation[]>();
  /** Those whose object may be spelled otherwise elsewhere. */
  private readonly unsettled: TagAssociation[] = [];

  private carriers?: Map<string, Subject[]>;
  private readonly attachedKeys = new Set<string>();
  private readonly keysWithUnknownValues = new Set<string>();
  private readonly definedKeys: ReadonlySet<string>;
  /** Those that a grant lets someone else attach. */
  private readonly delegatedKeys: ReadonlySet<string>;

  constructor(lake: Lake, private readonly subjects: Subjects) {
    for (const association of [...lake.associations, ...lake.scriptedAssociations]) {
      const { object, region } = association;
      if (object) append(this.bySubject, subjectId({ object: object.table === undefined ? object : tableOf(object), region }), association);
      if (!object || isOpaque(`${object.database}${object.table}`)) this.unsettled.push(association);
      for (const tag of association.tags) {
        this.attachedKeys.add(tagId({ object: tag, region }));
        if (tag.tags?.[0].values.some(isOpaque)) this.keysWithUnknownValues.add(tag.tags[0].key);
      }
    }
    this.definedKeys = new Set(lake.declared.filter(({ type }) => type === 'tag').map((tag) => tagId(tag)));
    const delegations = lake.knownGrants.filter(({ object, permissions, isImplicit }) =>
      object.kind === 'tag' && !isImplicit && permissions.some((each) => compare(each, 'ASSOCIATE') !== 'different'));
    this.delegatedKeys = new Set(delegations.map((grant) => tagId(grant)));
  }

  /** Whether others are taken to attach a key: the inputs attach it nowhere in this catalog, or let others do so. */
  public isAttachedElsewhere(located: Located, key: string): boolean {
    const id = tagId(located, key);
    return !this.attachedKeys.has(id) || this.delegatedKeys.has(id);
  }

  /** Whether the inputs both define a key and do all of its attaching. */
  public isOwned(located: Located, key: string): boolean {
    return this.definedKeys.has(tagId(located, key)) && !this.isAttachedElsewhere(located, key);
  }

  /** The associations that bear on a subject. */
  public associationsOf(subject: Subject): TagAssociation[] {
    if (this.bySubject.size === 0) return [];
    return this.levelsOf(subject).flatMap((level) => this.bySubject.get(level.id) ?? []);
  }

  /** The databases or tables that surely match an expression, on some column at least. */
  public carriersOf(expression: Located): Subject[] {
    const { tags = [] } = expression.object;
    return this.meetingRarest(expression, tags).filter((each) => !isNone(this.match(each, tags, false).certain));
  }

  /** All that may match an expression, and some that do not. Undefined where others attach each of its keys. */
  public possibleCarriersOf(expression: Located): Subject[] | undefined {
    const owned = (expression.object.tags ?? []).filter(({ key }) => this.isOwned(expression, key));
    if (owned.length === 0 || this.unsettled.some(({ object }) => !object)) return undefined;
    const isOpen = ({ key, values }: TagCondition): boolean => this.keysWithUnknownValues.has(key) || values.some(isOpaque);
    return this.meetingRarest(expression, owned.map((each) => isOpen(each) ? { ...each, values: ['*'] } : each));
  }

  /** An object must meet every condition, so those that meet the rarest are all that need be tried. */
  private meetingRarest({ object: { kind, catalogId }, region }: Located, conditions: readonly TagCondition[]): Subject[] {
    const byValue = this.carriers ??= this.indexCarriers();
    const listsOf = ({ key, values }: TagCondition): Subject[][] => values.map((value) => byValue.get(`${key}\n${value}`) ?? []);
    const sizeOf = (lists: Subject[][]): number => lists.reduce((sum, { length }) => sum + length, 0);
    const [rarest = []] = conditions.map(listsOf).sort((a, b) => sizeOf(a) - sizeOf(b));
    return [...new Set(rarest.flat())]
      .filter((each) => isTable(each) === (kind === 'tagged-tables'))
      .filter((each) => each.object.catalogId === catalogId && each.region === region);
  }

  /** With `isWary`, it also doubts what another app may have tagged otherwise. */
  public match(subject: Subject, expression: readonly TagCondition[], isWary: boolean): TagMatch {
    const levels = this.levelsOf(subject);
    const own = levels.map((level) => this.bySubject.get(level.id) ?? []);
    const wholes = own.map((list) => list.filter(({ object }) => !object?.columns));
    const onColumns = own[0].filter(({ object }) => object?.columns);
    const used = new Set<TagAssociation>();

    const holdsOn = (column?: string): Match => allOf(...expression.map((condition) => {
      const ofColumn = onColumns.filter(({ object }) => object?.columns?.names.includes(column ?? '') === (object?.columns?.mode === 'include'));
      const deciding = [ofColumn, ...wholes].map((list) => list.filter((each) => valuesOf(each, condition.key).length > 0))
        .find((list) => list.length > 0);
      if (this.mayBeTaggedOtherwise(levels, own.flat(), condition.key)) return 'unknown';
      const { key, values } = condition;
      if (!deciding) {
        // An object that is made elsewhere may be tagged there. An account lists all of an object's tags.
        const isSettled = levels.every(({ definition }) =>
          definition && !(isWary && isResource(definition) && this.isAttachedElsewhere(subject, key)));
        return isSettled ? 'different' : 'unknown';
      }
      deciding.forEach((each) => used.add(each));
      const matches = new Set(deciding.flatMap((each) => valuesOf(each, key))
        .map((value) => anyOf(...values.map((wanted) => wanted === '*' ? 'same' : compare(value, wanted)))));
      if (matches.size > 1 || deciding.some((each) => each.conditions.length > 0)) return 'unknown';
      const isInherited = isTable(subject) && deciding[0].object?.kind === 'database' && isResource(deciding[0]);
      const mayHaveOwn = isWary && isInherited && !subject.definition && !this.isOwned(subject, key);
      return mayHaveOwn && matches.has('different') ? 'unknown' : [...matches][0];
    }));

    const named = [...new Set(onColumns.flatMap(({ object }) => object?.columns?.names ?? []))];
    const parts: Array<[ColumnLimit, Match]> = [
      [named.length > 0 ? { mode: 'exclude', names: named } : ALL_COLUMNS, holdsOn()],
      ...named.map((name): [ColumnLimit, Match] => [{ mode: 'include', names: [name] }, holdsOn(name)]),
    ];
    const where = (match: Match): ColumnLimit => parts.filter(([, each]) => each === match).map(([columns]) => columns).reduce(union, NO_COLUMNS);
    return { certain: where('same'), possible: where('unknown'), because: [...used].map((site) => ({ basis: 'tag', site })) };
  }

  /** Each object is filed under the values that it or its database carries, and under `*` of their keys. */
  private indexCarriers(): Map<string, Subject[]> {
    const byValue = new Map<string, Subject[]>();
    for (const subject of this.bySubject.size === 0 ? [] : this.subjects.all) {
      if (subject.object.kind !== 'database' && !isTable(subject)) continue;
      const tags = this.associationsOf(subject).flatMap((association) => association.tags);
      for (const { key, values } of tags.flatMap((tag) => tag.tags ?? [])) {
        for (const value of [...values, '*']) append(byValue, `${key}\n${value}`, subject);
      }
    }
    return byValue;
  }

  private levelsOf(subject: Subject): Subject[] {
    return subject.object.kind === 'database' ? [subject] : [subject, this.subjects.databaseOf(subject)];
  }

  /** Whether an association with an unknown key or object may set this key here. */
  private mayBeTaggedOtherwise(levels: readonly Subject[], own: readonly TagAssociation[], key: string): boolean {
    const keysOf = (association: TagAssociation): Match[] => association.tags.map((tag) => compare(tag.tags?.[0].key ?? '', key));
    const isUnreadable = (association: TagAssociation): boolean => association.tags.length === 0;
    return own.some((each) => isUnreadable(each) || keysOf(each).includes('unknown'))
      || this.unsettled.some((each) =>
        !own.includes(each) && (isUnreadable(each) || anyOf(...keysOf(each)) !== 'different')
        && levels.some((level) => (isKnown(each) ? names(each, level) : compare(each.region, level.region)) !== 'different'));
  }
}

function valuesOf(association: TagAssociation, key: string): readonly string[] {
  return association.tags.flatMap(({ tags }) => tags?.[0].key === key ? tags[0].values : []);
}

function tagId({ object, region }: Located, key: string | undefined = object.tags?.[0].key): string {
  return `${region} ${object.catalogId} ${key}`;
}
