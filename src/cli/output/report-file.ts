import { existsSync, statSync } from 'node:fs';
import { REPORT_MARK } from './report-page';
import { checkWritable, saveWhole } from './saved-file';
import { decode, readUpTo } from '../input/text-file';
import { InputError } from '../input-error';

/** Enough to hold the mark, even of a report that an editor has saved as UTF-16. */
const START_BYTES = 511;
/** What comes before the mark. Anywhere else, a page only quotes it. */
const OPENING = /^<!doctype html>\s*<html[^>]*>\s*<head>\s*<meta charset[^>]*>\s*/i;

/** Fails before any work is done, and keeps a slip of the arguments from overwriting a template. */
export function checkReportDestination(file: string): void {
  if (existsSync(file) && !(statSync(file).isFile() && isReportOrEmpty(file))) {
    throw InputError.inFile(file, 'it exists and is no report, so --output will not replace it. Name another file.');
  }
  checkWritable(file, 'report');
}

export function saveReport(file: string, page: string): void {
  checkReportDestination(file);
  saveWhole(file, 'report', page);
}

function isReportOrEmpty(file: string): boolean {
  const bytes = readUpTo(file, START_BYTES);
  const start = decode(bytes);
  return bytes.length === 0 || (OPENING.test(start) && start.replace(OPENING, '').startsWith(REPORT_MARK));
}
