import { readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { checkDestination, saveSnapshot } from '../../../src/cli/aws/snapshot-file';
import { saveReport } from '../../../src/cli/output/report-file';
import { REPORT_MARK } from '../../../src/cli/output/report-page';
import { fileWith, folderWith } from '../../support/command-line';

const SNAPSHOT = '{"format": "lakelinks-snapshot", "version": 2, "catalogs": []}';
const snapshot = (file: string) => saveSnapshot(file, [], new Date());

test.each([
  ['a note', `Snapshots look like ${SNAPSHOT}`, snapshot],
  ['a template', `{"Metadata": ${SNAPSHOT}, "Resources": {}}`, snapshot],
  ['a log of snapshots', `${SNAPSHOT}\n${SNAPSHOT}\n`, snapshot],
  ['a page', `<!doctype html><p>Mine</p><!-- ${REPORT_MARK} -->`, (file: string) => saveReport(file, 'new')],
])('%s that only holds the mark is not replaced', (_, content, save) => {
  const file = fileWith('mine', content);

  expect(() => save(file)).toThrow(/it exists and is no (snapshot|report)/);
  expect(readFileSync(file, 'utf8')).toBe(content);
});

test('a snapshot that Windows saved is replaced, and a file beside it is left alone', () => {
  const file = fileWith('lake.json', Buffer.from(`\ufeff${SNAPSHOT}\r\n`, 'utf16le'));
  writeFileSync(`${file}.${process.pid}.tmp`, 'mine');
  snapshot(file);

  expect(readFileSync(file, 'utf8')).toContain('takenAt');
  expect(readFileSync(`${file}.${process.pid}.tmp`, 'utf8')).toBe('mine');
});

test('a link to a missing file is not replaced', () => {
  const file = path.join(folderWith({}), 'lake.json');
  symlinkSync('unmounted.json', file);

  expect(() => checkDestination(file)).toThrow('it is a link to a file that does not exist');
  expect(readlinkSync(file)).toBe('unmounted.json');
});
