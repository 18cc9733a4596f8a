import { counted, mermaidLabel } from './formatting';
import { DrawnEdge, DrawnNode, withGroups } from './graph-groups';
import { byName } from './name-lists';
import { linkOf } from '../../analysis/access';
import { Edge } from '../../analysis/listing';
import { labelOf, labelOfSubject } from '../../analysis/wording';
import { display, groupBy, Principal } from '../../catalog';

const ARROWS = { 'yes': '-->', 'cannot-tell': '-.->', 'no': '--x' };

/**
 * Mermaid's default `maxEdges` and `maxTextSize`.
 *
 * @see https://mermaid.js.org/config/schema-docs/config.html
 */
export const MERMAID_LIMITS = { edges: 500, characters: 50_000 };

export interface Flowchart {
  readonly text: string;
  readonly edges: number;
  readonly fits: boolean;
}

/** The most detailed drawing that Mermaid takes, or else the smallest. */
export function flowchartOf(edges: readonly Edge[]): Flowchart {
  const draw = (by: 'principal' | 'edge', maxNamed: number): Flowchart => {
    const drawn = withGroups(edges, by);
    const text = renderMermaid(drawn, maxNamed);
    const fits = drawn.length <= MERMAID_LIMITS.edges && text.length <= MERMAID_LIMITS.characters;
    return { text, edges: drawn.length, fits };
  };
  const drawings = [draw('principal', 5), draw('edge', 5), draw('edge', 1)];
  return drawings.find(({ fits }) => fits) ?? drawings[drawings.length - 1];
}

function linesOf(principals: readonly Principal[], maxNamed: number): string[] {
  const labels = principals.map(labelOf).sort(byName);
  if (labels.length <= maxNamed) return labels;
  return [counted(labels.length, 'principal'), ...labels.slice(0, maxNamed), `and ${labels.length - maxNamed} more`];
}

function renderMermaid(edges: readonly DrawnEdge[], maxNamed: number): string {
  const ids = new Map([...new Set(edges.flatMap(({ from, to }) => [from, to]))].map((node, index) => [node, `n${index}`]));
  const shape = (node: DrawnNode): string => {
    if ('principals' in node) return `${ids.get(node)}([${mermaidLabel(...linesOf(node.principals, maxNamed))}])`;
    const label = mermaidLabel(labelOfSubject(node.subject));
    return `${ids.get(node)}${linkOf(node.subject) ? `[${label}]` : `[(${label})]`}`;
  };
  let groups = 0;
  const grouped = (
    nodes: DrawnNode[], titleOf: (node: DrawnNode) => string, inside: (nodes: DrawnNode[]) => string[],
  ): string[] =>
    [...groupBy(nodes, titleOf)].flatMap(([title, members]) => title === '' ? inside(members)
      : [`subgraph g${groups++}[${mermaidLabel(title)}]`, ...inside(members).map((line) => `  ${line}`), 'end']);

  const broken = edges.flatMap(({ answer }, index) => answer === 'no' ? index : []);
  const lines = [
    ...grouped([...ids.keys()], accountOf, (inAccount) => grouped(inAccount, regionOf, (inRegion) => inRegion.map(shape))),
    ...edges.map(({ from, to, answer, label }) =>
      `${ids.get(from)} ${ARROWS[answer]}${label ? `|${mermaidLabel(answer === 'no' ? `broken, ${label}` : label)}|` : ''} ${ids.get(to)}`),
    ...broken.length > 0 ? [`linkStyle ${broken.join(',')} stroke:#d1242f,stroke-width:2px,color:#d1242f`] : [],
  ];
  return `flowchart LR\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

function accountOf(node: DrawnNode): string {
  const account = 'subject' in node ? node.subject.object.catalogId : node.principals[0].account;
  return account === undefined ? '' : `Account ${display(account)}`;
}

function regionOf(node: DrawnNode): string {
  return 'subject' in node ? display(node.subject.region) : '';
}
