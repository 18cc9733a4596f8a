import fc from 'fast-check';
import { AccessModel, grantOf, isSure, isTable } from '../../../src/analysis/access';
import { readLake } from '../../../src/analysis/readers';
import { Holding, LakeViewer } from '../../../src/analysis/report';
import { describeReasons, describeRight } from '../../../src/analysis/wording';
import { display } from '../../../src/catalog';
import {
  allTables, association, columns, database, databaseLink, excluding, grant, location, marked, ordersTable, ordinaryDatabase, OWN,
  resource, roleArn, source, sourcesOf, table, tagged, UNKNOWN,
} from '../../support/cloudformation';
import { randomLake, templatesOf } from '../../support/random-lakes';
import { pageLakeOf, readersOf } from '../../support/reports';

/** Each right to read a table, as the page holds it. */
function onThePage(inputs: object[]): string[] {
  const lake = pageLakeOf(...inputs);
  const tables = lake.resourcesWhere(({ kind }) => kind !== 'expression');
  const held = lake.heldIn([...lake.rightsOn('readers', tables), ...lake.rightsOn('ineffective', tables)]);
  const isToSelect = ({ audience, access }: Holding, principal: number) => lake.view.audiences[audience].ways
    ?? (lake.view.principals[principal].isRecipient && /SELECT|ALL/.test(access));
  const lines = held.filter(({ holding, principal }) => isToSelect(holding, principal)).map((each) => {
    const { principal, resource: position, holding: { access, how } } = each;
    const { steps } = lake.pathsOf(each)[0];
    const own = steps.find(({ piece }) => piece === 'target-grant')!;
    const isWhole = own.answer === 'yes' && !steps.some(({ piece, answer }) => piece === 'share' && answer === 'no');
    const { name } = lake.view.resources[position];
    const from = /^(Grant|Share)/.test(how) ? own.source : '';
    return [name, lake.view.principals[principal].identifier, access, isWhole ? 'sure' : 'not sure', from].join(' | ');
  });
  return [...new Set(lines)].sort();
}

/** The same, from the model of the whole lake. */
function inTheModel(inputs: object[]): string[] {
  const model = AccessModel.of(readLake(sourcesOf(inputs)));
  const lines = [...model.subjects.all].filter(isTable).flatMap((subject) => model.permissionsOn(subject, { isWide: true })
    .filter(({ permissions, obstacle }) => permissions.includes('SELECT') && obstacle !== 'other-columns')
    .map((right) => [
      display(`${subject.object.database}.${subject.object.table ?? '*'}`),
      display(right.principal.identifier),
      describeRight(right),
      isSure(right) ? 'sure' : 'not sure',
      grantOf(right) ? describeReasons(right.because.slice(0, 1)) : '',
    ].join(' | ')));
  return [...new Set(lines)].sort();
}

const forEach = (names: string[], make: (arn: string) => object, prefix = '') =>
  Object.fromEntries(names.map((name) => [`${prefix}${name}`, make(roleArn(name))]));

test('the page holds exactly the readers that the model of the whole lake gives, each with its own grant', () => {
  fc.assert(fc.property(randomLake, (lake) => {
    // Grants that differ only in their principal are what the report folds together.
    const twins = lake.grants.filter(({ to }) => to.includes(':role/')).map((each) => ({ ...each, to: `${each.to}-twin` }));
    const inputs = templatesOf({ ...lake, grants: [...lake.grants, ...twins] });

    expect(onThePage(inputs)).toEqual(inTheModel(inputs));
  }), { seed: 16, numRuns: 60 });
});

test.each<[string, object, RegExp]>([
  ['a table whose tags are set elsewhere', {
    Named: grant(table('sales', 'orders'), ['SELECT']),
    ...forEach(['ann', 'bob'], (arn) => grant(tagged('TABLE'), ['SELECT'], arn)),
  }, /^sales.orders .*bob \| SELECT \| not sure \| bob$/],
  ['a grant on a table of unknown name', {
    Orders: ordersTable(),
    ...forEach(['ann', 'bob'], (arn) => grant(table('sales', UNKNOWN), ['SELECT'], arn)),
  }, /^sales.orders .*bob \| SELECT \| not sure \| bob$/],
  ['a column limit that another grant may override', {
    ...forEach(['ann', 'bob'], (arn) => grant(allTables('sales'), ['INSERT'], arn)),
    Limit: grant(columns('sales', 'orders', ['id']), ['SELECT'], roleArn('bob')),
  }, /^sales.orders .*bob \| .*SELECT \| not sure \| Limit$/],
  ['a link whose target grants are managed elsewhere', {
    Link: marked(databaseLink(), 'target-grants'),
    ...forEach(['ann', 'bob'], (arn) => grant(database('sales_link'), ['DESCRIBE'], arn)),
  }, /^sales.\* .*bob \| SELECT \| not sure/],
])('the doubt of %s stays', (_, resources, line) => {
  const inputs = [source(resources)];

  expect(onThePage(inputs)).toContainEqual(expect.stringMatching(line));
  expect(onThePage(inputs)).toEqual(inTheModel(inputs));
});

test("a doubt never names another principal's grant", () => {
  const conditional = forEach(['ann', 'bob'], (arn) => ({ ...grant(allTables('sales'), ['SELECT'], arn), Condition: 'On' }), 'For');
  const Conditions = { On: { 'Fn::Equals': [UNKNOWN, 'on'] } };
  const lake = pageLakeOf(source(conditional, {}, { Conditions }));
  const steps = Object.values(readersOf(lake, 'sales.*')).map(({ paths }) => paths!()[0].steps[0]);

  expect(steps.map((step) => [step.source, step.text])).toEqual([
    ['Forann', 'It may hold SELECT on this table, but its grant depends on a condition.'],
    ['Forbob', 'It may hold SELECT on this table, but its grant depends on a condition.'],
  ]);
});

test('a column is read unless the grant leaves it out, and a partition key always is', () => {
  const lake = pageLakeOf({
    Orders: ordersTable({ StorageDescriptor: { Location: 's3://lake/orders/', Columns: [{ Name: 'id' }, { Name: 'email' }] } }),
    Location: location('arn:aws:s3:::lake'),
    Most: grant(excluding('email'), ['SELECT'], roleArn('ann')),
    Few: grant(columns('sales', 'orders', ['id']), ['SELECT'], roleArn('bob')),
    Unknown: grant(columns('sales', 'orders', [UNKNOWN as any]), ['SELECT'], roleArn('cat')),
  });
  const standings = (name: string) =>
    ['id', 'email', 'day'].map((column) => readersOf(lake, 'sales.orders', column)[`role ${name}`]?.standing);

  expect(['ann', 'bob', 'cat'].map(standings)).toEqual([
    ['granted', undefined, 'granted'], ['granted', undefined, 'granted'], ['cannot-tell', 'cannot-tell', 'granted'],
  ]);
});

test("a table carries its database's tag, but for the columns that have their own value", () => {
  const lake = pageLakeOf({
    Sales: ordinaryDatabase('sales'),
    Orders: ordersTable(),
    OnDatabase: association(database('sales'), ['gold']),
    OnColumn: association(columns('sales', 'orders', ['email']), ['secret']),
  });
  const { tags = [] } = lake.view.resources.find(({ name }) => name === 'sales.orders')!;

  expect(tags.map((each) => [lake.view.tags[each.tag].name, each.isSure, [...lake.names(each.columns)].sort()]))
    .toEqual([['tier=secret', true, ['email']], ['tier=gold', true, ['address', 'day', 'id']]]);
});

test('ten times the roles and the tables make ten times the data, and not a hundred', () => {
  const sizeOf = (count: number) => {
    const names = Array.from({ length: count }, (_, index) => `n${index}`);
    const resources = {
      Sales: ordinaryDatabase('sales'),
      Gold: association(database('sales'), ['gold']),
      ...Object.fromEntries(names.map((Name) => [Name, resource('Glue::Table', { CatalogId: OWN, DatabaseName: 'sales', TableInput: { Name } })])),
      ...forEach(names, (arn) => grant(allTables('sales'), ['SELECT'], arn), 'All'),
      ...forEach(names, (arn) => grant(tagged('TABLE'), ['SELECT'], arn), 'Tag'),
      ...forEach(names, (arn) => grant(table('sales', arn.split('/')[1]), ['INSERT'], arn), 'Own'),
    };
    return JSON.stringify(new LakeViewer(readLake([source(resources)])).view).length;
  };

  expect(sizeOf(300) / sizeOf(30)).toBeLessThan(11);
});
