import { Search } from '../../report-page/search';
import { association, columns, grant, ordersTable, roleArn, table } from '../support/cloudformation';
import { pageLakeOf } from '../support/reports';

const lake = pageLakeOf({
  Orders: ordersTable(),
  Secret: association(columns('sales', 'orders', ['email']), ['secret']),
  Older: grant(table('sales', 'backorders'), ['SELECT'], roleArn('team/Analyst')),
  Log: grant(table('sales', 'email_log'), ['SELECT'], roleArn('team/Analyst')),
});
const { resources, principals, tags } = lake.view;
const lists = { resource: resources, principal: principals, tag: tags, column: lake.columns.map(([name]) => ({ name })) };

test.each([
  ['orders', ['sales.orders', 'sales.backorders']],
  [' EMAIL ', ['email', 'sales.email_log']],
  ['secret', ['tier=secret']],
  [roleArn('team/Analyst'), ['role Analyst']],
  ['log sales', ['sales.email_log']],
  ['.*s', []],
])('%j finds %j, with a whole name first', (query, names) => {
  const { found } = new Search(lake).find(query);

  expect(found.flatMap(([category, positions]) => positions.map((position) => lists[category][position].name))).toEqual(names);
});

test.each(['sales.orders.email', 'orders email', 'EMAIL orders'])('%j finds that column of that table', (query) => {
  const { tableColumns, isClear } = new Search(lake).find(query);
  const nameOf = (position: number, column: number) => `${resources[position].name}.${lake.names(resources[position].columns)[column]}`;

  expect([tableColumns.map((each) => nameOf(...each)), isClear]).toEqual([['sales.orders.email'], true]);
});
