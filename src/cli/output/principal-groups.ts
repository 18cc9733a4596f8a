import { counted } from './formatting';
import { byName, listOfAll, shortened } from './name-lists';
import { labelOf, labelWithAccount } from '../../analysis/wording';
import { display, groupBy, Principal } from '../../catalog';

/** Up to this many of a kind are each named in full. */
const MAX_IN_FULL = 3;

/** Whether the label is a kind and then a name, as in "role analyst". */
const hasName = (principal: Principal): boolean => labelOf(principal).startsWith(`${principal.kind} `);

/**
 * A line for each of a few principals, or for each kind and account of many: "200 roles of 111122223333: a, b".
 *
 * @param limit how many to name in one line
 */
export function describePrincipals(principals: readonly Principal[], limit: number = Infinity): string[] {
  const groups = groupBy(principals, (principal) =>
    hasName(principal) ? `${principal.kind} ${principal.kind === 'account' ? '' : principal.account}` : principal);
  return [...groups.values()].flatMap((group) => {
    if (group.length <= MAX_IN_FULL) return group.map(labelWithAccount);
    const [{ kind, account }] = group;
    const names = group.map((principal) => labelOf(principal).slice(kind.length + 1)).sort(byName);
    const of = kind === 'account' || account === undefined ? '' : ` of ${display(account)}`;
    return `${counted(group.length, kind)}${of}: ${shortened(listOfAll(names), limit)}`;
  }).sort(byName);
}
