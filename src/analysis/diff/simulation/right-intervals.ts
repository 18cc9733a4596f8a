import { canHappen, Interval } from './history';
import { Item } from './items';
import { Timeline } from './timeline';
import { Basis, Right, Subject, subjectId, uncovered } from '../../access';
import { Order, Step } from '../plan/order';

/**
 * A right ends when the grant, share, data filter or administrator behind it is deleted. It also depends on tags and on
 * its table, but those are part of the deploy state, so they do not limit its interval.
 */
const DEPLOYED_BASES: readonly Basis[] = ['grant', 'share', 'data-filter', 'administrator'];

/** A right, and the interval in which all the items that give it are in the account. */
export interface RightInterval extends Interval {
  readonly right: Right;
  /** The items behind it that the deploy makes, deletes or leaves behind. */
  readonly items: readonly Item[];
  /** Every deletion that may end it. `until` has only those that are sure to come after the creation. */
  readonly possibleEnds: readonly Step[];
  /** Whether it needs a new item whose stack is skipped. */
  readonly isNeverMade: boolean;
}

/** Whether a right comes from something that a deploy makes and deletes, unlike a creator's or a default's. */
export function isSimulated({ because: [{ basis }] }: Right): boolean {
  return DEPLOYED_BASES.includes(basis);
}

/** The items behind a right that the deploy makes, deletes or leaves behind. */
export function changingItemsOf(timeline: Timeline, { because }: Right, subject: Subject): Item[] {
  const isChanging = (item: Item): boolean =>
    timeline.changeOf(item) !== undefined || timeline.lifetimeOf(item).ends.length > 0;
  const isOnOtherValue = (item: Item): boolean =>
    item.kind === 'grant'
    && item.object.kind === 'tag'
    && item.object.tags?.[0].values[0] !== '*'
    && subjectId({ object: item.object, region: subject.region }) !== subject.id;
  return because.flatMap(({ basis, site }) => DEPLOYED_BASES.includes(basis) ? timeline.itemsOf(site) : [])
    .filter((item) => isChanging(item) && !isOnOtherValue(item));
}

export function intervalOf(timeline: Timeline, right: Right, subject: Subject): RightInterval {
  const items = changingItemsOf(timeline, right, subject);
  const lifetimes = items.map((item) => timeline.lifetimeOf(item));
  return {
    right,
    items,
    from: lifetimes.flatMap(({ start }) => start ?? []),
    until: lifetimes.flatMap(({ start, ends }) =>
      ends.map(({ step }) => step).filter((end) => !start || timeline.order.precedes(start, end))),
    possibleEnds: lifetimes.flatMap(({ ends }) => ends.map(({ step }) => step)),
    isNeverMade: lifetimes.some(({ isNeverMade }) => isNeverMade),
  };
}

/** Whether, in some order of the steps, the right is held at some point of a deploy state. */
export function mayBeHeld(order: Order, interval: RightInterval, { from, until }: Interval): boolean {
  const overlap = { from: [...interval.from, ...from], until: [...interval.until, ...until] };
  return !interval.isNeverMade && canHappen(order, overlap);
}

/**
 * The rights that are held all through a deploy state, in every order of the steps. A right counts if it begins before
 * the state and outlasts it. If it may end sooner, only the part counts that is covered by other rights which begin
 * before it ends and which outlast the state.
 */
export function surelyHeld(order: Order, intervals: readonly RightInterval[], { from, until }: Interval): Right[] {
  const made = intervals.filter(({ isNeverMade }) => !isNeverMade);
  const isBeforeState = (start: Step): boolean => from.some((step) => order.isDoneBy(start, step));
  const isAfterState = (end: Step): boolean => until.some((step) => order.isDoneBy(step, end));
  const begun = made.filter((interval) => interval.from.every(isBeforeState));
  const lasting = made.filter(({ possibleEnds }) => possibleEnds.every(isAfterState));
  return begun.flatMap((interval) => {
    if (lasting.includes(interval)) return interval.right;
    const successors = lasting.filter((successor) =>
      successor.from.every((start) => interval.possibleEnds.every((end) => order.isDoneBy(start, end))),
    );
    return coveredPart(interval.right, successors.map(({ right }) => right)) ?? [];
  });
}

/** The part of a right that the others also give, with no more doubt. Undefined if there is none. */
export function coveredPart(right: Right, others: readonly Right[]): Right | undefined {
  const rest = uncovered(right, others);
  return rest ? uncovered(right, [rest]) : right;
}
