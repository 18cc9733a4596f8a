// Set WIDE_RUNS for a longer run.
import fc from 'fast-check';
import { AccessModel, countRights, Holding, subjectsIn } from '../../../src/analysis/access';
import { Diff, hasGain } from '../../../src/analysis/diff';
import { ReaderClasses } from '../../../src/analysis/diff/reader-classes';
import { TableGrouping } from '../../../src/analysis/diff/table-grouping';
import { idOf } from '../../../src/analysis/model';
import { notesOf } from '../../../src/cli/output/access-rows';
import { columns, database, grant, roleArn } from '../../support/cloudformation';
import { between, compared, rightLine } from '../../support/diffs';
import {
  byTag, numbered, salesTable, stacksOf, tagOn, wideChange, wideRetagging, wildcardLake,
} from '../../support/wide-lakes';

const numRuns = Number(process.env.WIDE_RUNS ?? 40);
jest.setTimeout(numRuns * 1000);
afterEach(() => jest.restoreAllMocks());

function linesOf({ gained, lost, unplanned }: Diff['brief']): string[] {
  const lines = (what: string, holding: Holding) =>
    subjectsIn(holding).map((subject) => `${what} ${rightLine({ ...holding, subject })} ${notesOf(holding.right).sort()}`
      + ` ${idOf(holding.right.because[0].site)?.replace(/^[AST]\d$/, 'its own')}`);
  return [
    ...gained.flatMap((each) => lines('gained', each)),
    ...lost.flatMap((each) => lines(`lost ${each.staysLive}`, each)),
    ...unplanned.flatMap((each) => lines(`${each.kind} ${each.when}`, each)),
  ].sort();
}

const findingsOf = ({ findings }: Diff) => findings.map(({ severity, rule, at }) => `${severity} ${rule} ${idOf(at)}`).sort();

test.each([
  ['any change', wideChange], ['a retagging', wideRetagging],
])('comparing like tables and readers once finds what comparing each does: %s', (_, changes) => {
  let withLikeTables = 0;
  fc.assert(fc.property(changes, (change) => {
    const [old, now] = change.map(stacksOf);
    const found = between(old, now);
    const apart = jest.spyOn(TableGrouping.prototype, 'keyOf').mockReturnValue(undefined);
    const alone = jest.spyOn(ReaderClasses, 'of').mockImplementation((comparer) => new ReaderClasses(comparer, []));
    const expected = between(old, now);
    apart.mockRestore();
    alone.mockRestore();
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

test('tagging a column in many tables is worked out once for all the tables and all the readers', () => {
  const asked = jest.spyOn(AccessModel.prototype, 'permissionsOn');
  const [few, many] = [2, 50].map((readers) => {
    const open = {
      ...wildcardLake(0, 0),
      Open: tagOn(database('sales'), 'open'),
      ...numbered('Table', 20, (index) => salesTable(`t${index}`)),
      ...numbered('Read', readers, (index) => grant(byTag('open'), ['SELECT'], roleArn(`reader-${index}`))),
    };
    asked.mockClear();
    const { brief } = compared(open, { ...open, ...numbered('Pii', 20, (index) => tagOn(columns('sales', `t${index}`, ['email']))) });

    expect([brief.lost.length, countRights(brief.lost)]).toEqual([readers, readers * 20]);
    return asked.mock.results.reduce((sum, { value }) => sum + value.length, 0);
  });

  expect(many).toBe(few);
});
