import { withinColumns, withoutFullColumnList } from './columns';
import { DeployState } from './history';
import { Item } from './items';
import { coveredPart, isSimulated, mayBeHeld, RightInterval, surelyHeld } from './right-intervals';
import { Timeline } from './timeline';
import { ColumnLimit } from '../../../catalog';
import { Holding, merged, Right, Subject, uncovered } from '../../access';

/** A right that a deploy can give or take away, though comparing the old and new templates does not show it. */
export interface UnplannedChange extends Holding {
  readonly kind: 'gain' | 'loss';
  /** Whether it lasts only while the deploy runs, or remains afterwards. */
  readonly when: 'during' | 'after';
  /** The changing items that may have caused it. */
  readonly causes: readonly Item[];
}

/**
 * Collects the unplanned changes of one principal on one subject, one deploy state at a time.
 * - A gain is a right that it may hold in some state, and that neither the old nor the new templates give.
 * - A loss during the deploy is a right that both give, and that it may lack in some state.
 * - A loss after the deploy is a right that the new templates give, and that it may lack in a final state.
 */
export class UnplannedChangeFinder {
  /** The rights that the new templates no longer give, but that something left in the account still does. */
  public readonly leftOver: Right[] = [];
  private readonly found: Record<UnplannedChange['kind'], Record<UnplannedChange['when'], Right[]>> = {
    gain: { during: [], after: [] },
    loss: { during: [], after: [] },
  };
  private readonly causes = new Set<Item>();
  /** What the old or the new templates give. Anything beyond it is a gain. */
  private readonly allowed: readonly Right[];
  private readonly expectedThroughout: readonly Right[];
  private readonly expectedAtEnd: readonly Right[];

  /**
   * @param held the principal's rights in the old templates
   * @param holds its rights in the new ones
   */
  constructor(private readonly timeline: Timeline, held: readonly Right[], private readonly holds: readonly Right[]) {
    const [had, has] = [held, holds].map((rights) =>
      rights.filter(isSimulated).map((right) => ({ ...right, grantable: [] })),
    );
    const explicit = (rights: readonly Right[]): Right[] => rights.filter(({ isImplicit }) => !isImplicit);
    this.allowed = [...held, ...holds];
    this.expectedAtEnd = explicit(has);
    // Both directions are needed: of two row filters or tag expressions, only the narrower is covered by the other.
    this.expectedThroughout = [
      ...explicit(had).flatMap((right) => coveredPart(right, has) ?? []),
      ...explicit(has).flatMap((right) => coveredPart(right, had) ?? []),
    ];
  }

  /**
   * @param intervals each right that the principal would have in the state, with when its grant exists
   * @param columns the columns that the state is about, if they are simulated apart from the others
   */
  public check(state: DeployState, intervals: readonly RightInterval[], columns?: ColumnLimit): void {
    for (const interval of intervals) {
      for (const item of interval.items) this.causes.add(item);
      this.checkForGain(state, interval, columns);
    }
    this.checkForLosses(state, intervals, columns);
  }

  /** @param subjectItems the subject's own changing definition and tags, which count among the causes */
  public changes(subject: Subject, subjectItems: readonly Item[]): UnplannedChange[] {
    return (['gain', 'loss'] as const).flatMap((kind) => {
      const { during, after } = this.found[kind];
      const temporary = during.flatMap((right) => uncovered(right, after) ?? []);
      const asChanges = (rights: Right[], when: UnplannedChange['when']): UnplannedChange[] =>
        merged(rights).map((right) => ({
          subject,
          right: withoutFullColumnList(right, subject),
          kind,
          when,
          causes: [...subjectItems, ...this.causes],
        }));
      return [...asChanges(after, 'after'), ...asChanges(temporary, 'during')];
    });
  }

  private checkForGain(state: DeployState, interval: RightInterval, columns?: ColumnLimit): void {
    if (interval.right.isImplicit || !mayBeHeld(this.timeline.order, interval, state)) return;
    const right = withinColumns(interval.right, columns);
    if (!right) return;

    const remains = isFinal(state) && interval.until.length === 0;
    add(this.found.gain[remains ? 'after' : 'during'], uncovered(right, this.allowed));
    const mayBeLeftOver =
      interval.items.some((item) => this.timeline.stays(item)) || right.because.some(({ basis }) => basis === 'tag');
    if (remains && mayBeLeftOver) add(this.leftOver, uncovered(right, this.holds));
  }

  private checkForLosses(state: DeployState, intervals: readonly RightInterval[], columns?: ColumnLimit): void {
    const { during, after } = this.found.loss;
    const heldThroughout = surelyHeld(this.timeline.order, intervals, state);
    for (const right of this.expectedThroughout) add(during, missingPart(right, heldThroughout, columns));
    if (!isFinal(state)) return;

    const heldAtEnd = intervals.filter(({ possibleEnds, isNeverMade }) => possibleEnds.length === 0 && !isNeverMade)
      .map(({ right }) => right);
    for (const right of this.expectedAtEnd) add(after, missingPart(right, heldAtEnd, columns));
  }
}

/** Whether a deploy can end in this state. */
function isFinal({ until }: DeployState): boolean {
  return until.length === 0;
}

/** The part of a right that is not held. For some columns alone only SELECT counts, as the rest are on whole tables. */
function missingPart(expected: Right, held: readonly Right[], columns?: ColumnLimit): Right | undefined {
  const part = columns
    ? withinColumns({ ...expected, permissions: expected.permissions.filter((each) => each === 'SELECT') }, columns)
    : expected;
  return part && uncovered(part, held);
}

function add(list: Right[], right: Right | undefined): void {
  if (right) list.push(right);
}
