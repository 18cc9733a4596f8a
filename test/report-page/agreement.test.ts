// What the page looks up is what `access` and `explain` say.
import * as path from 'node:path';
import fc from 'fast-check';
import { companyLake } from '../../examples/company-lake/pipeline';
import { Lake } from '../../report-page/lake';
import { heldRows, readerRows } from '../../report-page/rows';
import { AccessModel, isPermission, isTable, linkOf, nameThrough, Subject } from '../../src/analysis/access';
import { explain } from '../../src/analysis/explain';
import { AccessFilter, listAccess } from '../../src/analysis/listing';
import { readLake } from '../../src/analysis/readers';
import { Found, LakeViewer, Standing } from '../../src/analysis/report';
import { searchColumns, searchTags } from '../../src/analysis/search';
import { Answer, bestAnswer, display, isIamIdentity, principalId, QUERY_CALL, worstAnswer } from '../../src/catalog';
import { readModel } from '../../src/cli/input/model-input';
import {
  allTables, association, columns, database, databaseLink, grant, ordersTable, OWN, PRODUCER, resource, roleArn,
  source, table, tagged, UNKNOWN,
} from '../support/cloudformation';
import { lakelinks, quietTerminal } from '../support/command-line';
import { randomLake, templatesOf, wiredLake } from '../support/random-lakes';
import { dataIn } from '../support/reports';
import { synthesize } from '../support/templates';

const ANSWERS: Record<Standing, Answer> = {
  'reads': 'yes', 'granted': 'cannot-tell', 'shared': 'cannot-tell', 'cannot-tell': 'cannot-tell', 'broken': 'no',
};

const sorted = (lines: string[]): string[] => [...new Set(lines)].sort();

/** Compares every page of a table, a column or a tag, and returns the standings that it compared with `explain`. */
function expectAgreement(model: AccessModel): Standing[] {
  const viewer = new LakeViewer(model.lake);
  const lake = new Lake(JSON.parse(JSON.stringify(viewer.view)));
  const [subjects, principals] = [viewer.subjects.items, viewer.principals.items];

  const expectListed = (page: string, found: Found[], filter: AccessFilter): void => {
    const creators = listAccess(model, { ...filter, implicit: true }).filter(({ subject, right }) =>
      isTable(subject) && right.because.some(({ basis }) => basis === 'creator'));
    const entries = [...listAccess(model, filter), ...creators].filter(({ right }) => right.route !== 'unread');
    const listed = entries.map(({ subject, right }) => `${principalId(right.principal)} ${subject.id}`);
    const sure = listed.filter((_, index) => entries[index].right.doubts.length === 0);
    const rows = readerRows(lake, found).flatMap(({ position, rows: opened }) => opened!().map((row) =>
      ({ ...row, line: `${principalId(principals[position])} ${subjects[row.position].id}` })));
    const unfounded = rows
      .filter(({ standing, line }) => !['cannot-tell', 'broken'].includes(standing) && !sure.includes(line));

    expect({ page, lines: sorted(rows.map(({ line }) => line)) }).toEqual({ page, lines: sorted(listed) });
    // The page may know of a gap that `access` does not look for, but is never the surer of the two.
    expect(unfounded).toEqual([]);
  };

  lake.view.tags.forEach(({ name }, tag) =>
    expectListed(name, lake.readersOfTag(tag), { search: searchTags(model, [name]) }));
  for (const [name] of lake.columns) {
    expectListed(name, lake.readersOfColumn(name), { search: searchColumns(model, name) });
  }
  const tables = [...subjects.entries()].filter(([, subject]) => isTable(subject) && !linkOf(subject));
  for (const [position, subject] of tables) {
    const all = [...lake.rightsOn('readers', [position]), ...lake.rightsOn('others', [position])];
    expectListed(subject.id, all, { subjects: [subject] });
    for (const name of lake.names(lake.view.resources[position].columns)) {
      const search = searchColumns(model, name, [subject]);
      expectListed(`${subject.id} ${name}`, lake.readersOfColumn(name, [position]), { subjects: [subject], search });
    }
  }
  return tables.flatMap(([position, subject]) => expectExplained(position, subject));

  function expectExplained(position: number, subject: Subject): Standing[] {
    const held = lake.heldIn([...lake.rightsOn('readers', [position]), ...lake.rightsOn('ineffective', [position])])
      .filter(({ holding }) => lake.view.audiences[holding.audience].ways)
      .filter(({ principal }) => isIamIdentity(principals[principal]));
    return heldRows(lake, 'principal', held).flatMap(({ position: who, standing, paths }) => {
      const principal = principals[who];
      const answer = bestAnswer(paths!().map(({ link, steps }) => {
        const named = link === undefined ? subject : nameThrough(linkOf(subjects[link])!, subject);
        const explained = explain(model, { principal, call: QUERY_CALL, account: principal.account!, named });
        // Asked about another account's table by its own name, `explain` does not look for a link.
        const noLink = steps.filter(({ piece }) => piece === 'link' && link === undefined).map((step) => step.answer);
        return worstAnswer([explained.answer, ...noLink]);
      }));
      // `explain` counts what a principal's groups hold too, which the page lists under each group.
      const hasOnlyOwn = model.permissionsOf(principal, subject).filter((right) => right.permissions.includes('SELECT'))
        .every((right) => isPermission(right) && principalId(right.principal) === principalId(principal));
      if (!hasOnlyOwn && standing !== 'reads') return [];
      const asked = `${display(principal.identifier)} ${subject.id}`;
      expect({ asked, answer: ANSWERS[standing] }).toEqual({ asked, answer });
      return standing;
    });
  }
}

describe('the company lake', () => {
  let assembly: string;
  beforeAll(() => {
    const file = path.join(__dirname, '../../examples/company-lake/lake.yaml');
    assembly = synthesize(companyLake(file, { stackTraces: false, treeMetadata: false })).directory;
  });

  test('the page of tier=restricted lists whom access lists, and the creators', async () => {
    const lake = new Lake(dataIn((await lakelinks(['report', assembly, '--output', '-'])).stdout));
    const tag = lake.view.tags.findIndex(({ name }) => name === 'tier=restricted');
    const rows = readerRows(lake, lake.readersOfTag(tag));
    const { stdout } = await lakelinks(['access', assembly, '--tag', 'tier=restricted', '--format', 'json']);
    const { access } = JSON.parse(stdout);
    const readers = rows.filter(({ why }) => why !== 'Is its creator')
      .map(({ position }) => lake.view.principals[position]);

    expect(sorted(readers.map(({ identifier }) => identifier)))
      .toEqual(sorted(access.map((each: any) => each.principal.identifier)));
    expect(readers.length).toBeGreaterThan(0);
    expect(readers.map(({ name }) => name)).not.toContain('role controller');
  });

  test('every page agrees', async () => {
    expect(expectAgreement(await readModel([assembly], {}, quietTerminal()))).not.toEqual([]);
  });
});

test('every page of a random lake agrees', () => {
  const met = new Set<Standing>();
  const viewers = fc.subarray([roleArn('cat'), roleArn('cat-twin'), roleArn('dan'), `${OWN}:IAMPrincipals`]);
  fc.assert(fc.property(randomLake, viewers, (lake, seeing) => {
    // Grants that differ only in their principal are what the report folds together.
    const twins = lake.grants.filter(({ to }) => to.includes(':role/'))
      .map((each) => ({ ...each, to: `${each.to}-twin` }));
    const sights = seeing.map((who) => grant(database('sales_link'), ['DESCRIBE'], who));
    const linked = source({ Link: databaseLink(), ...sights });
    // A table that is created with no location leaves its readers in doubt, so one database's tables get one.
    const tables = lake.tables
      .map((each) => each.database === 'sales' ? { ...each, location: `lake/sales/${each.name}` } : each);
    const inputs = [...templatesOf({ ...lake, tables, grants: [...lake.grants, ...twins] }), linked];

    expectAgreement(AccessModel.of(readLake(inputs))).forEach((standing) => met.add(standing));
  }), { seed: 16, numRuns: 40 });

  expect([...met]).toEqual(expect.arrayContaining(['granted', 'cannot-tell', 'broken']));
});

test('every page of a random lake with IAM, links, storage and views agrees', () => {
  const met = new Set<Standing>();
  fc.assert(fc.property(wiredLake, (lake) => {
    expectAgreement(AccessModel.of(readLake(templatesOf(lake)))).forEach((standing) => met.add(standing));
  }), { seed: 20, numRuns: 120, unbiased: true });

  expect([...met].sort()).toEqual(['broken', 'cannot-tell', 'granted', 'reads']);
});

const forBoth = (on: object, permissions: string[] = ['SELECT']): object[] =>
  ['ann', 'bob'].map((name) => grant(on, permissions, roleArn(name)));

test.each<[string, object[]]>([
  ['tags that are set elsewhere', [grant(table('sales', 'orders'), ['SELECT']), ...forBoth(tagged('TABLE'))]],
  ['a tag of unknown value', [
    ordersTable(), association(table('sales', 'orders'), [UNKNOWN as any]), ...forBoth(tagged('TABLE')),
  ]],
  ['a table of unknown name', [ordersTable(), ...forBoth(table('sales', UNKNOWN))]],
  ['columns of a table of unknown name', [
    ordersTable(), grant(table('sales', 'other'), ['DESCRIBE']),
    ...forBoth(columns('sales', UNKNOWN as any, ['email'])),
  ]],
  ['a column of unknown name', [ordersTable(), ...forBoth(columns('sales', 'orders', [UNKNOWN as any]))]],
  ['a nested field', [ordersTable(), ...forBoth(columns('sales', 'orders', ['"email"."host"']))]],
  ['a column limit that another grant may override', [
    ordersTable(), ...forBoth(allTables('sales'), ['ALTER']),
    grant(columns('sales', 'orders', ['id']), ['SELECT'], roleArn('bob')),
  ]],
  ["another account's tables", [
    databaseLink(), ...forBoth(database('sales_link'), ['DESCRIBE']), ...forBoth(allTables('sales', PRODUCER)),
  ]],
])('every page agrees on %s', (_, resources) => {
  const DatabaseInput = { Name: 'sales', CreateTableDefaultPermissions: [] };
  const Sales = resource('Glue::Database', { CatalogId: OWN, DatabaseInput });

  expect(expectAgreement(AccessModel.of(readLake([source({ Sales, ...resources })])))).not.toEqual([]);
});
