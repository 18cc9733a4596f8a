import { limitedTo, rightsFrom } from './granted-rights';
import { heldBy, Holders } from './holders';
import { doubted, Right } from './right';
import { linkOf, Subject, subjectId } from './subjects';
import { Tagging } from './tagging';
import {
  ALL_COLUMNS, allOf, append, ColumnLimit, compare, groupBy, isAll, isNarrower, isNone, isOpaque, TagCondition, union,
} from '../../catalog';
import { KnownGrant } from '../model';

/** The grants that share one expression, which is then matched once. */
type TagPolicy = KnownGrant[];

const takesWholeTable = (permission: string): boolean => permission !== 'SELECT' && permission !== 'DESCRIBE';

const KINDS: Readonly<Record<string, string>> = { 'database': 'tagged-databases', 'table': 'tagged-tables', 'all-tables': 'tagged-tables' };

/**
 * The rights that come from grants by tag expression.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/lf-tag-considerations.html
 */
export class TagRights {
  private readonly policies = new Map<string, TagPolicy>();
  /** By one key of the expression and each of its values, since an object must carry that key to match. */
  private readonly byValue = new Map<string, TagPolicy[]>();
  private readonly unsettled: TagPolicy[] = [];

  /** @param isWary whether a wide search also doubts what another app may have tagged otherwise */
  constructor(grants: readonly KnownGrant[], private readonly tagging: Tagging, private readonly isWary: boolean) {
    for (const grant of grants) {
      if (grant.object.kind.startsWith('tagged-')) append(this.policies, subjectId(grant), grant);
    }
    const keysOf = ({ key, values }: TagCondition): string[] => values.map((value) => `${key}\n${value}`);
    const all = [...this.policies.values()];
    const uses = groupBy(all.flatMap(([{ object }]) => object.tags?.flatMap(keysOf) ?? []), (key) => key);
    const crowding = (keys: string[]): number => keys.reduce((sum, key) => sum + (uses.get(key)?.length ?? 0), 0);
    for (const policy of all) {
      const [rarest] = (policy[0].object.tags ?? []).map(keysOf).sort((a, b) => crowding(a) - crowding(b));
      if (rarest.some(isOpaque)) this.unsettled.push(policy);
      else rarest.forEach((key) => append(this.byValue, key, policy));
    }
  }

  /** With `isWide`, also by tags that the templates do not show. */
  public on(subject: Subject, isWide: boolean, holders?: Holders): Right[] {
    if (this.policies.size === 0) return [];
    if (subject.object.kind.startsWith('tagged-')) return this.onExpression(subject);
    const carried = this.tagging.associationsOf(subject).flatMap(({ tags }) => tags.flatMap((tag) => tag.tags ?? []));
    const isUnsettled = carried.some(({ key, values }) => isOpaque(key + values.join()));
    return (isWide || isUnsettled ? [...this.policies.values()] : this.policiesFor(carried)).flatMap((policy) => {
      const grants = heldBy(policy, holders);
      if (grants.length === 0) return [];
      const [{ object, region }] = policy;
      const place = allOf(compare(object.catalogId, subject.object.catalogId), compare(region, subject.region));
      if (object.kind !== KINDS[subject.object.kind] || place === 'different' || (place === 'unknown' && !isWide)) return [];
      const { certain, possible, because } = this.tagging.match(subject, object.tags ?? [], isWide && this.isWary);
      const on = (columns: ColumnLimit): Right[] => isNone(columns) ? [] : grants
        .flatMap((grant) => rightsFrom(grant, subject))
        .map((right) => isAll(columns) ? right : limitedTo(right, subject, columns))
        .map((right) => ({ ...right, because: [...right.because, ...because] }));
      const kind = linkOf(subject) ? 'tags-on-link' : place === 'unknown' && 'tags-catalog';
      // What takes a whole table, such as INSERT, is held if the rest of the columns turn out to match too.
      const mayBeWhole = !isNone(certain) && !isNone(possible) && isAll(union(certain, possible));
      const whole = mayBeWhole ? on(ALL_COLUMNS).filter(({ permissions }) => permissions.some(takesWholeTable)) : [];
      // A narrow search must not depend on which key the policy is filed under, which other grants decide.
      const isListed = isWide || (because.length > 0 && (isUnsettled || mayCarryAll(carried, object.tags ?? [])));
      const doubtful = isListed ? [...on(possible), ...whole] : [];
      return [
        ...on(certain).map((right) => kind ? doubted(right, { kind }) : right),
        ...doubtful.map((right) => doubted(right, { kind: 'unknown-tags' })),
      ];
    });
  }

  /** From grants on wider expressions. Those on the expression itself count as naming it. */
  private onExpression(subject: Subject): Right[] {
    const { kind, catalogId, tags = [] } = subject.object;
    return this.policiesFor(tags).filter((policy) => policy !== this.policies.get(subject.id))
      .filter(([{ object, region }]) => object.kind === kind && object.catalogId === catalogId && region === subject.region)
      .filter(([{ object }]) => isNarrower(tags, object.tags ?? []))
      .flat().flatMap((grant) => rightsFrom(grant, subject, { isImplicit: true }));
  }

  private policiesFor(tags: readonly TagCondition[]): TagPolicy[] {
    const indexed = tags.flatMap(({ key, values }) => [...values, '*'].flatMap((value) => this.byValue.get(`${key}\n${value}`) ?? []));
    return tags.length === 0 ? [] : [...new Set([...indexed, ...this.unsettled])];
  }
}

function mayCarryAll(carried: readonly TagCondition[], expression: readonly TagCondition[]): boolean {
  return expression.every(({ key, values }) => isOpaque(key + values.join()) || carried.some((tag) =>
    tag.key === key && values.some((value) => value === '*' || tag.values.includes(value))));
}
