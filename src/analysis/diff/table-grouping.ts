import { Comparer, SubjectPair } from './comparer';
import { GrantItem } from './simulation/items';
import { Timeline } from './simulation/timeline';
import { principalId } from '../../catalog';
import { AccessModel, classOf, columnsSetApart, mayReceiveShares, Subject } from '../access';
import { asTable } from '../model';

const idsOf = (items: readonly GrantItem[]): Set<string> =>
  new Set(items.map(({ site }) => principalId(site.principal)));

/** Finds the tables that are alike on both sides, and that the deploy treats alike. */
export class TableGrouping {
  /** The holders of the wildcards and grants by tags that the deploy touches, and of those that it may end. */
  private readonly changing: ReadonlySet<string>;
  private readonly ending: ReadonlySet<string>;
  private readonly changesWideShares: boolean;
  private readonly endsWideShares: boolean;
  /** Everyone who holds a share, if the deploy touches one that is on more than one table. */
  private readonly recipients: readonly string[];

  constructor(private readonly comparer: Comparer) {
    const { timeline, before, after } = comparer;
    const { changing = [], ending = [] } = timeline ? wideGrantsTouchedBy(timeline) : {};
    const isShare = ({ site }: GrantItem): boolean => mayReceiveShares(site.principal);
    this.changing = idsOf(changing);
    this.ending = idsOf(ending);
    this.changesWideShares = changing.some(isShare);
    this.endsWideShares = ending.some(isShare);
    const grants = this.changesWideShares ? [...before.lake.grants, ...after.lake.grants] : [];
    this.recipients = [...new Set(grants.map(({ principal }) => principal).filter(mayReceiveShares).map(principalId))];
  }

  /** Equal for tables that are alike. Undefined for what is no table, and for a table that may be like no other. */
  public keyOf(pair: SubjectPair): string | undefined {
    const { old, now, history, isRetagged, isNew, isGone } = pair;
    if (now.object.kind !== 'table' || history.tags.length > 0) return undefined;
    const sides = this.sidesOf(pair);
    const keys = sides.map(([model, table]) => classOf(model, table, isRetagged));
    const fate = this.ownChangeOf(pair);
    if (fate === undefined || keys.includes(undefined) || this.hasChangingShare(pair)) return undefined;

    const isDefined = [old, now].map(({ definition }) => definition && definition.origin.kind);
    return JSON.stringify([keys, fate, this.columnsKeyOf(pair), isDefined, isRetagged, isNew, isGone]);
  }

  /** The ids of the principals for whom a table can differ from those that are like it. */
  public singledOutOn(pair: SubjectPair): Set<string> {
    const ids = this.sidesOf(pair).flatMap(([model, table]) => [...model.singledOutOn(table)]);
    // Whether a table comes before or after a grant is up to what each of them waits for.
    const ordered = !pair.history.definition ? [] : this.isCreated(pair) ? this.ending : this.changing;
    return new Set([...ids, ...ordered]);
  }

  /** What a consumer holds during a deploy cannot be told without the shares. */
  public withRecipients(ids: ReadonlySet<string>): ReadonlySet<string> {
    return this.recipients.length === 0 ? ids : new Set([...ids, ...this.recipients]);
  }

  /** Whether a surprise on this table reads the same on the others. Its causes or columns may be the table's own. */
  public sharesUnplannedChanges(pair: SubjectPair): boolean {
    return !pair.history.definition && this.columnsSetApart(pair).length === 0;
  }

  private sidesOf({ old, now, isNew, isGone }: SubjectPair): Array<[AccessModel, Subject]> {
    return [[this.comparer.before, isNew ? now : old], [this.comparer.after, isGone ? old : now]];
  }

  private columnsSetApart(pair: SubjectPair): string[] {
    return this.sidesOf(pair).flatMap(([model, table]) => columnsSetApart(model, table));
  }

  /** What a table's columns mean for the rights that reach only some of them. */
  private columnsKeyOf(pair: SubjectPair): unknown {
    const apart = this.columnsSetApart(pair);
    if (apart.length === 0) return undefined;
    const [had, has] = [pair.old, pair.now].map(({ definition }) => asTable(definition)?.columns);
    if (had && has && had.join() !== has.join()) return [had, has];
    return [had, has].map((columns) =>
      columns && [apart.filter((name) => columns.includes(name)), columns.some((name) => !apart.includes(name))]);
  }

  private isCreated({ history }: SubjectPair): boolean {
    const { timeline } = this.comparer;
    return history.definition?.items.every((item) => timeline?.changeOf(item)?.action === 'create') ?? false;
  }

  /** What the deploy does to the table itself. Undefined unless that is one plain change of its own resource. */
  private ownChangeOf(pair: SubjectPair): string | undefined {
    const { timeline } = this.comparer;
    const { definition } = pair.history;
    if (!timeline || !definition) return 'none';
    if (this.isCreated(pair) ? this.endsWideShares : this.changesWideShares) return undefined;
    const [change, ...others] = definition.items.map((item) => timeline.changeOf(item));
    const endsByItself = definition.items
      .every((item) => timeline.lifetimeOf(item).ends.every(({ step }) => step === change?.end));
    const isOneChange = change !== undefined && others.every((other) => other === change);
    if (!isOneChange || change.action === 'replace' || !endsByItself) return undefined;
    return `${change.action} ${change.end !== undefined}`;
  }

  private hasChangingShare(pair: SubjectPair): boolean {
    const { timeline } = this.comparer;
    return timeline !== undefined && this.sidesOf(pair).some(([model, table]) => model.grantsNaming(table)
      .some((grant) => mayReceiveShares(grant.principal) && timeline.itemsOf(grant).length > 0));
  }
}

function wideGrantsTouchedBy(timeline: Timeline): { changing: GrantItem[]; ending: GrantItem[] } {
  const touched = [timeline.before, timeline.after].flatMap((side) => [...side.touched.values()].flat());
  const wide = touched.filter((item): item is GrantItem =>
    item.kind === 'grant' && (['all-tables', 'tagged-tables'].includes(item.object.kind) || !item.site.object));
  const mayEnd = (item: GrantItem): boolean => timeline.lifetimeOf(item).ends.length > 0;
  const changing = wide.filter((item) => timeline.changeOf(item) !== undefined || mayEnd(item));
  return { changing, ending: changing.filter((item) => timeline.changeOf(item)?.action !== 'create' || mayEnd(item)) };
}
