import * as fc from 'fast-check';
import { stringify } from 'yaml';
import { parseYaml } from '../../../src/cli/input/yaml';

// A small limit lets each file lie right at it.
jest.mock('../../../src/cli/input/limits', () => ({ ...jest.requireActual('../../../src/cli/input/limits'), MAX_VALUES: 200 }));

const sizeOf = (value: unknown): number =>
  Object.values(typeof value === 'object' ? value ?? {} : {}).reduce((sum: number, each) => sum + sizeOf(each), 1);

function expectExactCount(text: string): void {
  const withSize = (size: number) => () => parseYaml('t.yaml', text + '- x\n'.repeat(size - sizeOf(parseYaml('t.yaml', text).value)));

  expect(sizeOf(withSize(200)().value)).toBe(200);
  // These are the lexer's words. After parsing, they would be about aliases.
  expect(withSize(201)).toThrow(/^t\.yaml:\d+: it holds more than the limit of 200 values/);
}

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
