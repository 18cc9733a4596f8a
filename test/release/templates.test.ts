import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { RELEASED_APPS } from './apps';
import { expectSameLines } from './stored';
import { templateLines } from './template-lines';
import baseline from '../api-baseline.json';

test.each(Object.keys(RELEASED_APPS))('the app %s keeps its stacks, logical IDs and properties', (name) => {
  expectSameLines(`templates/${name}.txt`, templateLines(RELEASED_APPS[name]));
});

test('every stored file has its app', () => {
  const files = Object.keys(RELEASED_APPS).map((name) => `${name}.txt`);
  expect(readdirSync(path.join(__dirname, 'templates')).sort()).toEqual(files.sort());
});

test('the apps use every constructor, factory and method of the released API', () => {
  // These two only read an app, and write nothing into a template.
  const readers = ['LakeAssertions', 'LakeFormationChecks'];
  const classes = Object.values<any>(baseline.types).filter((type) => type.kind === 'class' && !type.abstract);
  const calls = classes.filter(({ name }) => !readers.includes(name)).flatMap(({ name, initializer, methods = [] }) => [
    ...initializer ? [`new lake.${name}(`] : [],
    ...methods.map((method: any) => method.static ? `lake.${name}.${method.name}(` : `.${method.name}(`),
  ]);
  const source = readFileSync(path.join(__dirname, 'apps.ts'), 'utf8');
  expect(calls.length).toBeGreaterThan(50);
  expect(calls.filter((call) => !source.includes(call))).toEqual([]);
});

// "npm run compat:baseline" would hide a break, so the digest changes by hand, and only when a release is cut.
test('the API baseline is that of the last release', () => {
  const digest = createHash('sha256').update(JSON.stringify(baseline)).digest('hex');
  expect(digest).toBe('612f9164ef0d19022a0a41b05ec83697f78f430a22dca2a2aac25faeda1e8d84');
});
