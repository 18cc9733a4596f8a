// Set WIDE_RUNS for a longer run.
import fc from 'fast-check';
import { AccessModel, countRights, Holding, subjectsIn } from '../../../src/analysis/access';
import { Diff, hasGain } from '../../../src/analysis/diff';
import { TableGrouping } from '../../../src/analysis/diff/table-grouping';
import { idOf } from '../../../src/analysis/model';
import { notesOf } from '../../../src/cli/output/access-rows';
import { between, compared, rightLine } from '../../support/diffs';
import { stacksOf, wideChange, wildcardLake } from '../../support/wide-lakes';

const numRuns = Number(process.env.WIDE_RUNS ?? 40);
jest.setTimeout(numRuns * 1000);
afterEach(() => jest.restoreAllMocks());

function linesOf({ gained, lost, unplanned }: Diff['brief']): string[] {
  const lines = (what: string, holding: Holding) =>
    subjectsIn(holding).map((subject) => `${what} ${rightLine({ ...holding, subject })} ${notesOf(holding.right).sort()}`);
  return [
    ...gained.flatMap((each) => lines('gained', each)),
    ...lost.flatMap((each) => lines(`lost ${each.staysLive}`, each)),
    ...unplanned.flatMap((each) => lines(`${each.kind} ${each.when}`, each)),
  ].sort();
}

const findingsOf = ({ findings }: Diff) => findings.map(({ severity, rule, at }) => `${severity} ${rule} ${idOf(at)}`).sort();

test('comparing like tables once finds what comparing each table does', () => {
  let withLikeTables = 0;
  fc.assert(fc.property(wideChange, (change) => {
    const [old, now] = change.map(stacksOf);
    const found = between(old, now);
    const apart = jest.spyOn(TableGrouping.prototype, 'keyOf').mockReturnValue(undefined);
    const expected = between(old, now);
    apart.mockRestore();
    if ([...found.brief.gained, ...found.brief.lost].some(({ alike }) => alike)) withLikeTables++;

    expect(linesOf(found.brief)).toEqual(linesOf(expected.brief));
    expect(linesOf(found)).toEqual(linesOf(expected.brief));
    expect(findingsOf(found)).toEqual(findingsOf(expected));
  }), { seed: 17, numRuns });

  expect(withLikeTables).toBeGreaterThan(numRuns / 10);
});

test.each<[string, (size: number) => [object, object], number]>([
  ['nothing changes', (size) => [wildcardLake(size, size), wildcardLake(size, size)], 0],
  ['the tables are new', (size) => [wildcardLake(size, 0), wildcardLake(size, size)], 100 * 100],
  ['the readers are new', (size) => [wildcardLake(0, size), wildcardLake(size, size)], 100 * 101],
])('the rights that are worked out grow with the readers plus the tables when %s', (_, sidesOf, gains) => {
  const asked = jest.spyOn(AccessModel.prototype, 'permissionsOn');
  const [small, large] = [10, 100].map((size) => {
    asked.mockClear();
    const found = compared(...sidesOf(size));
    expect(hasGain(found)).toBe(gains > 0);
    return { found, rights: asked.mock.results.reduce((sum, { value }) => sum + value.length, 0) };
  });

  expect(large.rights / small.rights).toBeLessThanOrEqual(10);
  expect(countRights(large.found.brief.gained)).toBe(gains);
});
