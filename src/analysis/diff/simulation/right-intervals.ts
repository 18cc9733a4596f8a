import { canHappen, Interval } from './history';
import { Item } from './items';
import { Timeline } from './timeline';
import { Basis, Right, Subject, subjectId, uncovered } from '../../access';
import { Order, Step } from '../plan/order';

/** The reasons that a right lasts only as long as. Its tags and its table are in the state that it is asked about. */
const DEPLOYED_BASES: readonly Basis[] = ['grant', 'share', 'data-filter', 'administrator'];

/** A right, and when all that it rests on is in the account. */
export interface RightInterval extends Interval {
  readonly right: Right;
  /** The items behind it that the deploy makes, deletes or leaves behind. */
  readonly items: readonly Item[];
  /** The deletions that can end it, among which `until` holds those that are sure to. */
  readonly possibleEnds: readonly Step[];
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

/** Whether some order of the steps has the right held during a stretch. */
export function mayBeHeld(order: Order, interval: RightInterval, { from, until }: Interval): boolean {
  return !interval.isNeverMade && canHappen(order, { from: [...interval.from, ...from], until: [...interval.until, ...until] });
}

/** What is held all through a stretch in every order: by one spell, or by one that another takes over from. */
export function surelyHeld(order: Order, intervals: readonly RightInterval[], { from, until }: Interval): Right[] {
  const made = intervals.filter(({ isNeverMade }) => !isNeverMade);
  const begun = made.filter((interval) => interval.from.every((start) => from.some((step) => order.isDoneBy(start, step))));
  const lasting = made.filter(({ possibleEnds }) => possibleEnds.every((end) => until.some((step) => order.isDoneBy(step, end))));
  return begun.flatMap((interval) => {
    if (lasting.includes(interval)) return interval.right;
    const successors = lasting.filter((successor) =>
      successor.from.every((start) => interval.possibleEnds.every((end) => order.isDoneBy(start, end))),
    );
    return coveredPart(interval.right, successors.map(({ right }) => right)) ?? [];
  });
}

/** The part of a right that the others give as surely, if there is one. */
export function coveredPart(right: Right, others: readonly Right[]): Right | undefined {
  const rest = uncovered(right, others);
  return rest ? uncovered(right, [rest]) : right;
}
