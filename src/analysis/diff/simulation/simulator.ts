import { restsOnUnknownTags } from './any-tags';
import { DeployState, History, jointStates } from './history';
import { Item } from './items';
import {
  changingItemsOf, coveredPart, intervalOf, isSimulated, mayBeHeld, RightInterval, surelyHeld,
} from './right-intervals';
import { SubjectHistories, SubjectHistory } from './subject-history';
import { Timeline } from './timeline';
import {
  ALL_COLUMNS, ColumnLimit, groupBy, intersection, isAccountOrWider, isNone, principalId, remember,
} from '../../../catalog';
import { AccessModel, grantOf, Holding, merged, Right, Subject, uncovered } from '../../access';
import { asTable, Declared, Site } from '../../model';

/** Up to this many states, a table's columns are played together. Past it, each is played alone. */
const MAX_JOINT_STATES = 81;
const MAX_STATES = 4096;

/** One subject on both sides. */
export interface Comparison {
  readonly old: Subject;
  readonly now: Subject;
  readonly held: readonly Right[];
  readonly holds: readonly Right[];
  /** The same rights, and those that one side's grants would give on a table that only the other side has. */
  readonly given: readonly Right[];
}

/** A right in which the account can differ from both sides' templates, or at the end from the new ones. */
export interface UnplannedChange extends Holding {
  readonly kind: 'gain' | 'loss';
  readonly when: 'during' | 'after';
  /** The changing items that bear on it. */
  readonly causes: readonly Item[];
}

export interface SimulationResult {
  readonly unplanned: readonly UnplannedChange[];
  /** What the new templates do not give, and what is left behind still does. */
  readonly leftOver: readonly Right[];
  /** Set where the subject has too many states to play. */
  readonly unsimulated?: Item;
}

/** Some states, and the columns whose SELECT they settle. With no columns, they settle everything. */
interface Focus {
  readonly states?: readonly DeployState[];
  readonly columns?: ColumnLimit;
}

const NOTHING: SimulationResult = { unplanned: [], leftOver: [] };

const byPrincipal = (rights: readonly Right[]): Map<string, Right[]> =>
  groupBy(rights, ({ principal }) => principalId(principal));

/** Works out what each principal can hold on a subject at any moment of a deploy, in any order of its steps. */
export class DeploySimulator {
  public readonly histories: SubjectHistories;

  constructor(private readonly timeline: Timeline, after: AccessModel) {
    this.histories = new SubjectHistories(timeline, after);
  }

  public simulate(comparison: Comparison, history: SubjectHistory): SimulationResult {
    const { now, old } = comparison;
    const given = this.atStake(comparison, history);
    if (given.length === 0 && history.tags.length === 0) return NOTHING;

    const rightsIn = this.rightsByState(comparison, history, given);
    // The new side takes a table that leaves the templates for one whose tags it cannot know, but the old side does.
    const isLeaving = old.definition !== undefined && now.definition === undefined;
    const promised = isLeaving ? comparison.holds.filter((right) => !restsOnUnknownTags(right)) : comparison.holds;
    const [held, holds] = [
      byPrincipal(onItsColumns(comparison.held, old.definition)),
      byPrincipal(onItsColumns(promised, now.definition ?? old.definition)),
    ];
    const readers = new Map<string, Reader>();
    const readerOf = (id: string): Reader =>
      remember(readers, id, () => new Reader(this.timeline, held.get(id) ?? [], holds.get(id) ?? []));
    const ids = history.tags.length > 0 ? [...held.keys(), ...holds.keys()] : [...byPrincipal(given).keys()];

    const around = [history.definition, ...history.tags].flatMap((each) => each?.items ?? []);
    for (const { states, columns } of this.focusesOf(history)) {
      if (!states) return { ...NOTHING, unsimulated: around[0] };
      for (const state of states) {
        const rights = byPrincipal(rightsIn(state));
        for (const id of new Set([...ids, ...rights.keys()])) {
          readerOf(id).visit(state, (rights.get(id) ?? []).map((right) => intervalOf(this.timeline, right, now)), columns);
        }
      }
    }
    return {
      unplanned: [...readers.values()].flatMap((reader) => reader.unplanned(now, around)),
      leftOver: [...readers.values()].flatMap(({ leftOver }) => leftOver),
    };
  }

  /** The rights of each principal that the deploy can make a difference to. */
  private atStake({ given, now }: Comparison, { definition, tags }: SubjectHistory): Right[] {
    if (definition || tags.length > 0) return given.filter(isSimulated);
    const changing = given.filter((right) => changingItemsOf(this.timeline, right, now).length > 0);
    const ids = new Set(changing.map(({ principal }) => principalId(principal)));
    return ids.size === 0 ? [] : given.filter((right) => isSimulated(right) && ids.has(principalId(right.principal)));
  }

  private focusesOf({ definition, tags }: SubjectHistory): Focus[] {
    const statesOf = (histories: readonly History[], limit: number): DeployState[] | undefined =>
      jointStates(this.timeline.order, definition ? [definition, ...histories] : histories, limit);
    const together = statesOf(tags, MAX_JOINT_STATES);
    if (together) return [{ states: together }];

    const byColumn = groupBy(tags, ({ part }) => part.object?.columns?.names[0]);
    const wholes = byColumn.get(undefined) ?? [];
    const names = [...byColumn.keys()].filter((name) => name !== undefined);
    const alone = names.map((name): Focus => ({
      states: statesOf([...wholes, ...(byColumn.get(name) ?? [])], MAX_STATES),
      columns: { mode: 'include', names: [name] },
    }));
    return [...alone, { states: statesOf(wholes, MAX_STATES), columns: { mode: 'exclude', names } }];
  }

  /**
   * Most rights hold or not by their own grant, so the two sides' answers serve. The model is asked again only where
   * one side's grant can meet the other side's tags or shares.
   */
  private rightsByState(comparison: Comparison, history: SubjectHistory, given: readonly Right[]): (state: DeployState) => Right[] {
    const { old, now, given: all } = comparison;
    const has = (right: Right, wanted: string): boolean => right.because.some(({ basis }) => basis === wanted);
    const testers = this.histories.grantsByChangingTags(history);
    const testing = new Set<Site | undefined>(testers);
    const isByTags = (right: Right): boolean => testing.size > 0 && (has(right, 'tag') || testing.has(grantOf(right)));
    const isChanging = (right: Right): boolean => changingItemsOf(this.timeline, right, now).length > 0;
    const passedOn = given.filter((right) => has(right, 'share') && grantOf(right));
    const shares = passedOn.length === 0 ? [] : all.filter(({ principal }) => isAccountOrWider(principal));
    const canMeet = testing.size > 0 || (passedOn.some(isChanging) && shares.some(isChanging));
    const asked = [...given.filter(isByTags), ...canMeet ? [...passedOn, ...shares] : []];
    const sites = new Set([...testers, ...asked.flatMap(({ because }) => because.map(({ site }) => site))]);
    // Beside a wider old share, the model would not say what a grant gets from the new one that outlasts it.
    const oldShares = new Set<Site | undefined>(shares.filter((share) => comparison.held.includes(share)).map(grantOf));
    const siteLists = [[...sites], canMeet ? [...sites].filter((site) => !oldShares.has(site)) : []];
    const askers = siteLists.filter(({ length }) => length > 0).map((list) => this.histories.evaluatorFor(now, history, list));

    const direct = given.filter((right) => !isByTags(right));
    return (state) => {
      const definition = history.definition
        ? state.items.find((item) => item.kind === 'object')?.site
        : now.definition ?? old.definition;
      if (history.definition && !definition) return [];
      return onItsColumns([...direct, ...askers.flatMap((ask) => ask(state, definition))], definition);
    };
  }
}

/** Gathers what one principal can hold on one subject beyond, and short of, what the templates say. */
class Reader {
  public readonly leftOver: Right[] = [];
  private readonly found = { gain: { during: [], after: [] }, loss: { during: [], after: [] } } as
    Record<UnplannedChange['kind'], Record<UnplannedChange['when'], Right[]>>;
  private readonly causes = new Set<Item>();
  private readonly either: readonly Right[];
  private readonly wanted: readonly Right[];
  private readonly kept: readonly Right[];

  constructor(private readonly timeline: Timeline, held: readonly Right[], private readonly holds: readonly Right[]) {
    const [had, has] = [held, holds].map((rights) =>
      rights.filter(isSimulated).map((right) => ({ ...right, grantable: [] })),
    );
    const written = (rights: readonly Right[]): Right[] => rights.filter(({ isImplicit }) => !isImplicit);
    this.either = [...held, ...holds];
    this.wanted = written(has);
    // Of two row filters or tag expressions, only the narrower is found to be within the other.
    this.kept = [
      ...written(had).flatMap((right) => coveredPart(right, has) ?? []),
      ...written(has).flatMap((right) => coveredPart(right, had) ?? []),
    ];
  }

  public visit(state: DeployState, intervals: readonly RightInterval[], columns?: ColumnLimit): void {
    const { order } = this.timeline;
    const isEnd = state.until.length === 0;
    const { gain, loss } = this.found;
    for (const interval of intervals) {
      for (const item of interval.items) this.causes.add(item);
      const right =
        interval.right.isImplicit || !mayBeHeld(order, interval, state) ? undefined : within(interval.right, columns);
      if (!right) continue;
      const lasts = isEnd && interval.until.length === 0;
      add(lasts ? gain.after : gain.during, uncovered(right, this.either));
      const isLeft =
        interval.items.some((item) => this.timeline.stays(item)) || right.because.some(({ basis }) => basis === 'tag');
      if (lasts && isLeft) add(this.leftOver, uncovered(right, this.holds));
    }

    const lacking = (list: Right[], wanted: readonly Right[], sure: readonly Right[]): void => {
      for (const right of wanted) {
        const part = columns
          ? within({ ...right, permissions: right.permissions.filter((each) => each === 'SELECT') }, columns)
          : right;
        add(list, part && uncovered(part, sure));
      }
    };
    lacking(loss.during, this.kept, surelyHeld(order, intervals, state));
    if (!isEnd) return;
    const survivors = intervals.filter(({ possibleEnds, isNeverMade }) => possibleEnds.length === 0 && !isNeverMade);
    lacking(loss.after, this.wanted, survivors.map(({ right }) => right));
  }

  public unplanned(subject: Subject, around: readonly Item[]): UnplannedChange[] {
    return (['gain', 'loss'] as const).flatMap((kind) => {
      const { during, after } = this.found[kind];
      const passing = during.flatMap((right) => uncovered(right, after) ?? []);
      const surprise = (when: UnplannedChange['when']) => (right: Right): UnplannedChange =>
        ({ subject, right: inShort(right, subject), kind, when, causes: [...around, ...this.causes] });
      return [...merged(after).map(surprise('after')), ...merged(passing).map(surprise('during'))];
    });
  }
}

function add(list: Right[], right: Right | undefined): void {
  if (right) list.push(right);
}

/** A right as far as it reaches some columns. One that reads none of them is nothing. */
function within(right: Right, limit: ColumnLimit = ALL_COLUMNS): Right | undefined {
  if (limit === ALL_COLUMNS) return right;
  const columns = intersection(right.columns, limit);
  return isNone(columns) ? undefined : { ...right, columns };
}

/** Rights without the columns that a table, as it is defined at some moment, does not have. */
function onItsColumns(rights: readonly Right[], definition: Declared | undefined): Right[] {
  const names = asTable(definition)?.columns;
  return rights.flatMap((right) => {
    const isSettled =
      names && right.columns.names.every((name) => right.columns.mode === 'exclude' || isPlainName(name));
    return isSettled ? within(right, { mode: 'include', names }) ?? [] : right;
  });
}

/** A list of all of a table's columns is no limit. */
function inShort(right: Right, { definition }: Subject): Right {
  const { mode, names } = right.columns;
  const columns = asTable(definition)?.columns;
  const isWhole = mode === 'include' && columns?.every((column) => names.includes(column));
  return isWhole ? { ...right, columns: ALL_COLUMNS } : right;
}

/** An unknown name, or a nested field, is in no table's list of columns. */
function isPlainName(name: string): boolean {
  return !/["\0]/.test(name);
}
