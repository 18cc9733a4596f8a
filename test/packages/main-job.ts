// What every package must do, whatever its language.
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { MANIFEST, ROOT, UserFolder } from './user-folder';
import { app } from '../../examples/cross-region';
import { GRANT, synthesize } from '../support/templates';

// Without this, the wheel's script takes seconds to start.
const CACHED = { JSII_RUNTIME_PACKAGE_CACHE: 'enabled' };

/** The links, grants, settings and IAM in an assembly of the cross-Region example, by stack and logical ID. */
function accessIn(assembly: string) {
  return Object.fromEntries(['Eu', 'Us'].flatMap((stack) => {
    const { Resources } = JSON.parse(readFileSync(path.join(assembly, `${stack}.template.json`), 'utf8'));
    return Object.entries<any>(Resources)
      .filter(([, { Type }]) => Type !== 'AWS::CDK::Metadata')
      .map(([id, { Metadata: { 'aws:cdk:path': _onlyFromTheCli = '', ...Metadata } = {}, ...resource }]) => [`${stack}/${id}`, { ...resource, Metadata }]);
  }));
}

/** The folder's cdk.out must hold what examples/cross-region.ts gives from the library's source. */
export function expectSameAsTypeScript(folder: UserFolder) {
  const access = accessIn(folder.path('cdk.out'));

  expect(access).toEqual(accessIn(synthesize(app).directory));
  expect(Object.values<any>(access).filter(({ Type }) => Type === GRANT)).toHaveLength(9);
}

/** The app must be one whose analyst may see the link Eu/Sales, and has nothing on its target. */
export async function expectRefused(folder: UserFolder, command: string[]) {
  const { exitCode, stderr } = await folder.attempt(command, { env: { CDK_OUTDIR: folder.path('miswired.out') } });

  expect(exitCode).not.toBe(0);
  expect(stderr).toContain('link-without-target-grant');
  expect(stderr).toContain("The link 'sales' (Eu/Sales) is visible to role analyst, who holds nothing on its target");
  expect(stderr).toContain('Suggested fix: ');
}

/** Tests an installed `lakelinks`, once the folder's cdk.out is there. */
export function testCommandLine(folder: UserFolder, command: string) {
  const lakelinks = (args: string[], stdin?: string) => folder.attempt([folder.path(command), ...args], { env: CACHED, stdin });
  const rulesIn = (json: string) => JSON.parse(json).findings.map(({ rule }: any) => rule);

  test('lakelinks passes the assembly, and knows its version', async () => {
    const output = await folder.run([folder.path(command), 'check', 'cdk.out', '--format', 'json']);

    expect(rulesIn(output)).toEqual([]);
    expect((await lakelinks(['--version'])).stdout.trim()).toBe(MANIFEST.version);
  });

  test('lakelinks exits with 1 on an error in piped YAML', async () => {
    const stdin = readFileSync(path.join(ROOT, 'test/cli/input/reshare.yaml'), 'utf8');
    const { exitCode, stdout } = await lakelinks(['check', '-', '--account', '444455556666', '--format', 'json'], stdin);

    expect([exitCode, rulesIn(stdout)]).toEqual([1, ['reshare']]);
  });
}

/** Tests that an installed `lakelinks verify` asks for the AWS SDK, and uses it once the user has done as it says. */
export function testVerify(folder: UserFolder, command: string) {
  test("lakelinks verify takes the AWS SDK from the user's folder", async () => {
    const verify = () => folder.withRefusingAws((env) => folder.attempt([folder.path(command), 'verify', 'cdk.out'], { env: { ...CACHED, ...env } }));

    const without = await verify();
    expect(without).toMatchObject({ requests: 0, result: { exitCode: 2, stderr: expect.stringContaining('npm install') } });

    await folder.run([.../npm install .*/.exec(without.result.stderr)![0].split(' '), '--prefix=.', '--prefer-offline']);
    expect(await verify()).toMatchObject({ requests: 1, result: { exitCode: 2, stderr: expect.stringContaining('sts:GetCallerIdentity') } });
  });
}
