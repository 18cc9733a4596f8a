import { App, Stage } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as s3 from 'aws-cdk-lib/aws-s3';
import fc from 'fast-check';
import { LakeDatabase, LakeFormationSettings, LakeRegisteredLocation, LakeTable, LakeTagDefinition } from '../../../src';
import { factsOf, Sensitivity } from '../../../src/analysis/review';
import { shownPrincipalOf } from '../../../src/analysis/wording';
import { principalId } from '../../../src/catalog';
import { CONSUMER, EU, linked, newApp, newRole, newStack, PRODUCER } from '../../support/apps';
import { lakelinks } from '../../support/command-line';
import { between, printedAs } from '../../support/diffs';
import { templatesOf, wiredLake } from '../../support/random-lakes';
import { synthesize } from '../../support/templates';

const PLAN = {
  open: ['id'],
  restricted: ['email', 'phone'],
  readers: { auditor: ['open'], clerk: ['open'], agent: ['open', 'restricted'] } as Record<string, string[]>,
  sensitiveValues: ['restricted'] as string[] | undefined,
  readsFiles: false,
  administers: false,
  serde: 'ParquetHiveSerDe',
};

function assemblyOf(changed: Partial<typeof PLAN> = {}) {
  const { open, restricted, readers, sensitiveValues, readsFiles, administers, serde } = { ...PLAN, ...changed };
  const app = newApp();
  for (const [name, account] of [['Dev', PRODUCER], ['Prod', CONSUMER]]) {
    const stack = newStack(new Stage(app, name), 'Lake', EU, account);
    const bucket = s3.Bucket.fromBucketName(stack, 'Data', `lake-${account}`);
    const { ref } = new glue.CfnDatabase(stack, 'Db', { catalogId: account, databaseInput: { name: 'sales', createTableDefaultPermissions: [] } });
    const storageDescriptor = {
      location: bucket.s3UrlForObject('people/'),
      columns: [...open, ...restricted].map((each) => ({ name: each })),
      serdeInfo: { serializationLibrary: serde },
    };
    const people = new glue.CfnTable(stack, 'People', { catalogId: account, databaseName: ref, tableInput: { name: 'people', storageDescriptor } });
    const [sales, support] = [LakeDatabase.named('sales'), newRole(stack, 'Support')];
    const tier = new LakeTagDefinition(stack, 'Tier', { tagKey: 'tier', tagValues: ['open', 'restricted'], sensitiveValues });
    new LakeRegisteredLocation(stack, 'Location', { bucket });
    tier.attach(sales, 'restricted');
    tier.attach(LakeTable.fromCfnTable(people).columns(open), 'open');
    for (const [reader, values] of Object.entries(readers)) {
      sales.grants.read(iam.Role.fromRoleName(stack, reader, reader), { tags: { tier: values } });
    }
    if (readsFiles) bucket.grantRead(support);
    if (administers) new LakeFormationSettings(stack, 'Settings', { administrators: [support] });
  }
  return synthesize(app).directory;
}

let before: string;
beforeAll(() => before = assemblyOf());

async function reviewOf(changed: Partial<typeof PLAN>, ...args: string[]) {
  const { stdout, stderr, exitCode } = await lakelinks(['diff', before, assemblyOf(changed), '--fail-on', 'sensitive', ...args]);
  return { exitCode, stdout, stderr, lines: stdout.split('\n\n')[0].trim().split('\n').map((line) => line.replace(/ +/g, ' ')) };
}

const { auditor, ...stayers } = PLAN.readers;
const OPENED = { open: ['id', 'phone'], restricted: ['email'] };
const OPENED_LINE = '! sales.people.phone restricted -> open: auditor and clerk gain it Dev, Prod';

test.each<[string, Partial<typeof PLAN>, number, string[]]>([
  ['no change', {}, 0, ['No change in access.']],
  ['a leaver', { readers: stayers }, 0, ['1 role loses access.', '- auditor loses sales Dev, Prod']],
  ['a joiner', { readers: { ...PLAN.readers, ann: auditor } }, 0, ['1 role gains access.', '+ ann (new) reads sales (tier=open) Dev, Prod']],
  ['a joiner who reads all', { readers: { ...PLAN.readers, ann: stayers.agent } }, 1,
    ['Sensitive: 1 change. 1 role gains access.', '! ann (new) reads sales, with email and phone Dev, Prod']],
  ['an opened column', OPENED, 1, ['Sensitive: 1 change. 2 roles gain access.', OPENED_LINE]],
  ['the same, with the mark taken off', { ...OPENED, sensitiveValues: undefined }, 1, ['Sensitive: 1 change. 2 roles gain access.', OPENED_LINE]],
  ['a new open column', { open: ['id', 'day'] }, 0, ['2 roles gain access. 1 note.', '+ auditor, clerk each reads sales.people.day Dev, Prod']],
  ['a new restricted column', { restricted: ['email', 'phone', 'ssn'] }, 1,
    ['Sensitive: 1 change. 1 role gains access. 1 note.', '! agent reads sales.people.ssn Dev, Prod']],
  ['a reader who keeps a part', { readers: { ...PLAN.readers, agent: ['restricted'] } }, 0,
    ['1 role loses access.', '- agent loses sales.people.id Dev, Prod']],
  ['the files', { readsFiles: true }, 1,
    ['Sensitive: 1 change. 1 role gains access.', '! Lake/Support reads the files of sales.people, with email and phone Dev, Prod']],
])('%s', async (_, changed, exitCode, lines) => expect(await reviewOf(changed)).toMatchObject({ exitCode, lines }));

test('with nothing marked, the columns that few are granted are still named', async () => {
  const sides = [{}, { readers: { ...PLAN.readers, ann: stayers.agent } }].map((each) => assemblyOf({ ...each, sensitiveValues: undefined }));

  expect((await lakelinks(['diff', ...sides])).stdout).toMatch(/^1 role gains access.\n\+ ann \(new\) +reads sales, with email and phone/);
});

test('a new administrator cannot be ruled out', async () => {
  expect(await reviewOf({ administers: true })).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/! Lake\/Support +becomes an administrator/) });
});

test('CSV columns that change places cannot be ruled out', async () => {
  expect(await reviewOf({ restricted: ['phone', 'email'], serde: 'OpenCSVSerde' })).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('in another order') });
});

test('the rows are behind --details, and folded away in Markdown', async () => {
  const [brief, details, markdown] = await Promise.all([[], ['--details'], ['--format', 'markdown']].map((args) => reviewOf(OPENED, ...args)));

  expect([brief, details].map(({ stdout }) => stdout.includes('BECAUSE OF'))).toEqual([false, true]);
  expect(markdown.stdout).toMatch(/restricted -> open[^]*<details>[^]*\| Principal \|[^]*<\/details>/);
});

test.each([
  ['tier', /takes a key and its values/],
  ['tiers=restricted', /Did you mean 'tier'/],
  ['tier=restrictd', /Did you mean 'restricted'/],
])('--sensitive %s is refused', async (given, message) => {
  expect(await reviewOf({}, '--sensitive', given)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
});

describe("another account's data", () => {
  function consumer(options?: object) {
    const { stack, role, link } = linked();
    link.grants.read(newRole(stack, 'Other'));
    if (options) link.grants.read(role, options);
    return synthesize(stack.node.root as App).directory;
  }
  const gate = async (options: object, ...args: string[]) =>
    (await lakelinks(['diff', consumer(), consumer(options), '--fail-on', 'sensitive', ...args])).exitCode;

  test.each([
    [{ tables: ['people'] }, 1],
    [{ tags: { tier: ['open'] }, anyDatabase: true }, 0],
    [{ tags: { team: ['red'] }, anyDatabase: true }, 1],
  ])('by %j exits with %s', async (options, exitCode) => expect(await gate(options, '--sensitive', 'tier=restricted')).toBe(exitCode));

  test('the gate is refused where nothing is marked', async () => expect(await gate({})).toBe(2));
});

test('the summary leaves out no principal whose rights change', () => {
  let seen = 0;
  fc.assert(fc.property(wiredLake, wiredLake, fc.nat(3), (lake, other, part) => {
    const edited = [
      other, { ...lake, grants: lake.grants.slice(1) }, { ...lake, tags: lake.tags.slice(1) }, { ...lake, identities: other.identities },
    ][part];
    const diff = between(templatesOf(lake), templatesOf(edited));
    const facts = factsOf(diff, new Sensitivity(diff, [{ key: 'tier', values: ['b'] }]));
    const text = printedAs('text', diff, { facts, hasDetails: false }).split('\n\n')[0].replace(/\s+/g, ' ');
    const [gainers, losers] = [facts.flatMap((fact) => fact.gainers), facts.flatMap((fact) => fact.losers)];
    for (const [changes, people] of [[diff.gained, gainers], [diff.lost, losers]] as const) {
      const named = new Set(people.filter(({ name }) => text.includes(name)).map(({ principal }) => principalId(principal)));
      expect(changes.map(({ right }) => principalId(shownPrincipalOf(right))).filter((id) => !named.has(id))).toEqual([]);
      seen += changes.length;
    }
  }), { seed: 23, numRuns: 60, endOnFailure: true });

  expect(seen).toBeGreaterThan(100);
});
