import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import fc from 'fast-check';
import { checkJson, fileWith, HERE, lakelinks } from '../../support/command-line';

const YAML = readFileSync(path.join(__dirname, 'reshare.yaml'), 'utf8');
const JSON_TEXT = `{ "Resources": {
  "Onward": { "Type": "AWS::LakeFormation::PrincipalPermissions", "Properties": {
    "Principal": { "DataLakePrincipalIdentifier": 000000000777 }, "Permissions": ["SELECT"], "PermissionsWithGrantOption": ["SELECT"],
    "Resource": { "Table": { "CatalogId": 012345678901, "DatabaseName": "sales_444455556666", "Name": "données_2024" } } } } } }
`;
const MESSAGE = "Onward grants SELECT on table 'sales_444455556666.données_2024' to account 000000000777, "
  + 'but the resource belongs to account 012345678901, and can be passed on only to named principals of 444455556666.';

const utf16 = (text: string) => Buffer.from(text, 'utf16le');

describe.each([['yaml', YAML, 26], ['json', JSON_TEXT, 2]])('%s', (extension, text, line) => {
  test.each<[string, string, string | Buffer]>([
    ['as it is', extension, text],
    ['with a byte-order mark', extension, `\ufeff${text}`],
    ['with CRLF', extension, text.replace(/\n/g, '\r\n')],
    ['with CR', extension, text.replace(/\n/g, '\r')],
    ['in UTF-16', extension, utf16(`\ufeff${text}`)],
    ['in big-endian UTF-16', extension, utf16(`\ufeff${text}`).swap16()],
    ['named .template', 'template', text],
    ['named as the other format', extension === 'json' ? 'yml' : 'json', text],
  ])('%s gives the same finding at the same line', async (_, ending, content) => {
    expect((await checkJson(fileWith(`t.${ending}`, content), ...HERE)).findings).toMatchObject([{ rule: 'reshare', line, message: MESSAGE }]);
  });
});

const bomb = ['a0: &a0 [x, x, x, x, x, x, x, x, x]', ...[1, 2, 3, 4, 5, 6, 7, 8].map((n) => `a${n}: &a${n} [${Array(9).fill(`*a${n - 1}`)}]`)];
const TAG = '  A:\n    Type: AWS::LakeFormation::Tag\n';

test.each<[string, string | Buffer, RegExp]>([
  ['t.json', '{\n "Resources": {\n  "A": {}\n  "B": {}\n }\n}', /t\.json:4: it is not valid JSON at column 3: a comma/],
  ['t.json', '{\n "Resources": {},\n}', /t\.json:3: .*a comma is left over/],
  ['t.json', '// note\n{}', /t\.json:1: .*no comments in JSON/],
  ['t.json', '{ "Resources": {', /t\.json:1: .*a closing \} is missing/],
  ['t.yaml', 'Resources:\n  A:\n\tType: x', /t\.yaml:3: it is not valid YAML: tabs/],
  ['t.yaml', `\n\`\`\`yaml\nResources:\n${TAG}\`\`\``, /t\.yaml:2: it starts with a Markdown code fence/],
  ['t.json', '```json\n{}\n```', /t\.json:1: it starts with a Markdown code fence/],
  ['t.yaml', 'Resources:\n  A:\n    Type:\u00a0x\n    Properties: {}', /t\.yaml:3: it has a no-break space/],
  ['t.yaml', `Resources:\n${TAG}\u00a0\u00a0B:\n    Type: x`, /t\.yaml:4: it has a no-break space/],
  ['t.json', '{\n "Resources":\u00a0{} }', /t\.json:2: .*column 14: this is a no-break space/],
  ['t.yaml', 'Resources:\n  A: *nowhere', /t\.yaml:2: the alias '\*nowhere' has no finished anchor/],
  ['t.yaml', 'Resources: &loop\n  A: *loop', /t\.yaml:2: the alias/],
  ['t.yaml', 'Resources:\n  A: {{ name }}', /t\.yaml:2: .*\{\{placeholder\}\}/],
  ['t.yaml', `Resources:\n${TAG}---\nResources:\n${TAG}`, /t\.yaml:5: it holds a second YAML document/],
  ['t.yaml', `Resources:\n${TAG}${TAG}`, /t\.yaml:4: 'Resources\.A' is written twice/],
  ['t.json', '{ "Resources": { "A": { "Type": "x" },\n "A": { "Type": "x" } } }', /t\.json:2: 'Resources\.A' is written twice/],
  ['t.yaml', `Resources:\n${TAG}  Properties:\n    TagKey: a`, /t\.yaml:4: the resource 'Properties' has no Type.*indentation/],
  ['t.yaml', YAML.replace('Condition: Never', 'Condition: never'), /t\.yaml:25: the resource 'Twin' names the condition 'never'/],
  ['t.json', '{ "name": "a package" }', /t\.json:1: it is not a CloudFormation template/],
  ['t.yaml', ' \n', /t\.yaml: it is empty/],
  ['t.yaml', Buffer.from([0x50, 0x4b, 3, 4, 0, 0]), /t\.yaml: it is not text/],
  ['t.yaml', Buffer.alloc(5 * 1024 * 1024 + 1, 'a'), /larger than the limit of 5 MiB/],
  ['t.json', '['.repeat(1_000_000), /t\.json:1: it is nested deeper than the limit of 100/],
  ['t.yaml', `a:\n  b: ${'['.repeat(1_000_000)}`, /t\.yaml:2: it is nested deeper/],
  ['t.yaml', `${'- '.repeat(500_000)}x`, /t\.yaml:1: it is nested deeper/],
  ['t.yaml', Array.from({ length: 2000 }, (_, depth) => `${' '.repeat(depth)}a:`).join('\n'), /nested deeper/],
  ['t.yaml', bomb.join('\n'), /t\.yaml:7: with its aliases expanded, it holds more than the limit/],
  ['t.yaml', `Resources:\n  Fn::ForEach::A: [A, &n [${[...Array(200).keys()]}], { Fn::ForEach::B: [B, *n, { "R\${A}x\${B}": { Type: x } }] }]`, /Fn::ForEach expands it past/],
])('broken file %# gets its name, line and cause', async (name, content, message) => {
  const { exitCode, stdout, stderr } = await lakelinks(['check', fileWith(name, content)]);

  expect([exitCode, stdout, stderr]).toEqual([2, '', expect.stringMatching(message)]);
});

test('a repeated key that no rule reads, a no-break space in text and document markers are no reason to refuse', async () => {
  const text = `---\n${YAML.replace('Description:', 'Description: |\n  Note:\u00a0first\nDescription:')}...\n---\n`;

  expect((await checkJson(fileWith('t.yaml', text), ...HERE)).findings).toHaveLength(1);
});

test('no damage to a file crashes the command', async () => {
  const edit = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom('', ...':-[]{}&*!|>"\'#\n\t,?%@', '<<: ', '!Ref ', '!If ', '~', '__proto__'));
  await fc.assert(fc.asyncProperty(fc.constantFrom(YAML, JSON_TEXT), fc.array(edit, { minLength: 1, maxLength: 3 }), async (text, edits) => {
    const stdin = edits.reduce((so, [at, cut, put]) => so.slice(0, at % so.length) + put + so.slice(at % so.length + cut), text);
    const { exitCode, stdout, stderr } = await lakelinks(['check', '-'], { stdin });

    expect(exitCode === 2 ? stderr : stdout).toMatch(exitCode === 2 ? /^lakelinks: <stdin>(:\d+)?: .*\n$/ : /Checked \d+ links? and/);
  }), { seed: 10, numRuns: 600 });
});
