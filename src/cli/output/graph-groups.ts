import { Edge, GraphNode } from '../../analysis/listing';
import { Answer, groupBy, Principal, principalId, remember } from '../../catalog';

/** Principals of one account that are drawn as one. */
export interface Readers {
  readonly principals: readonly Principal[];
}

export type DrawnNode = Exclude<GraphNode, { principal: Principal }> | Readers;

export interface DrawnEdge {
  readonly from: DrawnNode;
  readonly to: DrawnNode;
  readonly answer: Answer;
  readonly label?: string;
}

/**
 * Joins the principals that have the same edges.
 *
 * @param by `principal` draws each principal once. `edge` draws it in a group for each of its edges, which leaves about
 * as many edges as there are links and databases.
 */
export function withGroups(edges: readonly Edge[], by: 'principal' | 'edge'): DrawnEdge[] {
  const numbers = new Map<GraphNode, number>();
  const keyOf = ({ to, answer, label }: Edge): string =>
    `${remember(numbers, to, () => numbers.size)} ${answer} ${label}`;
  const held = edges.flatMap((edge) => 'principal' in edge.from ? { edge, principal: edge.from.principal } : []);
  const units = [...groupBy(held, ({ edge }) => by === 'principal' ? edge.from : edge).values()];
  const groups = groupBy(units, (own) =>
    [own[0].principal.account, ...own.map(({ edge }) => keyOf(edge)).sort()].join('\n'));

  const nodes = new Map<string, Readers>();
  const readersOf = new Map<Edge, Readers>();
  for (const group of groups.values()) {
    const principals = group.map(([{ principal }]) => principal);
    const readers = remember(nodes, principals.map(principalId).sort().join('\r'), () => ({ principals }));
    for (const { edge } of group[0]) readersOf.set(edge, readers);
  }
  return edges.flatMap((edge) => {
    const from = 'principal' in edge.from ? readersOf.get(edge) : edge.from;
    return from && 'subject' in edge.to ? { ...edge, from, to: edge.to } : [];
  });
}
