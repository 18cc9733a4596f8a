import * as fc from 'fast-check';
import { stringify } from 'yaml';
import { parseYaml } from '../../../src/cli/input/yaml';
import { refuseTooManyValues } from '../../../src/cli/input/yaml-size';

const sizeOf = (value: unknown): number =>
  Object.values(typeof value === 'object' ? value ?? {} : {}).reduce((sum: number, each) => sum + sizeOf(each), 1);

function expectExactCount(text: string): void {
  const size = sizeOf(parseYaml('t.yaml', text).value);

  expect(() => refuseTooManyValues('t.yaml', text, size)).not.toThrow();
  expect(() => refuseTooManyValues('t.yaml', text, size - 1)).toThrow('more than the limit');
}

test('two million values are refused before they are parsed', () => {
  expect(() => parseYaml('t.yaml', `Resources: {}\nMetadata: [${'1,'.repeat(2_000_000)}]`))
    .toThrow('t.yaml:2: it holds more than the limit of 1000000 values.');
});

test.each([
  '- [a, [b], [], {}, c: d, ]\n',
  '- {a, b: c, "d":e, f: [g]}\n',
  '- ? a\n  : b\n  ? c\n  d: e\n',
  '- ? |\n    a\n  : b\n',
  '- |\n  - [a, b]\n- "- a: b" # - c\n-\n- - &a b\n  - *a\n',
])('values are counted exactly before parsing in %j', expectExactCount);

test('and in any generated file', () => {
  const values = fc.jsonValue({ maxDepth: 2 }).filter((value) => sizeOf(value) < 100);
  fc.assert(fc.property(values, fc.boolean(), (value, isFlow) => expectExactCount(
    isFlow ? `- ${stringify(value, { collectionStyle: 'flow', blockQuote: false }).trim().replaceAll('\n', '\n  ')}\n` : stringify([value]),
  )), { seed: 7, numRuns: 200 });
});
