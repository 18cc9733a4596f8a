import { linkWithoutTargetGrant as rule } from '../../../../src/analysis/rules/links/link-without-target-grant';
import {
  allTables, columns, database, databaseLink, dataFilter, findings, found, grant, marked, OWN, PRODUCER, roleArn,
  source, table, tableLink, tagged, WIRED,
} from '../../../support/cloudformation';

const { Link, See, Read } = WIRED;
const TABLE_LINK = { Link: tableLink(), See: grant(table('links', 'orders_link'), ['DESCRIBE']) };

test('seeing a link without its target is a warning if hand-written, and an error if made here', () => {
  expect(findings(rule, { Link, See })).toMatchObject([{
    severity: 'warning',
    message: expect.stringContaining(`role analyst, who holds nothing on its target, database 'sales' in catalog ${PRODUCER}, us-east-1`),
    fix: expect.stringContaining(`{"CatalogId":"${PRODUCER}","DatabaseName":"sales","TableWildcard":{}}`),
  }]);
  expect(found(rule, { Link: marked(Link), See })).toEqual(['error at See']);
  expect(found(rule, { Link: marked(Link, 'target-grants'), See })).toEqual([]);
});

test.each<[string, ...object[]]>([
  ["another role's grant", { Link, See, Read: grant(allTables('sales', PRODUCER), ['SELECT'], roleArn('other')) }],
  ['a grant on another database', { Link, See, Read: grant(allTables('hr', PRODUCER), ['SELECT']) }],
  ['a grant on another table', { ...TABLE_LINK, Read: grant(table('sales', 'customers', PRODUCER), ['SELECT']) }],
  ["a grant on a table's database", { ...TABLE_LINK, Read: grant(database('sales', PRODUCER), ['DESCRIBE']) }],
  ['a grant in another Region', { Link, See }, source({ Read }, { region: 'eu-west-1' })],
  ['a share with the account', { Link, See }, source({ Share: grant(allTables('sales', PRODUCER), ['SELECT'], OWN) }, { account: PRODUCER })],
  ['the grant on a link of the same name, with no known account', source({
    Link: databaseLink('sales', {}, { Ref: 'AWS::AccountId' }), See: grant(database({ Ref: 'Link' }, { Ref: 'AWS::AccountId' }), ['DESCRIBE']),
  }, { account: undefined })],
])('%s does not count', (_, ...inputs) => {
  expect(found(rule, ...inputs)).toEqual(['warning at See']);
});

test.each<[string, ...object[]]>([
  ['a wildcard', { ...TABLE_LINK, Read }],
  ['columns', { ...TABLE_LINK, Read: grant(columns('sales', 'orders', ['id'], PRODUCER), ['SELECT']) }],
  ['a data filter', { Link, See, Read: grant(dataFilter('sales', 'orders', 'eu', PRODUCER), ['SELECT']) }],
  ["the producer's tags", { Link, See, Read: grant(tagged('TABLE', PRODUCER), ['SELECT']) }],
  ['a direct share', { Link, See }, source({ Read }, { account: PRODUCER })],
  ["a grant in the target's Region", { Link: databaseLink('sales_link', { Region: 'eu-west-1' }), See }, source({ Read }, { region: 'eu-west-1' })],
  ['a role given with its path', { Link, See, Read: grant(allTables('sales', PRODUCER), ['SELECT'], roleArn('lake/Analyst')) }],
  ['a caretaker with DROP alone', { Link, See: grant(database('sales_link'), ['DROP']) }],
  ['a whole account that sees, and one role that reads', { Link, See: grant(database('sales_link'), ['DESCRIBE'], `${OWN}:IAMPrincipals`), Read }],
  ['a user whose group may hold the target', {
    Link,
    See: grant(database('sales_link'), ['DESCRIBE'], 'arn:aws:identitystore:::user/1'),
    Read: grant(allTables('sales', PRODUCER), ['SELECT'], 'arn:aws:identitystore:::group/2'),
  }],
])('no alarm for %s', (_, ...inputs) => {
  expect(found(rule, ...inputs)).toEqual([]);
});

test('DESCRIBE alone on the target is a warning, even for a link made here', () => {
  const OnlySees = grant(database('sales', PRODUCER), ['DESCRIBE']);

  expect(found(rule, { Link: marked(Link), See, OnlySees })).toEqual(found(rule, { Link, See }));
  expect(found(rule, { Link, See, Read: grant(database('sales', PRODUCER), ['CREATE_TABLE']) })).toEqual([]);
});
