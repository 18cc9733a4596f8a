import fc from 'fast-check';
import { best } from '../../report-page/paths';
import { AccessModel } from '../../src/analysis/access';
import { explain } from '../../src/analysis/explain';
import { readLake } from '../../src/analysis/readers';
import { GLUE_CALLS, parsePrincipal, QUERY, worstAnswer } from '../../src/catalog';
import {
  admins, allTables, database, databaseLink, grant, OWN, PRODUCER, resource, roleArn, settings, source, table,
  tableLink, WIRED,
} from '../support/cloudformation';
import { randomLake, templatesOf } from '../support/random-lakes';
import { pageLakeOf, pathsTo } from '../support/reports';

const { Link, See, Read } = WIRED;
const Sales = resource('Glue::Database', { CatalogId: PRODUCER, DatabaseInput: { Name: 'sales', CreateTableDefaultPermissions: [] } });
const producer = (resources: object = {}) => source({ Sales, ...resources }, { account: PRODUCER });
const SHARED = producer({ Share: grant(allTables('sales', PRODUCER), ['SELECT'], OWN, ['SELECT']) });
const Direct = grant(allTables('sales', PRODUCER), ['SELECT']);

test.each<[string, object[], string[]]>([
  ['a whole path', [WIRED, SHARED], ['sight yes, link yes, grant yes, share yes']],
  ['no grant on the link', [{ Link, Read }, SHARED], ['sight no, link yes, grant yes, share yes']],
  ['no link', [{ Read }, SHARED], ['link no, grant yes, share yes']],
  ['no grant on the target', [{ Link, See }, SHARED], ['sight yes, link yes, grant no, share yes']],
  ['no share', [WIRED, producer()], ['sight yes, link yes, grant yes, share no']],
  ['no owner among the inputs', [WIRED], ['sight yes, link yes, grant yes, share cannot-tell']],
  ['no consumer among the inputs', [producer({ Direct })], ['link cannot-tell, grant yes, share yes']],
  ['a grant that names the link', [{ Link, See, Read: grant(allTables('sales_link'), ['SELECT']) }, SHARED], [
    'sight yes, link yes, grant no', 'sight yes, link yes, grant no, share yes',
  ]],
  ['a link that the whole account sees', [{ Link, Read, See: grant(database('sales_link'), ['DESCRIBE'], `${OWN}:IAMPrincipals`) }, SHARED], [
    'sight yes, link yes, grant yes, share yes',
  ]],
  ['a link that an administrator sees', [{ Link, Read, Admin: settings(admins(roleArn('analyst'))) }, SHARED], [
    'sight yes, link yes, grant yes, share yes',
  ]],
  ['a second link that is not meant for it', [{ ...WIRED, Other: databaseLink('other') }, SHARED], ['sight yes, link yes, grant yes, share yes']],
  ["its own account's data", [{ Read: grant(allTables('sales'), ['SELECT']) }], ['grant yes']],
])('the path with %s', (_, inputs, expected) => {
  const lake = pageLakeOf(...inputs);
  const own = pathsTo(lake, 'sales.*').filter(({ principal }) => lake.view.principals[principal].name === 'role analyst');

  expect(own.map(({ steps }) => steps.map(({ piece, answer }) => `${piece} ${answer}`).join(', '))).toEqual(expected);
});

test("a group's path is not called broken where one of its members sees the link", () => {
  const ForAll = grant(allTables('sales', PRODUCER), ['SELECT'], `${OWN}:IAMPrincipals`);
  const answers = (resources: object) => pathsTo(pageLakeOf(SHARED, resources), 'sales.*')
    .filter(({ link }) => link !== undefined).map(({ answer }) => answer);

  expect([answers({ Link, ForAll, See }), answers({ Link, ForAll })]).toEqual([['cannot-tell'], ['no']]);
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

  expect(throughLink.map(({ answer, steps }) => [answer, ...steps.flatMap((step) => step.source ?? [])]))
    .toEqual([['yes', 'annSees', 'annReads'], ['yes', 'bobSees', 'bobReads']]);
});

test("a role's path ends as the share, link and grants of explain do", () => {
  const [principal, call] = [parsePrincipal(roleArn('dan')), GLUE_CALLS.find(({ name }) => name === QUERY)!];
  const answers = new Set<string>();
  const seers = fc.subarray([roleArn('cat'), roleArn('dan'), `${OWN}:IAMPrincipals`]);
  fc.assert(fc.property(randomLake, seers, fc.boolean(), fc.boolean(), (random, seeing, isShared, isGranted) => {
    // What a group holds on a table is drawn for the group, so only the role itself is granted here.
    const grants = random.grants.map((each) => each.by === OWN ? { ...each, to: roleArn('dan') } : each)
      .filter(({ to }) => !/IAM/.test(to));
    if (isGranted) grants.push({ kind: 'wildcard', database: 'sales', permissions: ['SELECT'], by: OWN, to: roleArn('dan'), isConditional: true } as any);
    const inputs = [
      ...templatesOf({ ...random, grants }),
      source({ Link, ...seeing.map((who) => grant(database('sales_link'), ['DESCRIBE'], who)) }),
      source(isShared ? { Share: grant(allTables('sales', PRODUCER), ['SELECT'], OWN, ['SELECT']) } : {}, { account: PRODUCER }),
    ];
    const named = { object: { kind: 'table' as const, catalogId: OWN, database: 'sales_link', table: 'orders' }, region: 'us-east-1' };
    const { steps } = explain(AccessModel.of(readLake(inputs)), { principal, call, account: OWN, named });
    const drawn = steps.filter(({ piece }) => ['share', 'link', 'describe', 'target-grant'].includes(piece));
    const lake = pageLakeOf(...inputs);
    const answer = best(pathsTo(lake, 'sales.orders').filter((path) => lake.view.principals[path.principal].name === 'role dan'));

    expect(answer).toBe(worstAnswer(drawn.map((step) => step.answer)));
    answers.add(answer);
  }), { seed: 16, numRuns: 80 });

  expect([...answers].sort()).toEqual(['cannot-tell', 'no', 'yes']);
});
