import { explain } from '../../../src/analysis/explain/explain';
import { questionsAbout } from '../../../src/analysis/explain/questions';
import { whyMayNotRead } from '../../../src/analysis/guardrails/read-assertions';
import { linkWithoutTargetGrant } from '../../../src/analysis/rules/links/link-without-target-grant';
import { mistakeIn, parseTypedName } from '../../../src/analysis/search';
import { GRANT_A_PART, labelOfSubject, wordFix } from '../../../src/analysis/wording';
import { CatalogObject, GLUE_CALLS, IMPORTED_LINK_KEY, parsePrincipal } from '../../../src/catalog';
import { modelOf } from '../../support/access';
import {
  association, columns, database, databaseLink, excluding, filter, findings, grant, ordersTable, ordinaryDatabase, OWN,
  roleArn, table,
} from '../../support/cloudformation';

const principal = parsePrincipal(roleArn('analyst'));
const here = (parts: Omit<CatalogObject, 'catalogId'>) => ({ object: { catalogId: OWN, ...parts }, region: 'us-east-1' });
const LAKE = { Db: ordinaryDatabase('sales'), Orders: ordersTable(), Link: databaseLink('mart', { CatalogId: OWN }) };
const SEE = grant(database('mart'), ['DESCRIBE']);
const TAGGED = association(columns('sales', 'orders', ['email']), ['pii']);

function ask(resources: object, name: string, { callName = 'query', asked = [] as string[] } = {}) {
  const model = modelOf(resources);
  const call = GLUE_CALLS.find((each) => each.name === callName)!;
  const [question] = questionsAbout(model, { principal, call }, parseTypedName(name));
  return explain(model, { ...question, columns: asked });
}

function fixOf(resources: object, name: string, ...asked: string[]) {
  const { steps, near } = ask({ ...LAKE, ...resources }, name, { asked });
  return wordFix(steps.find(({ piece }) => piece === 'target-grant')!.fix!, near);
}

describe('a fix opens no column that was not asked about', () => {
  test('it grants a plain table whole, and only the columns of a question that names some', () => {
    expect(fixOf({}, 'mart.orders')).toContain('{"Table":');
    expect(fixOf({ TAGGED }, 'mart.orders', 'id')).toContain('"ColumnNames":["id"]');
  });

  test.each([
    ['a tag', TAGGED],
    ['a filter', filter()],
    ["another's grant", grant(excluding('email'), ['SELECT'], roleArn('intern'))],
  ])('it is no ready-made grant where %s sets a part of the table apart', (_, Part) => {
    expect([fixOf({ Part }, 'mart.orders'), fixOf({ Part }, 'mart.*')]).toEqual([GRANT_A_PART, GRANT_A_PART]);
    expect(findings(linkWithoutTargetGrant, { ...LAKE, SEE, Part }).map(({ fix }) => fix)).toEqual([GRANT_A_PART]);
  });

  test('it stays within a limit that was meant for the principal', () => {
    const Misplaced = grant(columns('mart', 'orders', ['id', 'total']), ['SELECT']);
    expect(fixOf({ Misplaced }, 'mart.orders', 'id')).toContain('"ColumnNames":["id"]');
    expect(fixOf({ Misplaced }, 'mart.orders', 'email')).toBe(GRANT_A_PART);
  });

  test('canRead keeps the columns that it asserts', () => {
    const data = here({ kind: 'columns', database: 'sales', table: 'orders', columns: { mode: 'exclude', names: ['email'] } });
    expect(whyMayNotRead(modelOf(LAKE), principal, data).join()).toContain('"ExcludedColumnNames":["email"]');
  });
});

test("a link that is only imported is in others' hands", () => {
  const target = { CatalogId: OWN, DatabaseName: 'sales' };
  const See = { ...SEE, Metadata: { [IMPORTED_LINK_KEY]: { version: 1, target } } };
  expect(ask({ See }, 'mart.orders').steps.find(({ piece }) => piece === 'link'))
    .toMatchObject({ answer: 'cannot-tell', isElsewhere: true, message: expect.stringContaining('is imported') });
});

test("GetDatabase answers with the link's own properties for a caller who sees only the link", () => {
  const result = (resources: object) => {
    const { steps, actsOn } = ask({ Link: databaseLink('mart'), ...resources }, 'mart', { callName: 'GetDatabase' });
    return [labelOfSubject(actsOn), steps.some(({ answer }) => answer === 'no')];
  };
  expect([result({ SEE }), result({})]).toEqual([['link mart', false], ['link mart', true]]);
});

test('a name of a series is no slip', () => {
  const model = modelOf(...['sales_eu', 'sales'].map((name) => ({ Read: grant(table(name, 'orders_2023'), ['SELECT']) })));
  const inSales = (name: string) => mistakeIn(model, here({ kind: 'table', database: 'sales', table: name }));
  const named = (name: string) => mistakeIn(model, here({ kind: 'database', database: name }));

  expect([named('sales_us'), inSales('orders_2024')]).toEqual([undefined, undefined]);
  expect(named('sale')).toContain("did you mean 'sales'");
  expect(inSales('order_2023')).toContain("did you mean 'orders_2023'");
  expect(ask({ Read: grant(table('sales', 'orders_2023'), ['SELECT']) }, 'sales.orders_2024').answer).toBe('no');
});

test('the fix for the files holds a wildcard that IAM reads as one', () => {
  const Orders = ordersTable({ StorageDescriptor: { Location: 's3://lake/orders/' } });
  const Everyone = grant(table('sales', 'orders'), ['ALL'], 'IAM_ALLOWED_PRINCIPALS');
  const { steps, near } = ask({ ...LAKE, Orders, Everyone }, 'sales.orders');
  expect(wordFix(steps.find(({ piece }) => piece === 'storage')!.fix!, near)).toContain('arn:aws:s3:::lake/orders/* ');
});
