import { append, DeadEndPath, grouped, Held, Lake, Path } from './lake';
import { Found, Holding, Standing, STANDINGS } from '../src/analysis/report/data';

/** Whom or what a list's rows are named after. */
export type Side = 'principal' | 'resource';

/** One line of a list of access. It opens to show either paths or more rows. */
export interface Row {
  readonly side: Side;
  readonly position: number;
  readonly standing: Standing;
  /** Said in place of the standing, for a right that must not look like a reader's. */
  readonly instead?: string;
  readonly access: string;
  readonly why: string;
  /** The tags of the columns that it reads. */
  readonly tags?: readonly string[];
  paths?(): Path[];
  rows?(): Row[];
}

const distinct = (texts: readonly string[]): string[] => [...new Set(texts)];
const bestFirst = (a: Holding, b: Holding): number => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing);

/** A row for each principal or resource, which tells of its best holdings. Its paths show the others too. */
export function heldRows(lake: Lake, side: Side, held: readonly Held[]): Row[] {
  return [...grouped(held, (each) => each[side])].map(([position, all]) => {
    const holdings = [...new Set(all.map(({ holding }) => holding))].sort(bestFirst);
    const [{ standing }] = holdings;
    // A way past the grants is told even beside a grant that works, since it knows no limit on columns or rows.
    const told = holdings.filter((each) => each.standing === standing || each.isBypass);
    const others = holdings.length - told.length;
    const why = distinct(told.map(({ how }) => how));
    return {
      side,
      position,
      standing,
      access: distinct(told.map(({ access }) => access)).join('; '),
      tags: distinct(holdings.flatMap(({ tags = [] }) => tags)),
      why: [...why, ...others > 0 ? [`${others} more that ${others === 1 ? 'is' : 'are'} less sure`] : []].join('; '),
      paths: () => [...all].sort((a, b) => bestFirst(a.holding, b.holding)).flatMap((each) => lake.pathsOf(each)),
    };
  });
}

/** The rows of rights that read no data. */
export function otherRows(lake: Lake, side: Side, held: readonly Held[]): Row[] {
  return heldRows(lake, side, held).map((row) =>
    row.standing === 'cannot-tell' || row.standing === 'broken' ? row : { ...row, instead: 'Other right' });
}

export function deadEndRows(side: Side, deadEnds: readonly DeadEndPath[]): Row[] {
  return [...grouped(deadEnds, (each) => each[side])].map(([position, paths]) =>
    ({ side, position, standing: 'broken', access: 'Nothing', why: paths[0].why, paths: () => paths }));
}

/** A row for each principal who reads any of many tables, which opens to a row for each of those tables. */
export function readerRows(lake: Lake, found: readonly Found[]): Row[] {
  const holdings = lake.holdingsIn(found.flatMap(({ readers }) => readers)).sort(bestFirst);
  const byPrincipal = new Map<number, Holding[]>();
  for (const [audience, [best]] of grouped(holdings, (holding) => holding.audience)) {
    for (const member of lake.view.audiences[audience].members) append(byPrincipal, member, best);
  }
  return [...byPrincipal].map(([position, all]) => {
    const [{ standing, access, how }] = all;
    const more = distinct(all.map((holding) => holding.how)).length - 1;
    return {
      side: 'principal',
      position,
      standing,
      access,
      why: more > 0 ? `${how}, and ${more} more` : how,
      rows: () => heldRows(lake, 'resource', lake.heldBy(position, found)),
    };
  });
}
