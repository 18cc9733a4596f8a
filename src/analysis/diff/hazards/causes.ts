import { Hazard } from './hazard';
import { groupBy, listSome } from '../../../catalog';
import { joined } from '../steps/series';

/** Fewer moves than this are clearer one by one. */
const MANY = 3;

/**
 * The same hazards with one for each cause: a renamed stack, many grants and links that move between the same two
 * stacks, or many grants that get new logical IDs in one stack. Any other hazard is returned as it is.
 */
export function byCause(hazards: readonly Hazard[]): Hazard[] {
  const gone = new Set(hazards.flatMap(({ stackLeft }) => stackLeft ?? []));
  const causeOf = (hazard: Hazard): string | Hazard => {
    const { rule, stackLeft, move } = hazard;
    if (stackLeft) return stackLeft;
    if (move && gone.has(move.from)) return move.from;
    const isLinkMoved = rule === 'link-recreated' && move?.from !== move?.to;
    return move && (rule.startsWith('grant-') || isLinkMoved) ? `${move.from}\n${move.to}` : hazard;
  };
  return [...groupBy(hazards, causeOf).values()].flatMap((group) => {
    const left = group.find(({ stackLeft }) => stackLeft);
    if (left && group.length > 1) return renamedStack(left, group);
    return group.length < MANY ? group : movedTogether(group);
  });
}

function renamedStack(left: Hazard, group: readonly Hazard[]): Hazard {
  const moved = group.filter((hazard) => hazard !== left);
  const stacks = listSome([...new Set(moved.map(({ move }) => move?.to))]);
  const losses = new Set(moved.flatMap(({ move }) => move?.lostOnDrop ?? []));
  return {
    ...left,
    message: [
      left.message,
      `What it held is now in ${stacks}, and collides with what stays deployed. ${describeFindings(moved)}`,
      ...losses,
    ].join(' '),
    remedy: joined(group.flatMap(({ remedy }) => remedy ?? [])),
  };
}

function movedTogether(group: readonly Hazard[]): Hazard {
  const worst = group.find(({ severity }) => severity === 'error') ?? group[0];
  const [from, to] = [worst.move?.from, worst.move?.to];
  const what = from === to
    ? `${group.length} grants get new logical IDs in stack ${from}.`
    : `${group.length} resources move from stack ${from} to ${to}.`;
  const keepIds = {
    inApp: 'Keep the old IDs with logicalId, or with overrideLogicalId.',
    inTemplate: 'Keep the old logical IDs.',
  };
  return {
    ...worst,
    message: `${what} ${describeFindings(group)} One of them: ${worst.message}`,
    advice: from === to ? keepIds : `Keep them in stack ${from}.`,
    remedy: joined(group.flatMap(({ remedy }) => remedy ?? [])),
    otherwise: group.every(({ otherwise }) => otherwise)
      ? `Or, with no gap and by hand: retain them in ${from} and deploy, deploy ${from} without them, `
        + `and import them into ${to}.`
      : undefined,
  };
}

function describeFindings(hazards: readonly Hazard[]): string {
  const counts = [...groupBy(hazards, ({ rule }) => rule)].map(([rule, same]) => `${same.length} ${rule}`);
  return `"--format json" has a finding for each (${counts.join(', ')}).`;
}
