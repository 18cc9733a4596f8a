import {
  admins, allTables, columns, database, databaseLink, grant, location, ordersTable, OWN, PRODUCER, resource, roleArn,
  settings, source, table, tableLink, WIRED,
} from '../support/cloudformation';
import { allow, deny, role } from '../support/iam';
import { pageLakeOf, pathsTo, readersOf } from '../support/reports';

const { Link, See, Read } = WIRED;
const Sales = resource('Glue::Database', { CatalogId: PRODUCER, DatabaseInput: { Name: 'sales', CreateTableDefaultPermissions: [] } });
const producer = (resources: object = {}) => source({ Sales, ...resources }, { account: PRODUCER });
const SHARED = producer({ Share: grant(allTables('sales', PRODUCER), ['SELECT'], OWN, ['SELECT']) });
const Direct = grant(allTables('sales', PRODUCER), ['SELECT']);

test.each<[string, object[], string[]]>([
  ['a whole path', [WIRED, SHARED], ['describe yes, link yes, target-grant yes, share yes']],
  ['no grant on the link', [{ Link, Read }, SHARED], ['describe no, link yes, target-grant yes, share yes']],
  ['no link', [{ Read }, SHARED], ['link cannot-tell, target-grant yes, share yes']],
  ['no grant on the target', [{ Link, See }, SHARED], ['describe yes, link yes, target-grant no, share yes']],
  ['no share', [WIRED, producer()], ['describe yes, link yes, target-grant yes, share no']],
  ['no owner among the inputs', [WIRED], ['describe yes, link yes, target-grant yes, share cannot-tell']],
  ['no consumer among the inputs', [producer({ Direct })], ['link cannot-tell, target-grant yes, share yes']],
  ['a grant that names the link', [{ Link, See, Read: grant(allTables('sales_link'), ['SELECT']) }, SHARED], [
    'describe yes, link yes, target-grant no, share yes', 'describe yes, link yes, target-grant no, share yes',
  ]],
  ['a link that the whole account sees', [{ Link, Read, See: grant(database('sales_link'), ['DESCRIBE'], `${OWN}:IAMPrincipals`) }, SHARED], [
    'describe yes, link yes, target-grant yes, share yes',
  ]],
  ['a link that an administrator sees', [{ Link, Read, Admin: settings(admins(roleArn('analyst'))) }, SHARED], [
    'describe yes, link yes, target-grant yes, share yes',
  ]],
  ['a second link that is not meant for it', [{ ...WIRED, Other: databaseLink('other') }, SHARED], [
    'describe yes, link yes, target-grant yes, share yes',
  ]],
  ["its own account's data", [{ Read: grant(allTables('sales'), ['SELECT']) }], ['target-grant yes']],
])('the path with %s', (_, inputs, expected) => {
  const lake = pageLakeOf(...inputs);
  const own = pathsTo(lake, 'sales.*').filter(({ principal }) => lake.view.principals[principal].name === 'role analyst');
  const drawn = own.map(({ steps }) => steps.filter(({ piece }) => piece !== 'iam' && piece !== 'storage'));

  expect(drawn.map((steps) => steps.map(({ piece, answer }) => `${piece} ${answer}`).join(', '))).toEqual(expected);
});

test("a group's path is not called broken where one of its members sees the link", () => {
  const ForAll = grant(allTables('sales', PRODUCER), ['SELECT'], `${OWN}:IAMPrincipals`);
  const standings = (resources: object) => Object.entries(readersOf(pageLakeOf(SHARED, resources), 'sales.*'))
    .filter(([name]) => name !== `account ${OWN}`).map(([, { standing }]) => standing);

  expect([standings({ Link, ForAll, See }), standings({ Link, ForAll })]).toEqual([['cannot-tell'], ['broken']]);
});

test('a table link leads to its table, and each piece names its own grant', () => {
  const lake = pageLakeOf(SHARED, {
    Link: tableLink(),
    ...Object.fromEntries(['ann', 'bob'].flatMap((name) => [
      [`${name}Sees`, grant(table('links', 'orders_link'), ['DESCRIBE'], roleArn(name))],
      [`${name}Reads`, grant(table('sales', 'orders', PRODUCER), ['SELECT'], roleArn(name))],
    ])),
  });
  const throughLink = pathsTo(lake, 'sales.orders').filter(({ link }) => link !== undefined);

  expect(throughLink.map(({ steps }) => steps.flatMap((step) => step.source ?? [])))
    .toEqual([['annSees', 'link Link', 'annReads', 'Share'], ['bobSees', 'link Link', 'bobReads', 'Share']]);
});

test('a link to one table is no way to the other tables of its database', () => {
  const lake = pageLakeOf(SHARED, { Link: tableLink(), Read, See: grant(table('links', 'orders_link'), ['DESCRIBE']) });
  const standings = ['sales.orders', 'sales.*'].map((name) => readersOf(lake, name)['role analyst'].standing);

  expect(standings).toEqual(['granted', 'cannot-tell']);
});

describe('with IAM and storage', () => {
  const QUERY = allow(['glue:Get*', 'lakeformation:GetDataAccess']);
  const stored = (Name: string) => ordersTable({
    Name, StorageDescriptor: { Columns: [{ Name: 'id' }, { Name: 'email' }], Location: `s3://lake/${Name}` },
  });
  const DatabaseInput = { Name: 'sales', CreateTableDefaultPermissions: [] };
  const LAKE = {
    Sales: resource('Glue::Database', { CatalogId: OWN, DatabaseInput }),
    Orders: stored('orders'),
    Returns: stored('returns'),
    Location: location('arn:aws:s3:::lake'),
  };
  const reading = (...names: string[]) => names.map((name) => grant(allTables('sales'), ['SELECT'], roleArn(name)));

  test('the holders of equal grants each get their own answer, on each table', () => {
    const lake = pageLakeOf({
      ...LAKE,
      Whole: role('whole', [QUERY]),
      Denied: role('denied', [QUERY, deny('lakeformation:GetDataAccess')]),
      Picky: role('picky', [QUERY, deny('glue:*', { Resource: 'arn:aws:glue:*:*:table/sales/returns' })]),
      ...reading('whole', 'denied', 'picky', 'imported'),
    });
    const standings = (name: string) =>
      ['whole', 'denied', 'picky', 'imported'].map((each) => readersOf(lake, name)[`role ${each}`].standing);

    expect(standings('sales.orders')).toEqual(['reads', 'broken', 'reads', 'granted']);
    expect(standings('sales.returns')).toEqual(['reads', 'broken', 'broken', 'granted']);
  });

  test('of roles that are made elsewhere, one with a policy does not get the answer of the rest', () => {
    const PolicyDocument = { Statement: [deny('lakeformation:GetDataAccess')] };
    const Policy = resource('IAM::Policy', { Roles: ['bob'], PolicyDocument });
    const readers = readersOf(pageLakeOf({ ...LAKE, Policy, ...reading('ann', 'bob', 'cat') }), 'sales.orders');

    expect(['ann', 'bob', 'cat'].map((name) => readers[`role ${name}`].standing))
      .toEqual(['granted', 'broken', 'granted']);
  });

  test('a role that is made elsewhere is granted, and its path says what cannot be told', () => {
    const lake = pageLakeOf({ ...LAKE, ...reading('imported') });
    const [{ steps }] = readersOf(lake, 'sales.orders')['role imported'].paths!();

    expect(steps.map(({ piece, answer }) => `${piece} ${answer}`))
      .toEqual(['target-grant yes', 'iam cannot-tell', 'storage yes']);
  });

  test('a grant to all of an account never says that they can read, since IAM differs among them', () => {
    const lake = pageLakeOf({ ...LAKE, All: grant(allTables('sales'), ['SELECT'], `${OWN}:IAMPrincipals`) });

    expect(Object.values(readersOf(lake, 'sales.orders')).map(({ standing }) => standing))
      .toEqual(['granted', 'granted']);
  });

  test('a reader of the files is listed for a column that its grant leaves out, with no path through the grant', () => {
    const lake = pageLakeOf({
      ...LAKE,
      Role: role('analyst', [QUERY, allow('s3:GetObject', { Resource: 'arn:aws:s3:::lake/orders/*' })]),
      Few: grant(columns('sales', 'orders', ['id']), ['SELECT']),
    });
    const onEmail = readersOf(lake, 'sales.orders', 'email')['role analyst'];

    expect(readersOf(lake, 'sales.orders')['role analyst'])
      .toMatchObject({ standing: 'reads', access: expect.stringMatching(/; the files in S3$/) });
    expect([onEmail.standing, onEmail.paths!().map(({ steps }) => steps.map(({ piece }) => piece))])
      .toEqual(['cannot-tell', [['files']]]);
    expect(readersOf(lake, 'sales.returns')['role analyst']).toBeUndefined();
  });

  test("each reader of a definer's view is listed on the view's table", () => {
    const SubObjects = [`arn:aws:glue:us-east-1:${OWN}:table/sales/orders`];
    const ViewDefinition = { Definer: roleArn('owner'), IsProtected: true, SubObjects };
    const TableInput = { Name: 'summary', ViewDefinition };
    const lake = pageLakeOf({
      ...LAKE,
      View: resource('Glue::Table', { CatalogId: OWN, DatabaseName: 'sales', TableInput }),
      ...['ann', 'bob'].map((name) => grant(table('sales', 'summary'), ['SELECT'], roleArn(name))),
    });

    expect(readersOf(lake, 'sales.orders')['role bob'])
      .toMatchObject({ standing: 'cannot-tell', access: 'SELECT through a view', why: 'Is granted the view View' });
  });
});
