import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { assembly, LAKE, placeOf, printed, printedJson, PRODUCER_SHARE, readSnapshot, SNAPSHOT } from './inputs';
import { expectNoLineLost, expectSameLines, keyLines } from './stored';
import * as cfn from '../support/cloudformation';
import { fileWith, folderWith, HERE, lakelinks } from '../support/command-line';
import { admin, useFakeAws } from '../support/fake-aws';
import { listed } from '../support/listed';

const { OWN, PRODUCER, grant, roleArn, WIRED } = cfn;
const aws = useFakeAws();
const lake = assembly({ Lake: LAKE, Producer: PRODUCER_SHARE });
const newPath = (name: string) => path.join(folderWith({}), name);

function expectKeys(name: string, ...outputs: unknown[]) {
  expectNoLineLost(`keys/${name}.txt`, outputs.flatMap((output) => keyLines(output)));
}

async function sarif(...args: string[]) {
  return JSON.parse(await printed(...args, '--format', 'sarif'));
}

function ruleIdsIn(log: any): string[] {
  return log.runs[0].tool.driver.rules.map(({ id }: any) => id);
}

describe('check', () => {
  test('keeps its JSON keys', async () => {
    expectKeys('check', await printedJson('check', lake));
  });

  test('keeps its SARIF keys and its rule ids', async () => {
    const log = await sarif('check', lake);
    expectKeys('check-sarif', log);
    expectNoLineLost('ids/check.txt', ruleIdsIn(log));
  });
});

describe('access', () => {
  test('keeps its JSON keys for templates', async () => {
    expectKeys('access', await printedJson('access', lake, '--implicit'));
  });

  test('keeps its JSON keys for a snapshot', async () => {
    expectKeys('access-snapshot', await printedJson('access', SNAPSHOT, '--implicit'));
  });

  test('keeps its CSV columns in their places', async () => {
    const released = 'principal,resource,kind,catalogId,region,answer,permissions,grantable,columns,rows,through,'
      + 'because,notes';
    const [header] = (await printed('access', lake, '--format', 'csv')).split(/\r?\n/);
    expect(header.split(',').slice(0, 13)).toEqual(released.split(','));
  });
});

describe('explain', () => {
  const ask = (input: string, principal: string, name: string, ...more: string[]) =>
    printedJson('explain', input, '--principal', principal, '--name', name, ...more);

  test('keeps its JSON keys for templates', async () => {
    expectKeys('explain',
      await ask(lake, 'analyst', 'sales_link.orders'),
      await ask(lake, 'analyst', 'sales_link.orders', '--call', 'SearchTables'),
      await ask(lake, 'guest', 'sales.orders'),
      await ask(lake, 'intern', 'legacy.orders_link'));
  });

  test('keeps its JSON keys for a snapshot', async () => {
    expectKeys('explain-snapshot',
      await ask(SNAPSHOT, 'analyst', 'sales.orders'),
      await ask(SNAPSHOT, 'analyst', 'sales.orders', '--call', 'SearchTables'),
      await ask(SNAPSHOT, 'analyst', 'links.orders'));
  });
});

describe('diff', () => {
  const read = (name: string, ...permissions: string[]) => grant(cfn.table('hr', name), ['SELECT', ...permissions]);
  const onLink = grant(cfn.database('removed'), ['DESCRIBE']);
  const onFilter = grant(cfn.dataFilter('sales', 'orders', 'eu'), ['SELECT']);

  test('keeps its JSON keys for templates', async () => {
    const empty = assembly({ Lake: {} });
    expectKeys('diff', await printedJson('diff', empty, lake), await printedJson('diff', lake, empty));
  });

  test('keeps its JSON keys for snapshots', async () => {
    const snapshot = readSnapshot();
    const catalogs = snapshot.catalogs.map((catalog: object) => ({ ...catalog, permissions: [] }));
    const bare = fileWith('bare.json', { ...snapshot, catalogs });
    expectKeys('diff-snapshot', await printedJson('diff', bare, SNAPSHOT), await printedJson('diff', SNAPSHOT, bare));
  });

  test('keeps the id of each hazard, and what it is reported at', async () => {
    const before = assembly({
      Left: { InLeftStack: read('left') },
      Lake: {
        Edited: read('edited'),
        OldId: read('renamed'),
        Moved: read('moved'),
        Retained: { ...read('retained'), DeletionPolicy: 'Retain' },
        Retargeted: cfn.databaseLink('retargeted'),
        OldLinkId: cfn.databaseLink('recreated'),
        RenamedLink: cfn.databaseLink('old_name'),
        RemovedLink: cfn.databaseLink('removed'),
        OnLink: onLink,
        Filter: cfn.filter(),
        OnFilter: onFilter,
      },
    });
    const after = assembly({
      Other: { Moved: read('moved') },
      Lake: {
        Edited: read('edited', 'INSERT'),
        NewId: read('renamed'),
        Retargeted: cfn.databaseLink('retargeted', { DatabaseName: 'other' }),
        NewLinkId: cfn.databaseLink('recreated'),
        RenamedLink: cfn.databaseLink('new_name'),
        OnLink: onLink,
        Filter: cfn.filter({ RowFilter: { FilterExpression: 'id > 1' } }),
        OnFilter: onFilter,
      },
    });
    const { findings } = await printedJson('diff', before, after);
    expectNoLineLost('ids/diff.txt', findings.map(({ rule, logicalId }: any) => `${rule} at ${logicalId}`));
    expectKeys('diff-findings', { findings });
  });
});

describe('verify', () => {
  // Of three places, one is read in full, one only in part, and one has no credentials.
  function verifyArguments() {
    aws.places = {
      [`${OWN}/us-east-1`]: {
        databases: [{ Name: 'sales' }, { Name: 'unmanaged' }],
        permissions: [listed(cfn.database('unmanaged'), ['ALTER'], roleArn('leaver'))],
        stacks: { Lake: { role: roleArn('admin'), resources: { Link: 'sales_link', Read: 'read', Pending: 'p' } } },
      },
      [`${OWN}/eu-west-1`]: { settings: { DataLakeAdmins: [] } },
    };
    const elsewhere = fileWith('eu.json', { Resources: WIRED });
    return ['verify', lake, '--env', `${OWN}/eu-west-1=${elsewhere}`, '--quiet'];
  }

  test('keeps its JSON keys', async () => {
    expectKeys('verify', await printedJson(...verifyArguments()));
  });

  test('keeps its SARIF keys and its rule ids', async () => {
    const log = await sarif(...verifyArguments());
    expectKeys('verify-sarif', log);
    expectNoLineLost('ids/verify.txt', ruleIdsIn(log));
  });
});

describe('snapshot version 1', () => {
  // The third account has what the release stored without modelling it, so its answers may improve.
  const isModelled = ({ resource }: any) => [OWN, PRODUCER].includes(resource.catalogId);
  const resourceText = ({ kind, name, catalogId, region }: any) => `${kind} ${name} in ${catalogId}/${region}`;

  async function accessLines(file: string): Promise<string[]> {
    const { access } = await printedJson('access', file);
    return access.filter(isModelled).filter(({ answer }: any) => answer === 'yes').map((record: any) => {
      const { principal, resource, permissions, grantable, columns, rows, through } = record;
      const held = { permissions, grantable, columns, rows, through: through.map(resourceText) };
      return `${principal.identifier} on ${resourceText(resource)} ${JSON.stringify(held)}`;
    });
  }

  test('a stored one still gives the same access', async () => {
    // The release hid a grant that the snapshot lists: that of the role which created sales.orders.
    const isCreators = (line: string) => line.startsWith(`arn:aws:iam::${PRODUCER}:role/etl on table sales.orders `);
    const lines = await accessLines(SNAPSHOT);

    expectSameLines('snapshot-v1-access.txt', lines.filter((line) => !isCreators(line)));
    expect(lines.filter(isCreators)).toHaveLength(1);
  });

  test('"verify --save" writes each of its keys, and what it writes gives the same access', async () => {
    const stored = readSnapshot();
    const [producer, consumer, unmodelled] = stored.catalogs;
    aws.places = {
      [`${PRODUCER}/eu-west-1`]: placeOf(producer),
      [`${OWN}/eu-west-1`]: placeOf(consumer),
      [`${OWN}/us-east-1`]: { ...placeOf(unmodelled), settings: { DataLakeAdmins: [admin()] } },
    };
    const [both, third] = [newPath('both.json'), newPath('third.json')];
    const profiles = ['--profile', 'consumer', '--profile', 'producer'];
    await printed('verify', ...profiles, '--region', 'eu-west-1', '--save', both, '--quiet');
    await printed('verify', '--save', third, '--quiet');

    const saved = [both, third].map((file) => JSON.parse(readFileSync(file, 'utf8')));
    expect(saved.map(({ version }) => version)).toEqual([2, 2]);
    expect(saved.flatMap((each) => keyLines(each))).toEqual(expect.arrayContaining([...new Set(keyLines(stored))]));
    expect((await accessLines(both)).sort()).toEqual((await accessLines(SNAPSHOT)).sort());
  });
});

describe('adopt', () => {
  test("keeps its files' names, and the logical IDs and identifiers that it maps for import", async () => {
    const snapshot = readSnapshot();
    const modelled = fileWith('lake.json', { ...snapshot, catalogs: snapshot.catalogs.slice(0, 2) });
    const folder = newPath('adopted');
    await printed('adopt', modelled, '--output', folder);

    const lines = readdirSync(folder).flatMap((file) => {
      const mapping = file.endsWith('.import.json') ? JSON.parse(readFileSync(path.join(folder, file), 'utf8')) : {};
      const imports = Object.entries(mapping).map(([id, identifier]) => `${file} ${id} ${JSON.stringify(identifier)}`);
      return [file, ...imports];
    });
    expectNoLineLost('import-mapping.txt', lines);
  });
});

describe('flags', () => {
  const template = fileWith('lake.json', { Parameters: { Stage: { Type: 'String' } }, Resources: WIRED });
  const producer = fileWith('producer.json', { Resources: PRODUCER_SHARE });
  const input = [template, ...HERE, '--env', `${PRODUCER}/us-east-1=${producer}`, '--parameter', 'Stage=prod'];
  const filter = ['--principal', 'analyst', '--resource', 'sales_link.orders'];
  const question = ['--name', 'sales_link.orders', '--call', 'GetTable', '--query-region', 'us-east-1'];
  const refusal = 'Insufficient Lake Formation permission(s): Required Describe on sales_link';
  const signIn = ['--profile', 'consumer', '--stack-name', 'Lake', '--deploy-role', roleArn('admin')];
  const formats = (...names: string[]) => names.map((name) => ['--format', name]);

  /** Each command with its flags, and then the choices that are tried one at a time. */
  const RELEASED: Array<[string, () => string[], string[][]]> = [
    ['check', () => [...input, '--strict'], formats('text', 'json', 'sarif')],
    [
      'access',
      () => [...input, ...filter, '--permission', 'SELECT', '--column', 'id', '--implicit'],
      formats('table', 'text', 'json', 'csv', 'markdown'),
    ],
    [
      'explain',
      () => [...input, '--principal', 'analyst', '--strict'],
      [[...question, '--format', 'text'], ['--error', refusal, '--format', 'json']],
    ],
    ['diff', () => [template, ...input, '--fail-on', 'gain,loss', '--strict'], formats('text', 'json', 'markdown')],
    ['graph', () => [...input, ...filter], [[]]],
    [
      'verify',
      () => [template, ...HERE, '--parameter', 'Stage=prod', ...signIn, '--strict', '--quiet'],
      [...formats('text', 'json', 'sarif'), ['--save', newPath('saved.json')]],
    ],
    ['adopt', () => [...input, '--output', newPath('out')], [['--language', 'typescript'], ['--language', 'python']]],
  ];

  test.each(RELEASED)('%s takes each one that it was released with', async (command, flags, choices) => {
    for (const choice of [...choices, ['--help'], ['-h'], ['--version']]) {
      expect(await printed(command, ...flags(), ...choice)).not.toBe('');
    }
  });

  test('the exit code is 0 when all is well, 1 for findings and 2 for unusable input', async () => {
    const runs = [['check', ...input], ['check', lake], ['check', ...input, '--no-such-flag']];
    const results = await Promise.all(runs.map((args) => lakelinks(args)));
    expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 1, 2]);
  });
});
