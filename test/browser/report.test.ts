import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { companyLake } from '../../examples/company-lake/pipeline';
import { launchChromium } from '../support/browser';
import {
  allTables, association, columns, database, databaseLink, grant, location, OWN, PRODUCER, resource, roleArn, table,
  tagged, UNKNOWN,
} from '../support/cloudformation';
import { folderWith, HERE, lakelinks } from '../support/command-line';
import { allow, role as iamRole } from '../support/iam';
import { dataIn } from '../support/reports';
import { synthesize } from '../support/templates';

const glueTable = (Name: string, ...names: string[]) => resource('Glue::Table', {
  CatalogId: PRODUCER,
  DatabaseName: 'sales',
  TableInput: { Name, StorageDescriptor: { Columns: names.map((each) => ({ Name: each })), Location: 's3://lake/t' } },
});
const sees = (role: string) => grant(database('sales_link'), ['DESCRIBE'], roleArn(role));
const reads = (role: string, on: object = allTables('sales', PRODUCER)) => grant(on, ['SELECT'], roleArn(role));

const OWNER = {
  Sales: resource('Glue::Database', { CatalogId: PRODUCER, DatabaseInput: { Name: 'sales', CreateTableDefaultPermissions: [] } }),
  Customers: glueTable('customers', 'id', 'email'),
  Location: location('arn:aws:s3:::lake'),
  Secret: association(columns('sales', 'customers', ['email'], PRODUCER), ['secret'], PRODUCER),
  Share: grant(allTables('sales', PRODUCER), ['SELECT'], OWN, ['SELECT']),
};
const CONSUMER = {
  Link: databaseLink(),
  Analyst: iamRole('analyst', [allow(['glue:Get*', 'lakeformation:GetDataAccess'])]),
  AnalystSees: sees('analyst'),
  AnalystReads: reads('analyst'),
  SupportSees: sees('support'),
  SupportReads: reads('support', columns('sales', 'customers', ['id'], PRODUCER)),
  InternSees: sees('intern'),
  BlindReads: reads('blind'),
  MaybeSees: sees('maybe'),
  MaybeReads: reads('maybe', table('sales', UNKNOWN, PRODUCER)),
};

/** Writes a report of the consumer's resources, or of its old ones and its new, and returns the file. */
async function reportOf(owner: object, ...consumers: object[]) {
  const folder = folderWith({
    'owner.json': { Resources: owner },
    ...Object.fromEntries(consumers.map((Resources, index) => [`${index}.json`, { Resources }])),
  });
  const at = (name: string) => path.join(folder, name);
  const inputs = [...consumers.map((_, index) => at(`${index}.json`)), '--env', `${PRODUCER}=${at('owner.json')}`];
  expect(await lakelinks(['report', ...inputs, ...HERE, '--output', at('lake.html')])).toMatchObject({ exitCode: 0 });
  return at('lake.html');
}

let browser: Browser;
let report: string;
let page: Page;
/** Errors, dialogs and requests for anything but the file. */
let mishaps: string[];

async function open(file: string, options: BrowserContextOptions = {}) {
  page = await browser.newPage({ offline: true, ...options });
  page.setDefaultTimeout(10_000);
  page.on('pageerror', ({ message }) => mishaps.push(message));
  page.on('console', (message) => mishaps.push(message.text()));
  page.on('dialog', (dialog) => { mishaps.push('dialog'); void dialog.dismiss(); });
  page.on('request', (request) => request.isNavigationRequest() || mishaps.push(request.url()));
  await page.goto(pathToFileURL(file).href);
}

const isOn = (title: string) => page.getByRole('heading', { name: title, exact: true }).waitFor();
const focused = () => page.locator(':focus').innerText();

async function find(query: string, title: string) {
  await page.locator('header input').fill(query);
  await page.keyboard.press('Enter');
  await isOn(title);
}

/** "Can read role analyst" for each row under a heading, but for the stack's deployer. */
async function rowsUnder(title: string) {
  await isOn(title);
  const rows = page.locator('section', { has: page.getByRole('heading', { name: title, exact: true }) }).locator('summary');
  const [badges, names] = await Promise.all(['.badge', '.name'].map((part) => rows.locator(part).allTextContents()));
  return names.map((name, index) => `${badges[index].slice(1)} ${name}`).filter((row) => !row.includes('deployer'));
}

async function piecesOf(name: string) {
  const row = page.locator('details', { hasText: name });
  await row.locator('summary').click();
  await row.locator('.path').waitFor();
  const [titles, states] = await Promise.all(['.piece strong', '.state'].map((part) => row.locator(part).allTextContents()));
  return titles.map((title, index) => `${title}: ${states[index].slice(1)}`);
}

/** A row draws its body a moment after it opens, and the body may hold more rows. */
async function openEveryRow() {
  const closed = page.locator('details:not([open]) > summary');
  while (await closed.count() > 0) {
    await closed.first().click();
    await page.locator('details[open]:not(:has(> .opened))').waitFor({ state: 'detached' });
  }
}

beforeAll(async () => {
  browser = await launchChromium();
  report = await reportOf(OWNER, CONSUMER);
});
beforeEach(() => { mishaps = []; });
afterEach(async () => {
  await page.close();
  expect(mishaps).toEqual([]);
});
afterAll(() => browser.close());

test('a table shows who can read it, who may, and whose path is broken and where', async () => {
  await open(report);
  await find('customers', 'sales.customers');

  expect(await rowsUnder('Who can read it')).toEqual([
    'Can read role analyst', 'Granted role support', `Shared account ${OWN}`, 'Cannot tell role maybe',
    'Path broken role blind',
  ]);
  expect(await rowsUnder('Access with no effect')).toEqual(['Path broken role intern']);
  expect(await piecesOf('role analyst')).toEqual([
    'Grant on the link: In place', 'Link: In place', 'Grant: In place', 'Share: In place', 'IAM: In place',
    'Storage: In place',
  ]);
  expect(await piecesOf('role support')).toContain('IAM: Cannot tell');
  expect(await piecesOf('role blind')).toContain('Grant on the link: Broken here');
  expect(await piecesOf('role intern')).toContain('Grant: Broken here');
  expect(await piecesOf('role maybe')).toContain('Grant: Cannot tell');
  expect(await page.locator('details', { hasText: 'role analyst' }).innerText()).toMatch(/tier=secret on email[^]*AnalystSees[^]*AnalystReads/);
});

test.each([
  ['email', 'email', 'Who can read it', []],
  // Its grant on id may be on the table of unknown name, whose tags are not settled.
  ['secret', 'tier=secret', 'Who can read data with this tag', ['Cannot tell role support']],
])('a search for %s claims nothing for whoever has only other columns', async (query, title, list, doubtful) => {
  await open(report);
  await find(query, title);

  expect(await rowsUnder(list)).toEqual([
    'Can read role analyst', `Shared account ${OWN}`, 'Cannot tell role maybe', ...doubtful, 'Path broken role blind',
  ]);
});

test('a tag that no input attaches still shows who is granted by it', async () => {
  await open(await reportOf(OWNER, { ByTag: reads('steward', tagged('TABLE')) }));
  await find('gold', 'tier=gold');

  expect(await rowsUnder('Who can read data with this tag')).toEqual(['Granted role steward']);
});

test('a principal shows what it reads, keeps its title on a reload, and Back returns to the search', async () => {
  await open(report);
  await find('support', 'role support');

  expect(await rowsUnder('What it can read'))
    .toEqual(['Granted sales.customers', 'Cannot tell sales.${export unknown}']);
  await page.reload();
  expect(await page.title()).toBe('role support - Lake access report');
  await page.goBack();
  await isOn('1 result');
  expect(await page.locator('header input').inputValue()).toBe('support');
  await page.goBack();
  await isOn('Who can read what');
});

test('the keyboard alone searches, picks a column, opens a path and follows it', async () => {
  const tabTo = async (text: string) => {
    for (let presses = 0; presses < 30 && !(presses > 0 && (await focused()).includes(text)); presses++) await page.keyboard.press('Tab');
    expect(await focused()).toContain(text);
    await page.keyboard.press('Enter');
  };
  await open(report);
  await page.keyboard.type('/custom');
  expect(await page.getByRole('status').textContent()).toBe('1 result');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await isOn('sales.customers');
  expect(await focused()).toBe('sales.customers');

  await tabTo('email');
  expect(await rowsUnder('Who can read the column email')).not.toContain('Granted role support');
  expect(await focused()).toContain('email');
  await tabTo('Path broken');
  expect(await rowsUnder('Who can read the column email')).toEqual(['Path broken role blind']);
  await tabTo('role blind');
  await page.locator('.path').waitFor();
  await tabTo('sales_link');
  await isOn('Who can see it');
});

test('a long list opens in part, and its filter reaches the rest', async () => {
  const roles = Array.from({ length: 120 }, (_, index) => `reader-${index}`);
  await open(await reportOf(OWNER, { Link: databaseLink(), ...roles.flatMap((role) => [sees(role), reads(role)]) }));
  await find('customers', 'sales.customers');

  expect(await page.locator('summary').count()).toBe(50);
  await page.getByRole('button', { name: 'Show more (72 left)' }).click();
  expect(await page.locator('summary').count()).toBe(100);
  await page.getByLabel('Filter this list').fill('READER-119');
  expect(await rowsUnder('Who can read it')).toEqual(['Granted role reader-119']);
});

test('it shows the findings, and what changed', async () => {
  await open(await reportOf(OWNER, CONSUMER, { ...CONSUMER, NewReads: reads('new', table('sales', 'customers', PRODUCER)) }));
  await page.getByRole('link', { name: 'See the findings' }).click();
  await isOn('Findings');
  expect(await page.locator('.cards code').allTextContents()).toContain('link-without-target-grant');

  await page.getByRole('link', { name: 'What changed' }).click();
  await isOn('Each right that is gained');
  expect(await page.locator('.cards > li').first().innerText()).toMatch(/Gained\s+new \(new\)\s+reads sales.customers/);
  expect(await page.locator('.cards > li').last().innerText()).toMatch(/Gained\s+SELECT[^]*role new[^]*sales.customers.*tier=secret on email/);
  await page.getByRole('link', { name: 'role new' }).click();
  expect(await rowsUnder('What it can read')).toContain('Path broken sales.customers');
});

test('a list of readers says so where code can grant more', async () => {
  const Call = { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL: 'https://example.com/more.json' } };
  await open(await reportOf(OWNER, { ...CONSUMER, Call }));
  await find('customers', 'sales.customers');

  expect(await page.locator('.notice').innerText()).toMatch(/^Cannot tell whether this is all: Call deploys a template/);
});

test('hostile names stay text on every page', async () => {
  const name = '</script><img src=x onerror=alert(1)><!--"\'&amp;\u202etxt.exe\u2066';
  const shown = '</script><img src=x onerror=alert(1)><!--"\'&amp;\\u{202e}txt.exe\\u{2066}';
  const role = '<img src=x onerror=alert(2)>\u202e';
  const owner = {
    ...OWNER,
    [name]: glueTable(name, name, '__proto__'),
    Tagged: association(columns('sales', name, [name], PRODUCER), [name], PRODUCER),
  };
  const file = await reportOf(owner, CONSUMER, { ...CONSUMER, [name]: reads(role), Bad: grant(database(name), ['SELECT']) });
  await open(file);
  await page.locator('header input').fill('<img');
  const addresses = await Promise.all((await page.locator('.entries a').all()).map((link) => link.getAttribute('href')));
  expect(new Set(addresses.map((address) => address?.split('?')[0]))).toEqual(new Set(['#resource', '#column', '#tag', '#principal']));

  for (const address of [...addresses, '#findings', '#changes', '#broken']) {
    await page.goto('about:blank');
    await page.goto(`${pathToFileURL(file).href}${address}`);
    await openEveryRow();
    const text = await page.locator('main').innerText();

    expect(text).toContain('<img src=x onerror=alert(');
    expect(text).not.toMatch(/[\u202e\u2066]/);
    expect([await page.locator('img').count(), await page.locator('script').count()]).toEqual([0, 2]);
  }
  await find('sales.</script>', `sales.${shown}`);
});

test('the policy stops a script or a picture that is put into the file', async () => {
  const changed = path.join(folderWith({}), 'changed.html');
  const added = '<script>document.title = "ran"</script><img src="http://127.0.0.1:9/x.png"></body>';
  writeFileSync(changed, readFileSync(report, 'utf8').replace('</body>', added));
  await open(changed);

  expect(await page.title()).toBe('Who can read what - Lake access report');
  expect(mishaps.splice(0).join('\n')).toMatch(/script-src[^]*default-src 'none'|default-src 'none'[^]*script-src/);
});

/** The lowest contrast of any text on the page with what is behind it, as WCAG defines it. */
const LOWEST_CONTRAST = `(() => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((part) => part / 255)
    .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith('rgba') ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll('header *, main *, footer *')].filter((each) => each.innerText).map((each) => {
    const both = [getComputedStyle(each).color, behind(each)].map((colour) => luminance(colour) + 0.05);
    return Math.max(...both) / Math.min(...both);
  }));
})()`;

test.each([['light', 'rgb(246, 247, 249)'], ['dark', 'rgb(17, 21, 27)']] as const)(
  'in %s, and 320 pixels wide, all text can be read and none runs off the screen', async (colorScheme, background) => {
    const long = 'x'.repeat(64);
    await open(await reportOf(OWNER, { ...CONSUMER, [long]: reads(long) }), { colorScheme, viewport: { width: 320, height: 640 } });
    const expectLegible = async () => {
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(320);
      expect(await page.evaluate(LOWEST_CONTRAST)).toBeGreaterThanOrEqual(4.5);
    };

    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe(background);
    await expectLegible();
    await find('customers', 'sales.customers');
    for (const name of ['role maybe', long]) await piecesOf(name);
    await expectLegible();
    await page.getByRole('link', { name: 'Findings' }).click();
    await isOn('Findings');
    await expectLegible();
  },
);

const addressIn = (file: string, kind: string, names: Record<string, string>) =>
  `${pathToFileURL(file).href}#${kind}?${new URLSearchParams(names)}`;

async function go(address: string) {
  await page.goto('about:blank');
  await page.goto(address);
}

test('a saved link leads to the same column in a later report, or says that it is gone', async () => {
  await open(report);
  await find('customers email', 'sales.customers.email');
  const { hash } = new URL(page.url());
  const later = async (...names: string[]) => go(pathToFileURL(
    await reportOf({ ...OWNER, First: glueTable('accounts', 'id'), Customers: glueTable('customers', ...names) }, CONSUMER),
  ).href + hash);

  await later('email', 'phone', 'id');
  expect(await page.locator('h1').innerText()).toBe('sales.customers.email');
  await later('id', 'phone');
  expect(await page.locator('main').innerText()).toMatch(/sales.customers.email in .* is not in this report/);
});

test('the broken paths are in one place, each with its fix', async () => {
  await open(report);
  await page.getByRole('link', { name: 'See the broken paths' }).click();
  await isOn('Broken paths');
  const card = (name: string) => page.locator('.cards > li', { hasText: name }).first().innerText();

  expect(await card('role blind')).toMatch(/sales.customers[^]*Fix[^]*DESCRIBE.*sales_link/);
  expect(await card('role intern')).toMatch(/Fix[^]*SELECT/);
  expect(await page.locator('main').innerText()).not.toContain('role analyst');
});

test('IAM_ALLOWED_PRINCIPALS is said in words', async () => {
  await open(await reportOf(OWNER, { Open: grant(table('own', 'notes'), ['ALL'], 'IAM_ALLOWED_PRINCIPALS') }));
  await find('own.notes', 'own.notes');

  expect(await page.locator('summary', { hasText: 'IAM_ALLOWED' }).innerText()).toContain('Every role and user');
});

test('a printed list and its CSV are whole, say where they are from, and hold no formula', async () => {
  const roles = Array.from({ length: 72 }, (_, index) => `reader-${index}`);
  const formula = resource('Glue::Table', { CatalogId: PRODUCER, DatabaseName: '=1+1', TableInput: { Name: 'a"b' } });
  const Odd = reads('reader-0', table('=1+1', 'a"b', PRODUCER));
  const Share = grant(allTables('=1+1', PRODUCER), ['SELECT'], OWN, ['SELECT']);
  await open(await reportOf({ ...OWNER, formula, Shared: Share }, { ...roles.map((role) => reads(role)), Odd }));
  const csv = async () => {
    const saved = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Save as CSV' }).first().click();
    return readFileSync(await (await saved).path(), 'utf8');
  };
  await find('customers', 'sales.customers');

  expect((await csv()).match(/^"role reader-.*0\.json"/gm)).toHaveLength(72);
  await page.pdf();
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('summary', { hasText: 'reader-' }).count()).toBe(72);
  expect(await page.locator('body').innerText()).toMatch(/Made from .*0\.json on \d{4}-\d\d-\d\d/);
  await page.emulateMedia({ media: 'screen' });
  await find('reader-0', 'role reader-0');
  expect(await csv()).toContain('\n"\'=1+1.a""b",');
});

describe('on whole lakes', () => {
  const inputs: Record<string, string> = { 'a snapshot': path.join(__dirname, '../release/snapshot-v2.json') };
  const files: Record<string, string> = {};

  beforeAll(async () => {
    const yaml = path.join(__dirname, '../../examples/company-lake/lake.yaml');
    inputs['the company lake'] = synthesize(companyLake(yaml, { stackTraces: false, treeMetadata: false })).directory;
    for (const [name, input] of Object.entries(inputs)) {
      files[name] = path.join(folderWith({}), 'lake.html');
      expect(await lakelinks(['report', input, '--output', files[name]])).toMatchObject({ exitCode: 0 });
    }
  }, 120_000);

  test.each(['the company lake', 'a snapshot'])('each tag, column and table page of %s agrees with access', async (name) => {
    const { tags, resources, columnLists, principals } = dataIn(readFileSync(files[name], 'utf8'));
    const listed = async (...options: string[]): Promise<any[]> => {
      const { stdout } = await lakelinks(['access', inputs[name], '--implicit', '--format', 'json', ...options]);
      return JSON.parse(stdout).access.filter(({ permissions, answer, resource: { kind } }: any) =>
        answer !== 'no' && !kind.includes('database') && !kind.endsWith('link')
        && permissions.some((each: string) => ['SELECT', 'INSERT', 'DELETE', 'ALL'].includes(each)));
    };
    const expectReaders = async (kind: string, names: Record<string, string>, rights: any[]) => {
      await go(addressIn(files[name], kind, names));
      await page.evaluate('dispatchEvent(new Event("beforeprint"))');
      const rows = page.locator('section', { has: page.getByRole('heading', { name: /^Who can read/ }) });
      const wanted = [...new Set(rights.map(({ principal }) => principal.identifier))]
        .map((identifier) => principals.find((each) => each.identifier === identifier)?.name ?? identifier);

      expect(await rows.count()).toBe(1);
      expect([names, (await rows.locator('summary .name').allTextContents()).sort()]).toEqual([names, wanted.sort()]);
    };
    const tables = resources.filter(({ kind }) => kind === 'table');
    const columnsOf = ({ columns: list }: typeof tables[0]) => list === undefined ? [] : columnLists[list];
    const on = (rights: any[], { name: own, place }: typeof tables[0]) =>
      rights.filter(({ resource: each }) => each.name === own && `${each.catalogId}, ${each.region}` === place);
    await open(files[name]);

    expect([tags.length, tables.flatMap(columnsOf).length]).not.toContain(0);
    for (const tag of tags) await expectReaders('tag', { name: tag.name }, await listed('--tag', tag.name));
    for (const each of tables) {
      const names = { name: each.name, kind: 'table', in: each.place };
      await expectReaders('resource', names, on(await listed('--resource', each.name), each));
    }
    for (const column of new Set(tables.flatMap(columnsOf))) {
      const rights = await listed('--column', column);
      await expectReaders('column', { name: column }, rights);
      for (const each of tables.filter((one) => columnsOf(one).includes(column))) {
        await expectReaders('resource', { name: each.name, kind: 'table', in: each.place, column }, on(rights, each));
      }
    }
  }, 180_000);

  test('Enter waits for a Stage, and a column then shows its tags, its readers and who can grant it', async () => {
    await open(files['the company lake']);
    await find('sales.customers.email', '2 results');
    expect(page.url()).toContain('#search');
    await page.getByLabel('Stage').selectOption('Prod');
    await find('sales.customers.email', 'sales.customers.email');

    expect(await page.title()).toContain('Prod');
    expect((await page.locator('.tags .tag').allTextContents()).sort()).toEqual(['dataset=sales', 'tier=restricted']);
    expect(await rowsUnder('Who reads only other columns')).toContain('Not this one role controller');
    expect(await piecesOf('role agent')).toContain('Share: In place');
    const granters = await page.locator('section', { hasText: 'Who can grant themselves' }).innerText();
    expect(granters).toMatch(/Prod: Administrator of the table's account[^]*up to what is shared/);
    expect(granters).not.toContain('Dev');
  });

  test('a Stage is found by its name, and limits a tag to its data', async () => {
    await open(files['the company lake']);
    await find('prod customers', 'sales.customers');
    expect(await page.title()).toContain('Prod');
    await go(addressIn(files['the company lake'], 'tag', { name: 'tier=restricted', stage: 'Prod' }));

    expect(await page.locator('summary', { hasText: 'role agent' }).allInnerTexts()).toEqual([expect.stringContaining('Prod')]);
  });
});
