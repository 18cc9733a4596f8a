import { allTables, database, databaseLink, grant, OWN, PRODUCER, roleArn, table, tagged, WIRED } from '../../support/cloudformation';
import { fileWith, HERE, lakelinks } from '../../support/command-line';
import { allow, deny, role } from '../../support/iam';
import { numbered, range, wildcardLake } from '../../support/wide-lakes';

const graph = async (Resources: object, ...args: string[]) => (await lakelinks(['graph', fileWith('lake.json', { Resources }), ...HERE, ...args])).stdout;
const edgesOf = async (Resources: object, ...args: string[]) => [...(await graph(Resources, ...args)).matchAll(/^ {2}n\d+ (.*) n\d+$/gm)].map(([, arrow]) => arrow);

test('groups a sound path by account and Region', async () => {
  expect(await graph(WIRED)).toBe(`flowchart LR
  subgraph g0["Account 444455556666"]
    subgraph g1["us-east-1"]
      n0["link sales#95;link"]
    end
    n2(["role analyst"])
  end
  subgraph g2["Account 111122223333"]
    subgraph g3["us-east-1"]
      n1[("sales")]
    end
  end
  n0 --> n1
  n2 --> n0
`);
});

test.each<[object, string[]]>([
  [{ Read: undefined }, ['-->', '--x|"broken, no grant on the target"|']],
  [{ See: undefined }, ['--x|"broken, nobody sees the link"|', '--x|"broken, sees no link"|']],
  [{ Read: grant(tagged('TABLE', PRODUCER), ['SELECT']) }, ['-->', '-.->|"cannot tell of the target"|']],
  [{ Read: grant(allTables('sales', PRODUCER), ['SELECT'], `${OWN}:IAMPrincipals`) }, ['-->', '-->', '-.->|"may see the link"|']],
  [{ Read: grant(database('sales', PRODUCER), ['DESCRIBE']) }, ['-->', '--x|"broken, only DESCRIBE on the target"|']],
  [{ Role: role('analyst', [allow('*'), deny('lakeformation:GetDataAccess')]) }, ['-->', '--x|"broken, IAM does not allow it"|']],
  [{ Link: undefined, See: undefined }, ['-.->|"no link"|']],
  [{ Next: databaseLink('next', { CatalogId: OWN, DatabaseName: 'sales_link' }) }, ['-->', '-->', '--x|"broken, leads to a link"|']],
  [{ Keeper: grant(database('sales_link'), ['DROP'], roleArn('keeper')), Own: grant(table('hr', 'people'), ['SELECT']) }, ['-->', '-->', '-->']],
])('marks what is broken: %#', async (change, expected) => expect(await edgesOf({ ...WIRED, ...change })).toEqual(expected));

test('marks a target that is not shared, in red', async () => {
  const shares = fileWith('p.json', { Resources: { S: grant(allTables('sales', PRODUCER), ['SELECT'], '777788889999', ['SELECT']) } });

  expect(await graph(WIRED, '--env', `${PRODUCER}=${shares}`, '--principal', 'analyst')).toMatch(/n2 --x\|"broken, target not shared"\| n0\n {2}linkStyle 1 stroke/);
});

test('a name stays text', async () => {
  expect(await graph({ Link: databaseLink('a"] <img> `b` fa:fa-x %%{init}%%') })).toContain('["link a#34;#93; #60;img#62; #96;b#96; fa#58;fa-x #37;#37;#123;init#125;#37;#37;"]');
});

test('draws someone who holds only a database, and says so when there is nothing to draw', async () => {
  expect(await edgesOf({ See: grant(database('sales'), ['DESCRIBE']) })).toEqual(['-->|"database only"|']);
  expect((await lakelinks(['graph', fileWith('lake.json', { Resources: {} }), ...HERE])).stderr).toMatch(/the graph is empty/);
});

describe('with many roles', () => {
  const run = (Resources: object) => lakelinks(['graph', fileWith('lake.json', { Resources }), ...HERE]);
  const reading = (name: string, reader: string) => grant(allTables(name), ['SELECT'], roleArn(reader));

  test('draws those with the same paths as one', async () => {
    const { stdout } = await run({ ...wildcardLake(200, 3), Odd: reading('hr', 'reader-0') });

    expect(stdout).toContain('(["199 principals<br/>role reader-1<br/>role reader-2<br/>');
    expect(stdout).toContain('(["role reader-0"])');
    expect(stdout.match(/-->|\.->/g)).toHaveLength(3);
  });

  test("stays within Mermaid's limits where no two have the same", async () => {
    const grants = range(200).flatMap((n) => range(8)
      .filter((bit) => (n + 1).toString(2).padStart(8, '0')[bit] === '1')
      .map((bit) => [`G${n}x${bit}`, reading(`d${bit}`, `r${n}`)]));
    const { stdout, stderr } = await run(Object.fromEntries(grants));

    expect(grants.length).toBeGreaterThan(500);
    expect([stdout.match(/-->/g)?.length, stderr]).toEqual([8, '']);
  });

  test('says how to narrow what cannot fit', async () => {
    const { stderr, exitCode } = await run(numbered('G', 501, (index) => reading(`d${index}`, 'one')));

    expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/has 501 edges .* Narrow it with --resource or --principal/)]);
  });
});
