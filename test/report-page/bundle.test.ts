import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { compilePage, PAGE_FILE, PAGE_FOLDER } from '../../projenrc/report-page';

const ROOT = path.join(__dirname, '..', '..');
const generated = JSON.parse(readFileSync(path.join(ROOT, PAGE_FILE), 'utf8'));

test('the generated page is that of its source; if it is not, run "npx projen"', () => {
  expect(generated).toEqual({ ...compilePage(path.join(ROOT, PAGE_FOLDER)), '//': expect.any(String) });
});

test('its script and styles cannot end their own elements, and name no address', () => {
  expect(generated.script + generated.style).not.toMatch(/<\/(script|style)|<!--|https?:|\burl\(/i);
});
