// Set WIDE_RUNS for a longer run.
import fc from 'fast-check';
import { AccessModel, subjectsIn, uncovered } from '../../../src/analysis/access';
import { TableClasses } from '../../../src/analysis/access/classes/tables';
import { AccessEntry, graphOf, listAccess, listAccessInBrief } from '../../../src/analysis/listing';
import { describeReasons, labelOf } from '../../../src/analysis/wording';
import { parsePrincipal } from '../../../src/catalog';
import { accessCell } from '../../../src/cli/output/access-rows';
import { modelOf } from '../../support/access';
import { grant, PRODUCER, roleArn, table } from '../../support/cloudformation';
import { numbered, stacksOf, wideLake, wildcardLake } from '../../support/wide-lakes';

const options = { seed: 16, numRuns: Number(process.env.WIDE_RUNS ?? 60) };
jest.setTimeout(options.numRuns * 500);
afterEach(() => jest.restoreAllMocks());

/** The entries of one list that the other does not give, or gives only in doubt. */
function beyond(these: AccessEntry[], others: AccessEntry[]): string[] {
  const isBeside = (a: AccessEntry, b: AccessEntry) => a.subject === b.subject && a.right.principal.identifier === b.right.principal.identifier;
  const rightsBeside = (entry: AccessEntry) => others.filter((other) => isBeside(entry, other)).map(({ right }) => ({ ...right, because: [] }));
  return these.filter((entry) => uncovered(entry.right, rightsBeside(entry)))
    .map(({ subject, right }) => `${labelOf(right.principal)}: ${accessCell(right)} on ${subject.object.table}`);
}

test('the brief listing gives each principal on each table what the full one does', () => {
  fc.assert(fc.property(wideLake, fc.boolean(), fc.boolean(), (lake, isWide, implicit) => {
    const model = modelOf(...stacksOf(lake));
    const filter = { implicit, subjects: isWide ? [...model.subjects.all] : undefined };
    const brief = listAccessInBrief(model, filter).flatMap((entry) => subjectsIn(entry).map((subject) => ({ ...entry, subject })));
    const full = listAccess(model, filter);

    expect({ missing: beyond(full, brief), added: beyond(brief, full) }).toEqual({ missing: [], added: [] });
  }), options);
});

test("one principal's listing is its part of everyone's", () => {
  fc.assert(fc.property(wideLake, fc.constantFrom(roleArn('ann', PRODUCER), roleArn('admin')), (lake, arn) => {
    const model = modelOf(...stacksOf(lake));
    const linesOf = () => listAccess(model, { principals: [parsePrincipal(arn)], implicit: true })
      .map(({ subject, right }) => `${labelOf(right.principal)}: ${accessCell(right)} on ${subject.id} ${describeReasons(right.because)}`).sort();
    const lines = linesOf();
    const apart = jest.spyOn(TableClasses.prototype, 'keyOf').mockReturnValue(undefined);

    expect(lines).toEqual(linesOf());
    apart.mockRestore();
  }), options);
});

test('the graph is the same as if no two tables were alike', () => {
  const edgesOf = (model: AccessModel) => graphOf(model).map((edge) => JSON.stringify(edge, (key, value) => key === 'subject' ? value.id : value)).sort();
  fc.assert(fc.property(wideLake, (lake) => {
    const model = modelOf(...stacksOf(lake));
    const edges = edgesOf(model);
    const apart = jest.spyOn(TableClasses.prototype, 'keyOf').mockReturnValue(undefined);

    expect(edges).toEqual(edgesOf(model));
    apart.mockRestore();
  }), options);
});

test('the rights that are worked out grow with the readers plus the tables, though each table has an owner', () => {
  const rightsAt = (size: number) => {
    const owners = numbered('Own', size, (index) => grant(table('sales', `t${index}`), ['INSERT'], roleArn(`reader-${index}`)));
    const model = modelOf({ ...wildcardLake(size, size), ...owners });
    const asked = jest.spyOn(model, 'permissionsOn');
    listAccessInBrief(model);
    graphOf(model);
    return asked.mock.results.reduce((sum, { value }) => sum + value.length, 0);
  };

  expect(rightsAt(100) / rightsAt(10)).toBeLessThanOrEqual(10);
});
