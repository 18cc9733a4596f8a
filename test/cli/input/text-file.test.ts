import { decode } from '../../../src/cli/input/text-file';
import { fileWith, folderWith, lakelinks } from '../../support/command-line';

const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

describe.each<[string, (text: string) => Buffer]>([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16', (text) => utf16(`\ufeff${text}`)],
  ['big-endian UTF-16', (text) => utf16(`\ufeff${text}`).swap16()],
])('%s', (_, encode) => {
  test('is read as it was written, with LF for each line end', () => {
    expect(decode(encode('données\r\n顧客\r😀\n'))).toBe('données\n顧客\n😀\n');
  });

  test("a file's start is read though it ends inside a character", () => {
    const bytes = encode(`{"format": "lakelinks-snapshot", "a":"x${'é'.repeat(300)}"}`);

    expect(decode(bytes.subarray(0, 255))).toMatch(/^\{"format": "lakelinks-snapshot"/);
  });
});

test('a stray byte leaves the accents around it alone', () => {
  const bytes = Buffer.concat([Buffer.from('# caf'), Buffer.from([0xe9]), Buffer.from('\nName: données')]);

  expect(decode(bytes)).toBe('# caf\ufffd\nName: données');
});

describe('UTF-16 with no mark gets a message that names the cause', () => {
  const TEMPLATE = 'Resources:\n  A:\n    Type: AWS::S3::Bucket\n';
  const large = `{"format": "lakelinks-snapshot"${' '.repeat(3_000_000)}}`;
  const withTemplate = (...args: string[]): string[] => [fileWith('t.yaml', TEMPLATE), ...args];

  test.each<[string, () => string[]]>([
    ['a template', () => [fileWith('bad', utf16(TEMPLATE))]],
    ['a big-endian template', () => [fileWith('bad', utf16(TEMPLATE).swap16())]],
    ['a template in a folder', () => [folderWith({ 'a.yaml': TEMPLATE, 'bad.yaml': utf16(TEMPLATE) })]],
    ['a snapshot that is larger than any template', () => [fileWith('bad', utf16(large))]],
    ['parameters', () => withTemplate('--parameter', `file://${fileWith('bad', utf16('[]'))}`)],
    ['a baseline', () => withTemplate('--baseline', fileWith('bad', utf16('{"format": "lakelinks-baseline"}')))],
  ])('%s', async (_, args) => {
    expect(await lakelinks(['check', ...args()])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/bad(\.yaml)?: .*UTF-16 with no byte-order mark\. Save it as UTF-8/),
    });
  });
});
