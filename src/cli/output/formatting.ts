import { stripVTControlCharacters } from 'node:util';
import { LINE_WIDTH } from '../../analysis/wording';
import { printable } from '../terminal';

/** "1 link", "2 links". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * "app.json: error grant-moved at Eu/Sales", with the place on a second line if one is too long.
 *
 * @param what printable already, since it may be in colour
 */
export function findingHeading(file: string, what: string, where: string | undefined): string {
  const start = `${printable(file)}: ${what}`;
  if (!where) return start;
  const at = `at ${printable(where)}`;
  return `${start}${stripVTControlCharacters(start).length + at.length < LINE_WIDTH ? ' ' : '\n  '}${at}`;
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

/** Code in Markdown is never a link, a mention or HTML. */
function markdownCell(text: string): string {
  const fence = fenceFor(text, 1);
  const space = fence.length > 1 ? ' ' : '';
  return text === '' ? '' : `${fence}${space}${printable(text).replace(/\|/g, '\\|')}${space}${fence}`;
}

const tableLine = (cells: readonly string[]): string => `| ${cells.join(' | ')} |\n`;

export function markdownRow(cells: readonly string[]): string {
  return tableLine(cells.map(markdownCell));
}

export function markdownTable(headings: readonly string[], rows: ReadonlyArray<readonly string[]>): string {
  return [tableLine(headings), tableLine(headings.map(() => '---')), ...rows.map(markdownRow)].join('');
}

export function markdownBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text.trimEnd()}\n${fence}\n`;
}

/** A spreadsheet would run a cell that starts like a formula. */
export function csvRow(cells: readonly string[]): string {
  const safe = cells.map((cell) => printable(cell).replace(/^(?=\s*[=+\-@])/, "'"));
  return `${safe.map((cell) => /[",;]/.test(cell) ? `"${cell.replace(/"/g, '""')}"` : cell).join(',')}\r\n`;
}

/** Mermaid reads Markdown, HTML, icons and its own directives in a label, but not where they are written as entities. */
export function mermaidLabel(...lines: string[]): string {
  const escape = (line: string): string => printable(line).replace(/[^\p{L}\p{N} .,/-]/gu, (character) => `#${character.codePointAt(0)};`);
  return `"${lines.map(escape).join('<br/>')}"`;
}

/** Lines up columns. The last is not padded. */
export function alignedRows(rows: ReadonlyArray<readonly string[]>): (row: readonly string[]) => string {
  const MAX_PADDED = 48;
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, index) => widths[index] = Math.min(MAX_PADDED, Math.max(widths[index] ?? 0, cell.length)));
  return (row) => row.map((cell, index) => printable(cell).padEnd(widths[index])).join('  ').trimEnd();
}
