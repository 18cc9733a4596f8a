import { alignedRows, markdownRow, markdownTable } from './formatting';
import { NameList, shortened, wrapped } from './name-lists';
import { describePrincipals } from './principal-groups';
import { reasonsCell, Row, Section } from './review-rows';
import { LINE_WIDTH, wrapAfter } from '../../analysis/wording';
import { remember } from '../../catalog';
import { printable } from '../terminal';

const describeTables = (tables: NameList, limit?: number): string[] =>
  tables.total === 0 ? [] : [shortened(tables, limit)];

export function describeTagged({ tagged }: Row, limit?: number): string[] {
  return tagged.map((list) => `${list.title}: ${shortened(list, limit)}`);
}

/**
 * The principals of each section with their rows below, and each distinct note once at the end. Where the table would
 * be too wide, its columns after ACCESS become lines under each row.
 */
export function* sectionsText(
  sections: readonly Section[], headings: readonly string[], cellsOf: (row: Row, marks: string) => string[],
): Generator<string> {
  const notes = new Map<string, number>();
  const markOf = (note: string): string => ` [${remember(notes, note, () => notes.size + 1)}]`;
  const cells = new Map(sections.flatMap(({ rows }) => rows)
    .map((row) => [row, cellsOf(row, row.notes.map(markOf).join(''))]));
  const line = alignedRows([headings, ...cells.values()]);
  const fits = (row: readonly string[]): boolean => `  ${line(row)}`.length <= LINE_WIDTH;
  const kept = [headings, ...cells.values()].every(fits) ? headings.length : headings.indexOf('ACCESS') + 1;
  yield `  ${line(headings.slice(0, kept))}\n`;
  for (const { principals, rows } of sections) {
    for (const heading of describePrincipals(principals, Infinity, rows[0]?.stageOf)) {
      yield wrapped(printable(heading), '');
    }
    for (const row of rows) {
      const own = cells.get(row) ?? [];
      const inLine = fits(own.slice(0, kept)) ? kept : kept - 1;
      yield `  ${line(own.slice(0, inLine))}\n`;
      const moved = (from: number, to?: number): string[] => own.slice(from, to)
        .flatMap((cell, index) => cell === '' ? [] : `${headings[from + index].toLowerCase()}: ${cell}`);
      const details = [
        ...moved(inLine, kept),
        ...describeTagged(row),
        ...describeTables(row.tables).map((names) => `tables: ${names}`),
        ...moved(kept),
      ];
      for (const detail of details) yield wrapped(printable(detail), row.sign ? '         ' : '      ');
    }
  }
  if (notes.size > 0) yield '\n';
  for (const [note, number] of notes) yield `${wrapAfter(`[${number}] `, printable(note), '    ')}\n`;
}

/** A Markdown table, in lines that a caller can leave out from the end. */
export interface MarkdownTable {
  readonly head: string;
  readonly lines: ReadonlyArray<{ readonly row: Row; readonly text: string }>;
}

/** Lists of tagged data are the last to be cut short. */
export const taggedLimitOf = (limit: number): number => limit * 5;

/** @param limit how many principals or tables to name in one list */
export function sectionsMarkdown(sections: readonly Section[], limit: number = Infinity): MarkdownTable {
  const optional: Array<[heading: string, cellOf: (row: Row) => string]> = [
    ['Tagged data', (row) => describeTagged(row, taggedLimitOf(limit)).join('; ')],
    ['Tables', ({ tables }) => describeTables(tables, limit).join('')],
    ['Through link', ({ through }) => through],
  ];
  const all = sections.flatMap(({ rows }) => rows);
  const used = optional.filter(([, cellOf]) => all.some((row) => cellOf(row) !== ''));
  const headings = [
    'Principal', 'Resource', 'Catalog', 'Access', ...used.map(([heading]) => heading), 'Because of', 'Notes',
  ];
  const lines = sections.flatMap(({ principals, rows }) => {
    const who = describePrincipals(principals, limit, rows[0]?.stageOf).join('; ');
    const again = principals.length === 1 ? who : `the same ${principals.length} principals`;
    return rows.map((row, index) => {
      const more = [...used.map(([, cellOf]) => cellOf(row)), reasonsCell(row), row.notes.join('; ')];
      return { row, text: markdownRow([index === 0 ? who : again, row.resource, row.place, row.access, ...more]) };
    });
  });
  return { head: markdownTable(headings, []), lines };
}
