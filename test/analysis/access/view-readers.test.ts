import { rightsOn } from '../../../src/analysis/access';
import { labelOf } from '../../../src/analysis/wording';
import { CatalogObject } from '../../../src/catalog';
import { modelOf } from '../../support/access';
import { grant, OWN, PRODUCER, resource, roleArn, table, UNKNOWN } from '../../support/cloudformation';
import { GOVERNED } from '../../support/workloads';

const arnOf = (name: string, account = OWN) => `arn:aws:glue:us-east-1:${account}:table/${name}`;
const view = (Name: string, ...SubObjects: unknown[]) => resource('Glue::Table', {
  CatalogId: OWN, DatabaseName: 'marts', TableInput: { Name, TableType: 'VIRTUAL_VIEW', ViewDefinition: { IsProtected: true, SubObjects } },
});
const of = (...subObjects: unknown[]) => ({ View: view('report', ...subObjects) });
const OF_ORDERS = of(arnOf('sales/orders'));
const READS = 'role analyst: SELECT definer-view';

test.each<[string, string, object, string?]>([
  ['a view of it', READS, OF_ORDERS],
  ['a view of it and of another', READS, of(arnOf('sales/returns'), arnOf('sales/orders'))],
  ['a view whose tables are not settled', READS, of(UNKNOWN)],
  ['a view of its namesake in another catalog', '', of(arnOf('sales/orders', PRODUCER))],
  ['only DESCRIBE on the view', '', { ...OF_ORDERS, G: grant(table('marts', 'report'), ['DESCRIBE']) }],
  ['a grant that may be on the view', 'role analyst: SELECT other-object definer-view', { ...OF_ORDERS, G: grant(table('marts', UNKNOWN), ['SELECT']) }],
  ['two views', `${READS}, role intern: SELECT definer-view`,
    { ...OF_ORDERS, Other: view('other', arnOf('sales/orders')), H: grant(table('marts', 'other'), ['SELECT'], roleArn('intern')) }],
  ['a view of a table that is listed, for the other tables', '', OF_ORDERS, '*'],
])('the readers of a table, given %s', (...[, expected, resources, name = 'orders']) => {
  const model = modelOf({ ...GOVERNED, G: grant(table('marts', 'report'), ['SELECT']), ...resources });
  const object: CatalogObject = { catalogId: OWN, database: 'sales', ...name === '*' ? { kind: 'all-tables' } : { kind: 'table', table: name } };
  const rights = rightsOn(model, model.subjects.at({ object, region: 'us-east-1' }))
    .filter(({ route, principal }) => route === 'view' && principal.kind === 'role');

  expect(rights.map(({ principal, permissions, doubts }) => `${labelOf(principal)}: ${permissions} ${doubts.map(({ kind }) => kind).join(' ')}`).join(', '))
    .toBe(expected);
});
