// The stored files hold what a release wrote, and no command rewrites them. If a line differs, see "Two promises"
// in CONTRIBUTING.md.
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';

export const storedPath = (file: string): string => path.join(__dirname, file);
export const storedJson = (file: string): any => JSON.parse(readFileSync(storedPath(file), 'utf8'));

function storedLines(file: string): string[] {
  return readFileSync(storedPath(file), 'utf8').trimEnd().split(/\r?\n/);
}

/** What later releases added to a file is beside it: `ids/check.8f960a9.txt` adds to `ids/check.txt`. */
function additionsTo(file: string): string[] {
  const { dir, name } = path.parse(file);
  return readdirSync(storedPath(dir))
    .filter((other) => /^(.+)\.[0-9a-f]{7}\.txt$/.exec(other)?.[1] === name)
    .map((other) => path.join(dir, other));
}

export function expectSameLines(file: string, lines: readonly string[]): void {
  expect([...lines].sort()).toEqual(storedLines(file));
}

/** New lines pass, since adding a key or an id breaks nobody. */
export function expectNoLineLost(file: string, lines: readonly string[]): void {
  const lost = [file, ...additionsTo(file)].flatMap(storedLines).filter((line) => !lines.includes(line));
  expect(lost).toEqual([]);
}

/** Programs switch on the values of these keys, so each value is kept as a key is. */
const ENUMERATED = /\.(answer|basis|change|format|kind|level|mode|outcome|piece|severity|stage|templates|when)$/;

/** "path type" for each value in some JSON, such as `.findings[].line number`. */
export function keyLines(value: unknown, at = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keyLines(item, `${at}[]`));
  if (value === null) return [`${at} null`];
  if (typeof value === 'string' && ENUMERATED.test(at)) return [`${at} ${JSON.stringify(value)}`];
  if (typeof value !== 'object') return [`${at} ${typeof value}`];
  const entries = Object.entries(value);
  return entries.length === 0 ? [`${at} object`] : entries.flatMap(([key, each]) => keyLines(each, `${at}.${key}`));
}
