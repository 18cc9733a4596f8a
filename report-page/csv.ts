import { data } from './report';

/** A spreadsheet would run a cell that starts like a formula. */
function cell(text: string): string {
  return `"${text.replace(/^(?=\s*[=+\-@])/, "'").replace(/"/g, '""')}"`;
}

/** Downloads a table, each of whose rows also says which page and report it is from. */
export function saveCsv(headings: readonly string[], rows: ReadonlyArray<readonly string[]>, list: string): void {
  const title = document.querySelector('h1')?.textContent ?? '';
  const source = [document.title, list, data.madeAt, data.inputs.join(', ')];
  const lines = [[...headings, 'page', 'list', 'made at', 'inputs'], ...rows.map((row) => [...row, ...source])];
  // Excel reads UTF-8 only after a byte order mark.
  const file = new Blob(['\ufeff', ...lines.map((line) => `${line.map(cell).join(',')}\r\n`)], { type: 'text/csv' });
  const link = document.createElement('a');
  link.href = URL.createObjectURL(file);
  link.download = `${title.replace(/[^\w.=-]+/g, '-').slice(0, 100)}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}
