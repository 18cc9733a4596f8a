import { existsSync, statSync } from 'node:fs';
import { LiveCatalog } from '../../analysis/readers';
import { dig } from '../../analysis/template';
import { withEscapedReplacements } from '../input/garbled-names';
import { MAX_LIVE_BYTES } from '../input/limits';
import { SNAPSHOT_FORMAT, SNAPSHOT_VERSION } from '../input/live-file';
import { decode, readUpTo } from '../input/text-file';
import { InputError } from '../input-error';
import { checkWritable, saveWhole } from '../output/saved-file';

/** Fails before anything is read from AWS, and keeps a slip of the arguments from overwriting a template. */
export function checkDestination(file: string): void {
  if (file === '' || file === '-') throw new InputError('--save needs the name of a file.');
  if (existsSync(file) && !(statSync(file).isFile() && isSnapshotOrEmpty(file))) {
    throw InputError.inFile(file, 'it exists and is no snapshot, so --save will not replace it. Name another file.');
  }
  checkWritable(file, 'snapshot');
}

export function saveSnapshot(file: string, catalogs: readonly LiveCatalog[], takenAt: Date): void {
  const text = withEscapedReplacements(snapshotText(catalogs, takenAt));
  if (Buffer.byteLength(text) > MAX_LIVE_BYTES) throw InputError.inFile(file, 'the snapshot would be too large to read back. Save each account and Region apart.');
  // Reading an account takes minutes, in which the file may have changed.
  checkDestination(file);
  saveWhole(file, 'snapshot', text);
}

/** The whole file must be one: a script, a note or a template can quote a snapshot. */
function isSnapshotOrEmpty(file: string): boolean {
  const bytes = readUpTo(file, MAX_LIVE_BYTES);
  try {
    return dig(JSON.parse(decode(bytes)), 'format') === SNAPSHOT_FORMAT;
  } catch {
    return bytes.length === 0;
  }
}

/** One sorted line for each entry, so that two snapshots differ only where the accounts do. */
function snapshotText(catalogs: readonly LiveCatalog[], takenAt: Date): string {
  const block = (lines: readonly string[], indent: string): string => lines.length === 0 ? '' : `\n${indent}  ${lines.join(`,\n${indent}  `)}\n${indent}`;
  const valueText = (value: unknown): string => Array.isArray(value) ? `[${block(value.map((each) => JSON.stringify(each)).sort(), '      ')}]` : JSON.stringify(value);
  const catalogText = (catalog: LiveCatalog): string => `{${block(Object.entries(catalog).map(([key, value]) => `"${key}": ${valueText(value)}`), '    ')}}`;
  const header = Object.entries({ format: SNAPSHOT_FORMAT, version: SNAPSHOT_VERSION, takenAt })
    .map(([key, value]) => `"${key}": ${JSON.stringify(value)}`);
  return `{${block([...header, `"catalogs": [${block(catalogs.map(catalogText).sort(), '  ')}]`], '')}}\n`;
}
