import fc from 'fast-check';
import { columns, grant, roleArn, table } from '../../support/cloudformation';
import { fileWith, HERE, lakelinks } from '../../support/command-line';
import { compared, printedAs } from '../../support/diffs';
import { validateSarif } from '../../support/sarif';
import { byTag, numbered, tagOn, wildcardLake } from '../../support/wide-lakes';

function diff(before: object, after: object, ...args: string[]) {
  const [old, now] = [['old.json', before], ['new.json', after]].map(([name, Resources]) => fileWith(name as string, { Resources }));
  return lakelinks(['diff', old, now, ...HERE, '--details', ...args]);
}

const markdown = async (before: object, after: object, ...args: string[]) => (await diff(before, after, '--format', 'markdown', ...args)).stdout;

const LAKE = { ...wildcardLake(0, 2), Pii: tagOn(columns('sales', 't1', ['email', 'phone'])) };
const READ = grant(table('sales', 't1'), ['SELECT'], roleArn('zoe'));

describe('tagged data', () => {
  test('is named in a whole table, and leads', async () => {
    const after = { ...LAKE, Plain: grant(table('sales', 't0'), ['SELECT'], roleArn('abe')), Read: READ };

    expect((await diff(LAKE, after)).stdout).toBe(`\
2 roles gain access.
+ abe (new)  reads sales.t0
+ zoe (new)  reads sales.t1

     RESOURCE  CATALOG                  ACCESS  BECAUSE OF
role zoe of 444455556666
  +  sales.t1  444455556666, us-east-1  SELECT  Read
         tagged tier=pii: sales.t1 (email, phone)
role abe of 444455556666
  +  sales.t0  444455556666, us-east-1  SELECT  Plain
`);
    expect(await markdown(LAKE, after)).toMatch(/^### .*: passed\n\n[^]*?\n\nSomeone gains tagged columns:\n\n```text\ntagged tier=pii: sales.t1 \(email, phone\)\n```/);
  });

  test('is named only as far as it is gained', async () => {
    const before = { ...LAKE, Read: grant(columns('sales', 't1', ['email']), ['SELECT'], roleArn('zoe')) };

    expect((await diff(before, { ...LAKE, Read: READ })).stdout).toContain('tagged tier=pii: sales.t1 (phone)\n');
    expect((await diff({ ...LAKE, Read: READ }, LAKE)).stdout).not.toContain('tagged');
  });

  test('is named where the change takes its tag off', async () => {
    const open = { ...LAKE, Open: tagOn(table('sales', 't1'), 'open'), Read: grant(byTag('open'), ['SELECT']) };

    expect((await diff(open, { ...open, Pii: undefined })).stdout).toContain('was tagged tier=pii: sales.t1 (email, phone)\n');
  });
});

test('a new wildcard is not gained on the table that its holder read already', async () => {
  const own = { Own: grant(table('sales', 't1'), ['SELECT'], roleArn('reader-0')) };
  const { stdout } = await diff({ ...wildcardLake(0, 3), ...own }, { ...wildcardLake(2, 3), ...own });

  expect(stdout).toMatch(/reader-0 .*\n.*\n +tables: sales.t0, sales.t2\n.*reader-1 .*\n.*\n +tables: sales.t0, sales.t1, sales.t2\n$/);
});

describe('Markdown', () => {
  test('has one row for 200 readers of 20 new tables, and leaves nothing out', async () => {
    const text = await markdown(wildcardLake(200, 5), wildcardLake(200, 25));

    expect(text).toContain('**200 roles gain access.**');
    expect(text.match(/^\| `.*/gm)).toEqual([expect.stringMatching(/200 roles .* reader-199` \| `20 tables under sales.\*` .* sales.t24` /)]);
    expect(text).not.toContain('Left out');
  });

  test.each<[object, string[], number, string]>([
    [{ Read: READ, More: grant(table('hr', 'a'), ['SELECT']) }, [], 0, 'passed\n\n**'],
    [{ Read: READ, More: grant(table('hr', 'a'), ['SELECT']) }, ['--fail-on', 'gain,loss'], 1, 'failed\n\n- Someone gains access, and `--fail-on gain` is set.\n\n'],
    [{ Renamed: READ }, [], 1, 'failed\n\n- It has 1 error (grant-renamed).\n\n'],
  ])('says first whether it failed, and why: %#', async (after, args, exitCode, start) => {
    const result = await diff({ Read: READ }, after, '--format', 'markdown', ...args);

    expect([result.exitCode, result.stdout.slice(0, 27 + start.length)]).toEqual([exitCode, `### Lake Formation access: ${start}`]);
  });

  test('fails on a warning only with --strict', async () => {
    const before = { Read: { ...READ, DeletionPolicy: 'Retain' }, ...LAKE };

    expect(await markdown(before, LAKE)).toMatch(/^### .*: passed/);
    expect(await markdown(before, LAKE, '--strict')).toMatch(/^### .*: failed\n\n- It has 1 warning \(grant-retained\), and `--strict` is set/);
  });

  test('keeps the tagged rows when it must cut, and counts what it leaves out', async () => {
    const each = (prefix: string) => numbered(prefix, 300, (index) => grant(table('hr', `${prefix}${index}`.repeat(10)), ['SELECT'], roleArn(`a${index}`)));
    const retained = Object.fromEntries(Object.entries(each('old')).map(([id, resource]) => [id, { ...resource, DeletionPolicy: 'Retain' }]));
    const text = await markdown({ ...LAKE, ...retained }, { ...LAKE, ...each('new'), Read: READ });
    const [, findings, rows] = /Left out to fit one comment:\*\* (\d+) findings.* (\d+) rows of "Gained"/.exec(text) ?? [];

    expect(text.length).toBeLessThanOrEqual(65_536);
    expect(text).toMatch(/#### Gained\n\n.*\n.*\n\| `role zoe/);
    expect(Number(findings) + text.match(/: warning grant-retained/g)!.length).toBe(300);
    expect(Number(rows) + text.split('#### Gained')[1].split('####')[0].match(/^\| `role/gm)!.length).toBe(301);
  });

  test('always fits one comment, whatever the names are', () => {
    const name = fc.tuple(fc.constantFrom('a', '`', '|', '\u0001', '語', '😀'), fc.constantFrom(1, 300, 9000)).map(([unit, count]) => unit.repeat(count));
    fc.assert(fc.property(name, fc.nat(25), fc.nat(25), (text, gains, renames) => {
      const grants = (prefix: string, count: number, database: string) =>
        numbered(prefix, count, (index) => grant(table(database, `${text}${index}`), ['SELECT'], roleArn(`${index}${text}`)));
      const tags = numbered('Tag', gains, (index) => tagOn(columns('new', `${text}${index}`, [text])));
      const before = { ...grants('Old', renames, 'kept'), ...grants('Lost', gains, 'lost'), ...tags };
      const after = { ...grants('Renamed', renames, 'kept'), ...grants('New', gains, 'new'), ...tags };

      expect(Buffer.byteLength(printedAs('markdown', compared(before, after)))).toBeLessThanOrEqual(65_000);
    }), { seed: 16, numRuns: 15 });
  });
});

describe('SARIF', () => {
  const before = { ...LAKE, Gone: grant(table('hr', 'a'), ['SELECT']), Old: grant(table('hr', 'b'), ['SELECT']) };
  const after = { ...LAKE, New: before.Old, Read: READ };

  test('passes its schema, with each finding and row at its file and line', async () => {
    const { stdout, exitCode } = await diff(before, after, '--format', 'sarif', '--fail-on', 'gain');
    const log = JSON.parse(stdout);
    const [{ results, tool }] = log.runs;
    const lineOf = (Resources: object, id: string) => JSON.stringify({ Resources }, undefined, 1).split('\n').indexOf(`  "${id}": {`) + 1;

    expect([exitCode, validateSarif(log), validateSarif.errors]).toEqual([1, true, null]);
    expect(results.map(({ ruleIndex, level, locations: [{ physicalLocation: { artifactLocation, region } }] }: any) =>
      [tool.driver.rules[ruleIndex].id, level, artifactLocation.uri.split('/').pop(), region.startLine])).toEqual([
      ['grant-renamed', 'error', 'new.json', lineOf(after, 'New')],
      ['access-gained', 'error', 'new.json', lineOf(after, 'Read')],
      ['access-lost', 'note', 'old.json', lineOf(before, 'Gone')],
    ]);
    expect(results[1].message.text).toMatch(/^SELECT on sales.t1 .* is gained by role zoe of \d+; tagged tier=pii: sales.t1 \(email, phone\)/);
  });

  test('passes its schema against a snapshot, which has no lines', async () => {
    const snapshot = `${__dirname}/../input/snapshot-v1.json`;
    const log = JSON.parse((await lakelinks(['diff', snapshot, fileWith('new.json', { Resources: after }), ...HERE, '--format', 'sarif'])).stdout);

    expect([validateSarif(log), log.runs[0].results.some(({ ruleId }: any) => ruleId === 'access-lost')]).toEqual([true, true]);
  });
});
