import { Item } from './items';
import { SubjectHistory } from './subject-history';
import { Timeline } from './timeline';
import { Step } from '../plan/order';

/** Every pair of steps is compared, so a subject with more than this many gets no key. */
const MAX_STEPS = 64;

/**
 * Equal for two tables whose definitions and tags go through the same deploy states, in the same possible orders. It
 * names no table and no resource: a step is known only by which of the others it precedes.
 */
export function historyKeyOf(timeline: Timeline, { definition, tags }: SubjectHistory): string | undefined {
  const histories = definition ? [definition, ...tags] : tags;
  const steps = [...new Set(histories.flatMap(({ states }) => states.flatMap(({ from }) => from)))];
  if (steps.length > MAX_STEPS) return undefined;

  const numbered = (some: readonly Step[]): number[] => some.map((step) => steps.indexOf(step));
  const contentOf = (item: Item): unknown => {
    if (item.kind !== 'association') return definition?.items.indexOf(item);
    const { object, tags: values, conditions } = item.part;
    return [object?.kind, object?.columns, values, conditions];
  };
  return JSON.stringify({
    order: steps.map((step) => numbered(steps.filter((other) => timeline.order.precedes(step, other)))),
    states: histories.map(({ states }) =>
      states.map(({ from, until, items }) => [numbered(from), numbered(until), items.map(contentOf)])),
  });
}
