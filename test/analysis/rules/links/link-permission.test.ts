import { linkPermission as rule } from '../../../../src/analysis/rules/links/link-permission';
import {
  allTables, columns, database, databaseLink, found, grant, ordinaryDatabase, PRODUCER, source, table, tableLink,
} from '../../../support/cloudformation';

test.each<[string, object]>([
  ['SELECT on a table link', { Link: tableLink(), Bad: grant(table('links', { Ref: 'Link' }), ['DESCRIBE', 'SELECT']) }],
  ['columns of a table link', { Link: tableLink(), Bad: grant(columns('links', 'orders_link', ['id']), ['SELECT']) }],
  ['ALTER beside ALL on a database link', { Link: databaseLink(), Bad: grant(database('sales_link'), ['ALL', 'ALTER']) }],
])('%s is an error', (_, resources) => {
  expect(found(rule, resources)).toEqual(['error at Bad']);
});

test.each<[string, object]>([
  ['DESCRIBE and DROP', { Link: databaseLink(), Grant: grant(database('sales_link'), ['DESCRIBE', 'DROP']) }],
  ['an unknown permission', { Link: databaseLink(), Grant: grant(database('sales_link'), [{ Ref: 'Permission' }]) }],
  ['the target of a link with the same name', { Link: databaseLink('sales'), Grant: grant(database('sales', PRODUCER), ['ALTER']) }],
  ['a wildcard over a database that holds a link', { Link: tableLink(), Grant: grant(allTables('links'), ['SELECT']) }],
  ["AWS's own default", { Link: databaseLink(), Grant: grant(database('sales_link'), ['ALL'], 'IAM_ALLOWED_PRINCIPALS') }],
  ['a name that is a link only under another condition', source({
    Link: { ...databaseLink('sales'), Condition: 'Remote' },
    Real: { ...ordinaryDatabase('sales'), Condition: 'Local' },
    Grant: { ...grant(database('sales'), ['CREATE_TABLE']), Condition: 'Local' },
  })],
])('no alarm for %s', (_, input) => {
  expect(found(rule, input)).toEqual([]);
});
