import { Item } from './items';
import { Timeline } from './timeline';
import { remember } from '../../../catalog';
import { Order, Step } from '../plan/order';

/** A stretch of a deploy: it begins once all of some steps are taken, and ends with the first of some others. */
export interface Interval {
  readonly from: readonly Step[];
  readonly until: readonly Step[];
}

/** What some cells hold during a stretch. */
export interface DeployState extends Interval {
  readonly items: readonly Item[];
}

/** Every state that one cell can be in. */
export interface History {
  /** All that it ever holds. */
  readonly items: readonly Item[];
  readonly states: readonly DeployState[];
}

/** Whether some order of the steps reaches a stretch, which it does unless the stretch must end before it begins. */
export function canHappen(order: Order, { from, until }: Interval): boolean {
  return !until.some((end) => from.some((start) => order.isDoneBy(end, start)));
}

/**
 * A cell holds what the last step left in it. Undefined if no step touches it, and both sides agree on it.
 *
 * @param olds its items before the deploy
 * @param news its items in the new templates
 */
export function historyOf(timeline: Timeline, olds: readonly Item[], news: readonly Item[]): History | undefined {
  const left = new Map<Step, Item[]>();
  for (const item of [...olds, ...news]) {
    const { start, ends } = timeline.lifetimeOf(item);
    for (const { step } of ends) remember(left, step, () => []);
    if (start) remember(left, start, () => []).push(item);
  }
  if (left.size === 0 && ![...olds, ...news].some((item) => timeline.changeOf(item))) return undefined;

  const steps = [...left.keys()];
  const later = [...left].map(([step, items]) =>
    ({ from: [step], until: steps.filter((other) => timeline.order.precedes(step, other)), items }));
  return { items: [...olds, ...news], states: [{ from: [], until: steps, items: olds }, ...later] };
}

/** The states that some cells can be in together. Undefined if there are more than a limit. */
export function jointStates(order: Order, histories: readonly History[], limit: number): DeployState[] | undefined {
  let joint: DeployState[] = [{ from: [], until: [], items: [] }];
  for (const { states } of histories) {
    joint = joint.flatMap((some) => states.map((more) => ({
      from: [...some.from, ...more.from],
      until: [...some.until, ...more.until],
      items: [...some.items, ...more.items],
    }))).filter((state) => canHappen(order, state));
    if (joint.length > limit) return undefined;
  }
  return joint;
}
