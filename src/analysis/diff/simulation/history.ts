import { Item } from './items';
import { Timeline } from './timeline';
import { remember } from '../../../catalog';
import { Order, Step } from '../plan/order';

/**
 * A period within a deploy. It begins once all the `from` steps have run, and ends when any `until` step runs. With no
 * `from` it begins before the deploy, and with no `until` it outlasts it.
 */
export interface Interval {
  readonly from: readonly Step[];
  readonly until: readonly Step[];
}

/** Which version of a definition or a tag, or of several, is in the account during an interval. */
export interface DeployState extends Interval {
  readonly items: readonly Item[];
}

/** Every state that one physical ID can be in during a deploy. */
export interface History {
  /** Its items on both sides. */
  readonly items: readonly Item[];
  readonly states: readonly DeployState[];
}

/** Whether some order of the steps reaches an interval. One does, unless the interval must end before it begins. */
export function canHappen(order: Order, { from, until }: Interval): boolean {
  return !until.some((end) => from.some((start) => order.isDoneBy(end, start)));
}

/**
 * The states of one physical ID: the state before the deploy, and one after each step that creates or deletes it. A
 * state ends at any step that is sure to come later. Undefined if the deploy does not touch it.
 *
 * @param olds its items before the deploy
 * @param news its items in the new templates
 */
export function historyOf(timeline: Timeline, olds: readonly Item[], news: readonly Item[]): History | undefined {
  const itemsAfter = new Map<Step, Item[]>();
  for (const item of [...olds, ...news]) {
    const { start, ends } = timeline.lifetimeOf(item);
    for (const { step } of ends) remember(itemsAfter, step, () => []);
    if (start) remember(itemsAfter, start, () => []).push(item);
  }
  if (itemsAfter.size === 0 && ![...olds, ...news].some((item) => timeline.changeOf(item))) return undefined;

  const steps = [...itemsAfter.keys()];
  const later = [...itemsAfter].map(([step, items]) =>
    ({ from: [step], until: steps.filter((other) => timeline.order.precedes(step, other)), items }));
  return { items: [...olds, ...news], states: [{ from: [], until: steps, items: olds }, ...later] };
}

/** Each combination of one state from every history that can happen. Undefined if there are more than `limit`. */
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
