import { restsOnUnknownTags } from './any-tags';
import { onItsColumns } from './columns';
import { DeployState, History, jointStates } from './history';
import { Item } from './items';
import { changingItemsOf, intervalOf, isSimulated } from './right-intervals';
import { Comparison, rightsByState } from './rights-by-state';
import { SubjectHistories, SubjectHistory } from './subject-history';
import { Timeline } from './timeline';
import { UnplannedChange, UnplannedChangeFinder } from './unplanned-changes';
import { ColumnLimit, groupBy, principalId, remember } from '../../../catalog';
import { AccessModel, Right } from '../../access';

/** Up to this many deploy states, a table's columns are simulated together. Past it, each is simulated alone. */
const MAX_JOINT_STATES = 81;
/** If one column alone has more deploy states than this, the subject is reported as not simulated. */
const MAX_STATES = 4096;

export interface SimulationResult {
  readonly unplanned: readonly UnplannedChange[];
  /** The rights that the new templates no longer give, but that something left in the account still does. */
  readonly leftOver: readonly Right[];
  /** Set if the subject has too many deploy states to simulate: the item to report that at. */
  readonly unsimulated?: Item;
}

/** The deploy states to go through for some of a subject's columns. */
interface ColumnStates {
  /** Undefined if there are too many. */
  readonly states?: readonly DeployState[];
  /** Undefined for the whole subject. */
  readonly columns?: ColumnLimit;
}

const NO_CHANGES: SimulationResult = { unplanned: [], leftOver: [] };

/**
 * Works out what each principal can hold on a subject during a deploy and after it, in any order of its steps.
 *
 * A deploy is not atomic. Suppose that it changes a column's tag from `pii` to `secret`. CloudFormation takes the old
 * tag off first, so for a moment the column inherits its table's tag, and the table's readers can read it. Comparing
 * the old templates with the new ones does not show that.
 *
 * There are too many orders to try each one, so for one subject the simulator does this:
 * 1. It lists the deploy states: each combination of the subject's definition and tags that some order reaches.
 * 2. For each state, it finds the rights that the old and new grants would give if all of them existed at once.
 * 3. It gives each right an interval, from the steps that create its grant to the steps that delete it. Grants thus
 *    add no states, however many of them change.
 * 4. It compares the intervals with the state, to find what each principal may gain or lose that the templates do not
 *    show. `UnplannedChangeFinder` does that.
 */
export class DeploySimulator {
  public readonly histories: SubjectHistories;

  constructor(private readonly timeline: Timeline, after: AccessModel) {
    this.histories = new SubjectHistories(timeline, after);
  }

  public simulate(comparison: Comparison, history: SubjectHistory): SimulationResult {
    const { timeline, histories } = this;
    const { now } = comparison;
    const affected = this.affectedRights(comparison, history);
    if (affected.length === 0 && history.tags.length === 0) return NO_CHANGES;

    const rightsIn = rightsByState({ timeline, histories, comparison, history, affected });
    const { held, holds } = plannedRights(comparison);
    const finders = new Map<string, UnplannedChangeFinder>();
    const finderOf = (id: string): UnplannedChangeFinder =>
      remember(finders, id, () => new UnplannedChangeFinder(timeline, held.get(id) ?? [], holds.get(id) ?? []));
    // These are checked even in a state that gives them nothing, since that may be a loss.
    const principals = history.tags.length > 0 ? [...held.keys(), ...holds.keys()] : [...byPrincipal(affected).keys()];

    const subjectItems = [history.definition, ...history.tags].flatMap((each) => each?.items ?? []);
    for (const { states, columns } of this.statesOf(history)) {
      if (!states) return { ...NO_CHANGES, unsimulated: subjectItems[0] };
      for (const state of states) {
        const rights = byPrincipal(rightsIn(state));
        for (const id of new Set([...principals, ...rights.keys()])) {
          const intervals = (rights.get(id) ?? []).map((right) => intervalOf(timeline, right, now));
          finderOf(id).check(state, intervals, columns);
        }
      }
    }
    return {
      unplanned: [...finders.values()].flatMap((finder) => finder.changes(now, subjectItems)),
      leftOver: [...finders.values()].flatMap(({ leftOver }) => leftOver),
    };
  }

  /**
   * The rights to simulate. If the subject or its tags change, that is everyone's. Otherwise it is all the rights of
   * each principal that has a changing one, since its other rights may cover a gap.
   */
  private affectedRights({ given, now }: Comparison, { definition, tags }: SubjectHistory): Right[] {
    if (definition || tags.length > 0) return given.filter(isSimulated);
    const changing = given.filter((right) => changingItemsOf(this.timeline, right, now).length > 0);
    const ids = new Set(changing.map(({ principal }) => principalId(principal)));
    return ids.size === 0 ? [] : given.filter((right) => isSimulated(right) && ids.has(principalId(right.principal)));
  }

  /**
   * Each changing tag multiplies the number of states. One column's tags do not decide who reads another, so where
   * there are too many, each retagged column gets its own list of states, and the remaining columns share one.
   */
  private statesOf({ definition, tags }: SubjectHistory): ColumnStates[] {
    const combine = (histories: readonly History[], limit: number): DeployState[] | undefined =>
      jointStates(this.timeline.order, definition ? [definition, ...histories] : histories, limit);
    const together = combine(tags, MAX_JOINT_STATES);
    if (together) return [{ states: together }];

    const byColumn = groupBy(tags, ({ part }) => part.object?.columns?.names[0]);
    const inherited = byColumn.get(undefined) ?? [];
    const names = [...byColumn.keys()].filter((name) => name !== undefined);
    const ofEachColumn = names.map((name): ColumnStates => ({
      states: combine([...inherited, ...(byColumn.get(name) ?? [])], MAX_STATES),
      columns: { mode: 'include', names: [name] },
    }));
    return [...ofEachColumn, { states: combine(inherited, MAX_STATES), columns: { mode: 'exclude', names } }];
  }
}

/** What the old templates and the new ones give, by principal. */
function plannedRights({ old, now, held, holds }: Comparison): Record<'held' | 'holds', Map<string, Right[]>> {
  // The new templates do not know the tags of a table that leaves them, so they allow that any grant by tags may reach
  // it. The old templates do know, so those guesses are dropped.
  const isLeaving = old.definition !== undefined && now.definition === undefined;
  const planned = isLeaving ? holds.filter((right) => !restsOnUnknownTags(right)) : holds;
  return {
    held: byPrincipal(onItsColumns(held, old.definition)),
    holds: byPrincipal(onItsColumns(planned, now.definition ?? old.definition)),
  };
}

function byPrincipal(rights: readonly Right[]): Map<string, Right[]> {
  return groupBy(rights, ({ principal }) => principalId(principal));
}
