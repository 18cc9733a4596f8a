import { explain } from '../../../src/analysis/explain/explain';
import { questionsAbout } from '../../../src/analysis/explain/questions';
import { parseTypedName } from '../../../src/analysis/search';
import { labelOfSubject } from '../../../src/analysis/wording';
import { GLUE_CALLS } from '../../../src/catalog/glue-calls';
import { parsePrincipal } from '../../../src/catalog/principals';
import { modelOf } from '../../support/access';
import { allTables, database, databaseLink, grant, OWN, tableLink } from '../../support/cloudformation';

const USER = 'arn:aws:quicksight:us-east-1:444455556666:user/default/all';
const everything = (name: string) => [grant(database(name), ['ALL'], USER), grant(allTables(name), ['ALL'], USER)];

// `via` links to the database `sales`, in which `inner` links to a table. `links.short` links to `sales.orders`.
const model = modelOf({
  Via: databaseLink('via', { CatalogId: OWN }),
  Short: tableLink('links', { CatalogId: OWN }, 'short'),
  Inner: tableLink('sales', { CatalogId: OWN, DatabaseName: 'hr', Name: 'people' }, 'inner'),
  Create: grant({ Catalog: {} }, ['CREATE_DATABASE'], USER),
  ...[grant(database('via'), ['DROP'], USER), ...['sales', 'links', 'hr'].flatMap(everything)],
});

function result(name: string, typed: string) {
  const call = GLUE_CALLS.find((each) => each.name === name)!;
  const [question] = questionsAbout(model, { principal: parsePrincipal(USER), call }, parseTypedName(typed));
  const { answer, outcome, actsOn } = explain(model, question);
  return answer === 'yes' ? labelOfSubject(actsOn) : outcome;
}

// Each row of https://docs.aws.amazon.com/lake-formation/latest/dg/resource-links-glue-apis.html
const DATABASE_CALLS = [
  ['CreateDatabase', 'link via'],
  ['UpdateDatabase', 'sales'],
  ['DeleteDatabase', 'link via'],
  ['GetDatabase', 'sales'],
  ['GetDatabases', 'sales'],
  ['CreateUserDefinedFunction', 'sales'],
  ['UpdateUserDefinedFunction', 'sales'],
  ['DeleteUserDefinedFunction', 'sales'],
  ['GetUserDefinedFunction', 'sales'],
  ['GetUserDefinedFunctions', 'sales'],
];
const TABLE_CALLS = [
  ['CreateTable', 'sales.orders', 'link links.short', 'fails'],
  ['UpdateTable', 'sales.orders', 'sales.orders', 'fails'],
  ['DeleteTable', 'sales.orders', 'link links.short', 'link sales.inner'],
  ['BatchDeleteTable', 'sales.orders', 'link links.short', 'link sales.inner'],
  ['GetTable', 'sales.orders', 'sales.orders', 'link sales.inner'],
  ['GetTables', 'sales.orders', 'sales.orders', 'link sales.inner'],
  ['SearchTables', 'empty', 'link links.short', 'empty'],
  ['GetTableVersion', 'sales.orders', 'sales.orders', 'link sales.inner'],
  ['GetTableVersions', 'sales.orders', 'sales.orders', 'link sales.inner'],
  ['DeleteTableVersion', 'sales.orders', 'link links.short', 'link sales.inner'],
  ['BatchDeleteTableVersion', 'sales.orders', 'link links.short', 'link sales.inner'],
  ['CreatePartition', 'sales.orders', 'sales.orders', 'fails'],
  ['BatchCreatePartition', 'sales.orders', 'sales.orders', 'fails'],
  ['UpdatePartition', 'sales.orders', 'sales.orders', 'fails'],
  ['DeletePartition', 'sales.orders', 'sales.orders', 'fails'],
  ['BatchDeletePartition', 'sales.orders', 'sales.orders', 'fails'],
  ['GetPartition', 'sales.orders', 'sales.orders', 'empty'],
  ['GetPartitions', 'sales.orders', 'sales.orders', 'empty'],
  ['BatchGetPartition', 'sales.orders', 'sales.orders', 'empty'],
  ['query', 'sales.orders', 'sales.orders', 'empty'],
];

test.each(DATABASE_CALLS)('%s on a database link acts on %s', (call, actsOn) => {
  expect([result(call, 'via'), result(call, 'sales')]).toEqual([actsOn, 'sales']);
});

test.each(TABLE_CALLS)('%s: through a database link %s, on a table link %s, through both %s', (call, ...expected) => {
  expect(['via.orders', 'links.short', 'via.inner', 'sales.orders'].map((name) => result(call, name))).toEqual([...expected, 'sales.orders']);
});

test('no call is left untested', () => {
  expect([...DATABASE_CALLS, ...TABLE_CALLS].map(([name]) => name).sort()).toEqual(GLUE_CALLS.map(({ name }) => name).sort());
});
