import fc from 'fast-check';
import { bestOf } from '../../../src/analysis/access';
import { listAccess } from '../../../src/analysis/listing';
import { idOf } from '../../../src/analysis/model/site';
import { parsePrincipal } from '../../../src/catalog/principals';
import { accessLines, modelOf } from '../../support/access';
import {
  admins, allTables, association, columns, database, databaseLink, dataFilter, filter, grant, legacyGrant, location,
  marked, ordersTable, ORGANIZATION, OWN, PRODUCER, resource, roleArn, settings, source, table, tagged, UNKNOWN, WIRED,
} from '../../support/cloudformation';
import { Cell, CELLS, has, PEOPLE, randomLake, templatesOf } from '../../support/random-lakes';

test('agrees with a naive evaluator on random lakes', () => {
  const seen = { 'yes': 0, 'no': 0, 'cannot-tell': 0 };
  fc.assert(fc.property(randomLake, (lake) => {
    const model = modelOf(...templatesOf(lake));
    for (const role of PEOPLE) {
      const rights = new Map<string, ReturnType<typeof model.permissionsOf>>();
      const answer = ({ permission, database: name, table: inner, column, row }: Cell) => {
        const subject = model.subjects.at({ object: { kind: inner ? 'table' : 'database', catalogId: PRODUCER, database: name, table: inner }, region: 'us-east-1' });
        if (!rights.has(subject.id)) rights.set(subject.id, model.permissionsOf(parsePrincipal(role), subject));
        return bestOf(rights.get(subject.id)!.filter((right) => right.permissions.includes(permission)
          && (!column || (right.columns.names.includes(column) === (right.columns.mode === 'include') && (right.rows?.includes(`'${row}'`) ?? true))))).answer;
      };
      const expected = (cell: Cell) => has(lake, role, cell, false) ? 'yes' : has(lake, role, cell, true) ? 'cannot-tell' : 'no';

      CELLS.forEach((cell) => seen[expected(cell)]++);
      expect(CELLS.filter((cell) => answer(cell) !== expected(cell)).map((cell) => ({ role, ...cell, answer: answer(cell) }))).toEqual([]);
    }
  }), { seed: 5, numRuns: 250 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(1000);
});

const sales = (input: object = { CreateTableDefaultPermissions: [] }) => resource('Glue::Database', { CatalogId: OWN, DatabaseInput: { Name: 'sales', ...input } });
const OWNED = { Settings: settings({ MutationType: 'REPLACE', CreateDatabaseDefaultPermissions: [] }), Sales: sales(), Orders: ordersTable() };
const IAM_DEFAULT = [{ Principal: { DataLakePrincipalIdentifier: 'IAM_ALLOWED_PRINCIPALS' }, Permissions: ['ALL'] }];
const orders = table('sales', 'orders');
const producer = (Resources: object) => source(Resources, { account: PRODUCER });

test.each<[string, object[], string[]]>([
  ['a wildcard reaches each named table and all others', [{ ...OWNED, A: grant(allTables('sales'), ['SELECT']) }],
    ['role analyst: SELECT on sales.*', 'role analyst: SELECT on sales.orders']],
  ['a legacy grant counts', [{ A: legacyGrant({ TableResource: { DatabaseName: 'Sales', Name: 'Orders' } }, ['INSERT']) }], ['role analyst: INSERT on sales.orders']],
  ['a partition key cannot be hidden', [{ ...OWNED, A: grant(columns('sales', 'orders', ['id']), ['SELECT']) }], ['role analyst: SELECT (only day, id) on sales.orders']],
  ['a filter that is covered is not listed', [{ ...OWNED, F: filter(), A: grant(dataFilter('sales', 'orders', 'eu'), ['SELECT']), B: grant(orders, ['SELECT']) }],
    ['role analyst: SELECT on sales.orders']],
  ['a filter that is made elsewhere keeps its name', [{ A: grant(dataFilter('sales', 'orders', 'eu'), ['SELECT']) }],
    ['role analyst: SELECT (only ${columns of filter eu}; rows where ${rows of filter eu}) on sales.orders']],
  ['a column limit beside another permission', [{ A: grant(columns('sales', 'orders', ['id']), ['SELECT']), B: grant(orders, ['INSERT']) }],
    ['role analyst: cannot tell: SELECT on sales.orders', 'role analyst: INSERT on sales.orders']],
  ['an unknown permission', [{ A: grant(orders, [UNKNOWN]) }], ['role analyst: cannot tell: ALL on sales.orders']],
  ['an unknown resource', [{ A: grant(UNKNOWN, ['SELECT']) }], ['role analyst: cannot tell: SELECT on ${unknown}.${resource}']],
  ['a link takes only DESCRIBE and DROP', [{ Link: databaseLink(), A: grant(database('sales_link'), ['ALL']) }], ['role analyst: DROP on link sales_link']],
  ['a grant that names a database link gives nothing', [{ Link: databaseLink(), A: grant(table('sales_link', 'orders'), ['SELECT']) }], []],
  ["an account's first settings", [{ ...OWNED, Sales: sales({}) }],
    ['IAM_ALLOWED_PRINCIPALS: cannot tell: ALL on sales.*', 'IAM_ALLOWED_PRINCIPALS: cannot tell: ALL on sales.orders']],
  ['settings that turn the default off', [{ ...OWNED, Sales: sales({}), More: settings({ MutationType: 'REPLACE', CreateTableDefaultPermissions: [] }) }], []],
  ["a database's own default", [{ ...OWNED, Sales: sales({ CreateTableDefaultPermissions: IAM_DEFAULT }), More: settings({ MutationType: 'REPLACE', CreateTableDefaultPermissions: [] }) }],
    ['IAM_ALLOWED_PRINCIPALS: ALL on sales.*', 'IAM_ALLOWED_PRINCIPALS: ALL on sales.orders']],
  ['hybrid mode', [{ A: grant(orders, ['ALL'], 'IAM_ALLOWED_PRINCIPALS'), L: location('arn:aws:s3:::bucket', { HybridAccessEnabled: true }) }],
    ['IAM_ALLOWED_PRINCIPALS: cannot tell: SELECT on sales.*', 'IAM_ALLOWED_PRINCIPALS: cannot tell: ALL on sales.orders']],
  ['whoever may create tables may have created the others', [{ ...OWNED, A: grant(database('sales'), ['CREATE_TABLE']) }],
    ['role analyst: CREATE_TABLE on sales', 'role analyst: cannot tell: ALL, grantable on sales.*']],
  ['target grants that are managed elsewhere', [{ Link: marked(databaseLink(), 'target-grants'), See: WIRED.See }],
    ['role analyst: DESCRIBE on link sales_link', 'role analyst: cannot tell: SELECT on sales.*']],
  ['a tag grant is listed by its expression too', [{ ...OWNED, T: association(orders, ['gold']), A: grant(tagged('TABLE'), ['SELECT']) }],
    ['role analyst: SELECT on sales.orders', "role analyst: SELECT on tables tagged 'tier=gold'"]],
  ['a share with an organization', [{ A: WIRED.Read }, producer({ S: grant(allTables('sales', PRODUCER), ['SELECT'], ORGANIZATION, ['SELECT']) })],
    ['organization o-abcde12345: SELECT, grantable on sales.*', 'role analyst: SELECT on sales.*']],
  ['a share with another account', [{ A: WIRED.Read }, producer({ S: grant(allTables('sales', PRODUCER), ['SELECT'], '777788889999', ['SELECT']) })],
    ['account 777788889999: SELECT, grantable on sales.*']],
])('%s', (_, inputs, expected) => expect(accessLines(inputs)).toEqual(expected));

test('asked about one table, it adds the grants that may reach it', () => {
  const resources = { A: grant(table(UNKNOWN, 'orders'), ['SELECT']), B: grant(tagged('TABLE'), ['SELECT'], roleArn('tagger')), C: grant(orders, ['DESCRIBE'], roleArn('x')) };

  expect(accessLines([resources], { resource: 'sales.orders' })).toEqual([
    'role analyst: cannot tell: SELECT on sales.orders', 'role tagger: cannot tell: SELECT on sales.orders', 'role x: DESCRIBE on sales.orders',
  ]);
});

test('a tag that may sit on any table leaves every tag grant in doubt', () => {
  const resources = { ...OWNED, T: association(table('sales', UNKNOWN), ['gold']), A: grant(tagged('TABLE'), ['SELECT']) };

  expect(accessLines([resources], { resource: 'sales.orders' })).toEqual(['role analyst: cannot tell: SELECT on sales.orders']);
});

test('an administrator sees a table and does not read it; its creator holds everything', () => {
  const deployed = source({ ...OWNED, Admins: settings(admins(roleArn('admin'))) }, { deployRoleArn: 'arn:${AWS::Partition}:iam::${AWS::AccountId}:role/deploy' });

  expect(accessLines([deployed])).toEqual(['role admin: ADMINISTRATOR on the catalog']);
  expect(accessLines([deployed], { resource: 'sales.orders', implicit: true }))
    .toEqual(['role admin: DESCRIBE on sales.orders', 'role deploy: ALL, grantable on sales.orders']);
});

test('each right carries what it rests on, and its links', () => {
  const share = grant(tagged('TABLE', PRODUCER), ['SELECT'], OWN, ['SELECT']);
  const tag = association(database('sales', PRODUCER), ['gold'], PRODUCER);
  const entries = (...inputs: object[]) => listAccess(modelOf(...inputs)).filter(({ through }) => through.length > 0);

  const [{ right, through }] = entries(WIRED, producer({ Share: share, Tag: tag, Sales: resource('Glue::Database', { DatabaseInput: { Name: 'sales' } }) }));
  expect(right.because.map(({ basis, site }) => `${basis} ${idOf(site)}`)).toEqual(['grant Read', 'share Share', 'tag Tag']);
  expect([idOf(through[0]), right.assumes]).toEqual(['Link', undefined]);
  expect(entries(WIRED)[0].right.assumes).toEqual({ owner: PRODUCER });
});
