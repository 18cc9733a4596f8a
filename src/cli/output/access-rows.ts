import { answerOf, Right, Subject } from '../../analysis/access';
import {
  describeAssumption, describeDoubts, describeRightAs, labelOfSubject, labelWithAccount, placeOf,
} from '../../analysis/wording';
import { groupBy, Principal, remember } from '../../catalog';

export interface Held {
  readonly subject: Subject;
  readonly right: Right;
}

/** By principal, and then by resource. */
export function inOrder<T extends Held>(items: readonly T[]): T[] {
  const keys = new Map<Subject | Principal, string>();
  const byText = (a: string, b: string): number => a < b ? -1 : a > b ? 1 : 0;
  const keyOf = ({ subject }: Held): string => remember(keys, subject, () => `${labelOfSubject(subject)} ${placeOf(subject)}`);
  return [...groupBy(items, ({ right: { principal } }) => remember(keys, principal, () => labelWithAccount(principal)))]
    .sort(([a], [b]) => byText(a, b)).flatMap(([, own]) => own.sort((a, b) => byText(keyOf(a), keyOf(b))));
}

export function accessCell(right: Right, columns?: string): string {
  return `${answerOf(right) === 'yes' ? '' : 'cannot tell: '}${describeRightAs(right, columns)}`;
}

export function notesOf({ doubts, assumes }: Right): string[] {
  return [...describeDoubts(doubts), ...assumes ? [`if ${describeAssumption(assumes)}`] : []];
}
