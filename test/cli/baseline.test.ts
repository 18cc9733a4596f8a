import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import * as fc from 'fast-check';
import { snapshotFile } from '../support/adoption';
import { allTables, columns, database, grant, OWN, PRODUCER, roleArn, table, tagged, WIRED } from '../support/cloudformation';
import { checkJson, fileWith, folderWith, HERE, lakelinks } from '../support/command-line';
import { listed } from '../support/listed';

const [ORDERS, STRANGER] = [table('sales', 'orders'), '777788889999'];
const share = (what: object = ORDERS, to = PRODUCER, permissions = ['SELECT']) => listed(what, permissions, to, permissions);
const toIam = (name: string) => listed(table('sales', name), ['ALL'], 'IAM_ALLOWED_PRINCIPALS');
const NAMES = ['orders', 'a', 'b', 'c', 'd', 'e', 'f'];
const lake = (...permissions: object[]) => snapshotFile({
  account: OWN,
  region: 'us-east-1',
  settings: {},
  databases: [{ Name: 'sales' }],
  tables: NAMES.map((Name) => ({ DatabaseName: 'sales', Name, Columns: ['id', 'email'] })),
  tags: [{ TagKey: 'tier', TagValues: ['gold'] }],
  permissions,
});
const STALE = listed(table('sales', 'old'), ['SELECT']);
const newFile = () => path.join(folderWith({}), 'accepted.json');
const read = (file: string) => readFileSync(file, 'utf8');

async function baselineOf(...args: string[]) {
  const file = newFile();
  await lakelinks(['check', ...args, '--baseline', file]);
  return file;
}

const newIn = async (file: string, ...args: string[]): Promise<string[]> =>
  (await checkJson(...args, '--baseline', file)).findings.map(({ severity, rule }: any) => `${severity} ${rule}`);

// Users store these lines. Whatever else changes, the same findings must go on giving them.
test('version 1 is written as one sorted line for each principal, object and permission', async () => {
  const file = await baselineOf(lake(share(columns('sales', 'orders', ['id', 'email'])), share(tagged('TABLE')), STALE));
  const [here, shared] = [`"environment":"aws://${OWN}/us-east-1"`, `"principal":"${PRODUCER}"`];

  expect(read(file)).toBe(`{
  "format": "lakelinks-baseline",
  "version": 1,
  "accepted": [
    {"rule":"external-share",${here},"resource":"${OWN}/table/sales/orders",${shared},"permission":"SELECT (include email, id) grantable","severity":"info"},
    {"rule":"external-share",${here},"resource":"${OWN}/table/sales/orders",${shared},"permission":"SELECT (include email, id)","severity":"info"},
    {"rule":"external-share",${here},"resource":"${OWN}/tagged-tables/tier=gold",${shared},"permission":"SELECT grantable","severity":"info"},
    {"rule":"external-share",${here},"resource":"${OWN}/tagged-tables/tier=gold",${shared},"permission":"SELECT","severity":"info"},
    {"rule":"grant-on-missing-object",${here},"resource":"${OWN}/table/sales/old","principal":"${roleArn('analyst')}","permission":"SELECT","severity":"warning"}
  ]
}
`);
});

test('the run that creates the file accepts nothing yet, and the next one accepts all', async () => {
  const args = ['check', lake(STALE), '--strict', '--baseline', newFile()];

  expect(await lakelinks(args)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/^Wrote .*accepts 1 finding from now on/) });
  expect(await lakelinks(args)).toMatchObject({ exitCode: 0, stderr: '', stdout: expect.stringContaining('0 warnings, 1 accepted by the baseline') });
});

test.each([
  ['a second share of the table', [share(), share(ORDERS, STRANGER)]],
  ['a share of another table', [share(), share(table('sales', 'a'))]],
  ['one more permission', [share(ORDERS, PRODUCER, ['SELECT', 'INSERT'])]],
])('%s fails, and the file is left alone', async (_, permissions) => {
  const file = await baselineOf(lake(share()));
  const [before, changed] = [read(file), lake(...permissions)];

  expect(await newIn(file, changed)).toEqual(['warning external-share']);
  expect([(await lakelinks(['check', changed, '--baseline', file])).exitCode, read(file)]).toEqual([1, before]);
});

test('more columns are new', async () => {
  const file = await baselineOf(lake(share(columns('sales', 'orders', ['id']))));

  expect(await newIn(file, lake(share(columns('sales', 'orders', ['id', 'email']))))).toEqual(['warning external-share']);
});

test('a finding about many objects names the one that is new', async () => {
  const held = [listed(allTables('sales'), ['SELECT']), ...NAMES.slice(0, -1).map(toIam)];
  const { stdout } = await lakelinks(['check', lake(...held, toIam('f')), '--baseline', await baselineOf(lake(...held))]);

  expect(stdout.match(/New: .*/g)).toEqual([`New: IAM_ALLOWED_PRINCIPALS, ${OWN}/table/sales/f`]);
});

test('exactly what was added is new, and what was removed is gone, in any order', async () => {
  const shares = fc.shuffledSubarray(NAMES.slice(0, 3).flatMap((name) => [PRODUCER, STRANGER].map((to) => `${name} ${to}`)));
  const lakeOf = (all: string[]) => lake(...all.map((each) => each.split(' ')).map(([name, to]) => share(table('sales', name), to)));

  await fc.assert(fc.asyncProperty(shares, shares, async (before, after) => {
    const { findings, baseline } = await checkJson(lakeOf(after), '--baseline', await baselineOf(lakeOf(before)));

    expect(findings.map(({ message }: any) => /'sales\.(\w+)'.* (\d+)\.$/.exec(message)!.slice(1).join(' ')).sort())
      .toEqual(after.filter((each) => !before.includes(each)).sort());
    expect(baseline.gone).toHaveLength(2 * before.filter((each) => !after.includes(each)).length);
  }), { seed: 7, numRuns: 25 });
});

describe('in templates', () => {
  const template = (Resources: object, name = 'lake.json') => [fileWith(name, { Resources }), ...HERE];
  const WRONG = grant(database('sales'), ['SELECT']);

  test('a finding stays accepted when its resource is renamed or moved', async () => {
    expect(await newIn(await baselineOf(...template({ Wrong: WRONG })), ...template({ Read: WIRED.Read, Renamed: WRONG }, 'other.json'))).toEqual([]);
  });

  test('a second finding that looks the same is new', async () => {
    const file = await baselineOf(...template({ A: WIRED.Read, B: WIRED.Read }));

    expect(await newIn(file, ...template({ A: WIRED.Read, B: WIRED.Read, C: WIRED.Read }))).toEqual(['error duplicate-grant']);
  });

  test('a finding that has become more severe is new', async () => {
    const file = await baselineOf(...template({ Wrong: WRONG }));
    writeFileSync(file, read(file).replace('"error"', '"warning"'));

    expect(await newIn(file, ...template({ Wrong: WRONG }))).toEqual(['error permission-mismatch']);
  });
});

test('--update-baseline accepts what is new, drops what is gone and keeps reasons', async () => {
  const file = await baselineOf(lake(STALE, share()));
  writeFileSync(file, read(file).replace('"severity":"warning"', '$&,"reason":"Rebuilt each night"'));
  const changed = lake(STALE, share(ORDERS, STRANGER));

  expect((await lakelinks(['check', changed, '--baseline', file])).stdout).toContain('No finding matches 2 lines of the baseline');
  expect((await lakelinks(['check', changed, '--baseline', file, '--update-baseline'])).exitCode).toBe(0);
  expect(JSON.parse(read(file)).accepted.map(({ principal, reason }: any) => reason ?? principal)).toEqual([STRANGER, STRANGER, 'Rebuilt each night']);
});

describe('an update keeps, with their reasons, the lines that it could not check', () => {
  const HIDDEN = { account: OWN, region: 'us-east-1', settings: {}, isComplete: false };

  test.each<[string, () => string[]]>([
    ['a reader who is no administrator', () => [snapshotFile(HIDDEN)]],
    ['a list of permissions', () => [fileWith('listed.json', { PrincipalResourcePermissions: [] }), ...HERE]],
    ['another Region', () => [snapshotFile({ ...HIDDEN, isComplete: true, region: 'eu-west-1' })]],
    ['templates alone', () => [fileWith('lake.json', { Resources: WIRED }), ...HERE]],
  ])('after %s', async (_, inputs) => {
    const file = await baselineOf(lake(STALE));
    writeFileSync(file, read(file).replace('"severity":"warning"', '$&,"reason":"Rebuilt each night"'));
    const { accepted } = JSON.parse(read(file));
    const update = (...args: string[]) => lakelinks(['check', ...args, '--baseline', file, '--update-baseline']);

    expect((await checkJson(...inputs(), '--baseline', file)).baseline.gone).toEqual([]);
    expect((await update(...inputs())).stderr).toContain('Kept 1 line that this run could not check');
    await update(...inputs());
    expect(JSON.parse(read(file)).accepted).toEqual(expect.arrayContaining(accepted));
    await update(lake());
    expect(read(file)).not.toContain('Rebuilt each night');
  });
});

test('of two lines that look the same, an update keeps the one with a reason', async () => {
  const template = (Resources: object) => [fileWith('lake.json', { Resources }), ...HERE];
  const file = await baselineOf(...template({ A: WIRED.Read, B: WIRED.Read, C: WIRED.Read }));
  writeFileSync(file, read(file).replace(/("duplicate-grant"[^]*"duplicate-grant")/, '$1,"reason":"Agreed"'));
  await lakelinks(['check', ...template({ A: WIRED.Read, B: WIRED.Read }), '--baseline', file, '--update-baseline']);

  expect(read(file)).toContain('Agreed');
});

test('a baseline that Windows saved gives the same result', async () => {
  const file = await baselineOf(lake(STALE));
  writeFileSync(file, Buffer.from(`\ufeff${read(file).replaceAll('\n', '\r\n')}`, 'utf16le'));

  expect(await newIn(file, lake(STALE))).toEqual([]);
});

test.each([
  ['a newer version', '"version": 1', '"version": 2', /:3: this release reads baselines of version 1, received 2/],
  ['a misspelled key', '"principal"', '"principle"', /:5: the baseline is damaged: accepted\[0\].principle is not a known key/],
  ['a wrong severity', '"warning"', '"fatal"', /must be error, warning or info, received "fatal"/],
  ['its end cut off', /\]\s*\}\s*$/, '', /not valid JSON/],
  ['something else in it', /^[^]*$/, '{"Resources": {}}', /it is no baseline/],
  ['nothing in it', /^[^]*$/, '', /it is no baseline/],
])('a file with %s is refused, and is not replaced', async (_, before, after, message) => {
  const file = await baselineOf(lake(STALE));
  const damaged = read(file).replace(before, after);
  writeFileSync(file, damaged);

  expect(await lakelinks(['check', lake(), '--baseline', file, '--update-baseline'])).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(read(file)).toBe(damaged);
});

test('nothing is written without a file name, a folder or usable input', async () => {
  const file = newFile();
  const refusal = async (...args: string[]) => (await lakelinks(['check', ...args])).stderr;

  expect(await refusal(lake(), '--update-baseline')).toContain('--baseline needs the name of a file');
  expect(await refusal(lake(), '--baseline', path.join(file, 'in.json'))).toContain('its folder does not exist');
  expect([await refusal('none.json', '--baseline', file), existsSync(file)]).toEqual([expect.stringContaining('no such file'), false]);
});
