import { catalogOfPermissions, LiveCatalog } from '../../../../src/analysis/readers/account/catalog-schema';
import { readLake } from '../../../../src/analysis/readers/read-lake';
import { describeGrant, nameOf } from '../../../../src/analysis/wording';
import { isOpaque } from '../../../../src/catalog/symbolic';
import {
  allTables, columns, database, ORGANIZATION, OWN, PRODUCER, roleArn, table,
} from '../../../support/cloudformation';
import { allColumns, listed } from '../../../support/listed';

function lakeOf(permissions: LiveCatalog['permissions'], others: Partial<LiveCatalog> = {}) {
  return readLake([], [{ file: 'live', catalog: { ...catalogOfPermissions(OWN, 'us-east-1', permissions), ...others } }]);
}

test('a column grant is not merged into the whole table', () => {
  expect(lakeOf([listed(table('a', 'b'), ['ALTER']), listed(columns('a', 'b', ['c']), ['SELECT'])]).grants.map(nameOf))
    .toEqual(["the grant of ALTER on table 'a.b' to role analyst", "the grant of SELECT on columns 'c' of 'a.b' to role analyst"]);
});

test('a table that is really named all_tables is no wildcard', () => {
  expect(lakeOf([listed(allColumns('a', 'all_tables', OWN), ['SELECT'])]).grants[0].object?.kind).toBe('table');
});

test('a grant under a condition is to an unknown principal, and joins no other', () => {
  const Condition = { Expression: 'context.iam.principalTags.getTag("team") == "eu"' };
  const { grants } = lakeOf([listed(table('a', 'b'), ['DESCRIBE']), listed(allColumns('a', 'b', OWN), ['SELECT'], roleArn('analyst'), [], { Condition })]);

  expect(grants.map(({ principal, permissions }) => `${principal.kind} ${permissions}`)).toEqual(['role DESCRIBE', 'unknown SELECT']);
  expect(describeGrant(grants[1])).toContain(Condition.Expression);
});

test('a saved expression and a new kind of resource are unknown, and a nested catalog keeps its id', () => {
  const { grants: [saved, nested, other] } = lakeOf([
    listed({ LFTagPolicy: { ResourceType: 'TABLE', Expression: [], ExpressionName: 'gold' } }, ['SELECT']),
    listed(table('a', 'b', `${OWN}:s3tablescatalog/bucket`), ['SELECT']),
    listed({ UserDefinedFunction: { Name: 'mask' } }, ['EXECUTE']),
  ]);

  expect([saved.object?.kind, isOpaque(saved.object!.tags![0].key)]).toEqual(['tagged-tables', true]);
  expect(nested.object!.catalogId).toBe(`${OWN}:s3tablescatalog/bucket`);
  expect(other.object).toBeUndefined();
});

test('what a reader who is no administrator could not see is unknown', () => {
  expect(lakeOf([], { isComplete: false }).grants).toMatchObject([{ principal: { kind: 'unknown' }, unknownObject: expect.any(String) }]);
});

test("a share that the account received is its owner's grant, and one that it made is its own", () => {
  const shares = [listed(database('in', PRODUCER), ['DESCRIBE'], OWN), listed(database('in', PRODUCER), ['DESCRIBE'], ORGANIZATION)];

  expect(lakeOf([...shares, listed(database('out'), ['DESCRIBE'], PRODUCER)]).grants.map(({ object }) => object?.database)).toEqual(['out']);
});

const EVERYTHING = ['ALL', 'ALTER', 'DESCRIBE', 'DROP'];
const [ADMIN, ETL] = [roleArn('admin'), roleArn('etl')];

test.each([
  ["an administrator's DESCRIBE", true, listed(database('a'), ['DESCRIBE'], ADMIN)],
  ["an administrator's SELECT", false, listed(allColumns('a', 'b', OWN), ['SELECT'], ADMIN, ['SELECT'])],
  ["everything, for a table's creator", true, listed(table('a', 'b'), EVERYTHING, ETL, EVERYTHING)],
  ["everything, on another's table", false, listed(table('a', 'b'), EVERYTHING, ADMIN, EVERYTHING)],
  ['everything on a database, granted by nobody else', true, listed(database('a'), EVERYTHING, ETL, EVERYTHING, { LastUpdatedBy: ETL })],
  ['everything on a database, granted by another', false, listed(database('a'), EVERYTHING, ETL, EVERYTHING, { LastUpdatedBy: ADMIN })],
  ['everything, without the grant option', false, listed(database('a'), EVERYTHING, ETL)],
  ['everything on all tables', false, listed(allTables('a'), EVERYTHING, ETL, EVERYTHING)],
  ["everything on another account's database", false, listed(database('a', PRODUCER), EVERYTHING, ETL, EVERYTHING)],
])('%s is implicit: %s', (_, isImplicit, permission) => {
  const { grants } = lakeOf([permission], {
    settings: { DataLakeAdmins: [{ DataLakePrincipalIdentifier: ADMIN }] },
    tables: [{ DatabaseName: 'a', Name: 'b', CreatedBy: `arn:aws:sts::${OWN}:assumed-role/etl/job` }],
  });

  expect(grants.map((each) => each.isImplicit)).toEqual([isImplicit]);
});
