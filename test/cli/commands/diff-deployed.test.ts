import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { App, NestedStack, Stack, Stage } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { PROD } from '../../../examples/company-lake/accounts';
import { companyLake } from '../../../examples/company-lake/pipeline';
import { LakeDatabase, SharedDatabaseLink } from '../../../src';
import { database, grant, OWN, PRODUCER, resource, roleArn } from '../../support/cloudformation';
import { fileWith, folderWith, HERE, lakelinks } from '../../support/command-line';
import { FakeStack, Refusal, useFakeAws } from '../../support/fake-aws';

const aws = useFakeAws();

interface Deployed extends Partial<FakeStack> {
  readonly body: string | object;
  readonly status?: string;
}

/** Adds to the fake what `verify` never asks for: each stack's status and template. */
function deploy(stacks: Record<string, Deployed>) {
  const entries = Object.entries(stacks).map(([name, stack]) => [name, { resources: {}, ...stack }]);
  aws.places[`${OWN}/us-east-1`] = { stacks: Object.fromEntries(entries) };
  aws.interfere = ({ action, input }) => {
    if (!stacks[input.StackName]) return undefined;
    const { body, status = 'UPDATE_COMPLETE', parameters = {} } = stacks[input.StackName];
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const Parameters = Object.entries(parameters)
      .map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue }));
    const TemplateBody = text.replace(/&/g, '&amp;').replace(/</g, '&lt;');
    if (action === 'cloudformation:GetTemplate') return { TemplateBody };
    return action === 'cloudformation:DescribeStacks' ? { Stacks: [{ StackStatus: status, Parameters }] } : undefined;
  };
}

const run = (...args: string[]) => lakelinks(['diff', '--deployed', ...args], { env: process.env });
const runOn = (body: object, ...args: string[]) =>
  run(fileWith('lake.json', body), '--stack-name', 'lake', ...HERE, ...args);
const failure = (text: string) => ({ exitCode: 2, stdout: '', stderr: expect.stringContaining(text) });
const UNCHANGED = { exitCode: 0, stdout: expect.stringContaining('No change in access') };

function changesIn({ stdout }: { stdout: string }) {
  const { gained, lost, findings } = JSON.parse(stdout);
  const who = (rights: any[]) => [...new Set(rights.map(({ principal }) => principal.label))];
  return { gained: who(gained), lost: who(lost), rules: findings.map(({ rule }: any) => rule) };
}

const sees = (principal: unknown) => grant(database('sales'), ['DESCRIBE'], principal);
const LAKE = { Resources: { See: sees(roleArn('analyst')) } };

describe('a plain template', () => {
  test('is compared with a deployed body in YAML', async () => {
    deploy({
      lake: {
        body: ['Resources:', '  See:', '    Type: AWS::LakeFormation::PrincipalPermissions', '    Properties:',
          '      Principal: { DataLakePrincipalIdentifier: !Sub "arn:aws:iam::${AWS::AccountId}:role/leaver" }',
          '      Resource: { Database: { CatalogId: !Ref AWS::AccountId, Name: sales } }',
          '      Permissions: [DESCRIBE]', '      PermissionsWithGrantOption: []'].join('\r\n'),
      },
    });

    expect(changesIn(await runOn(LAKE, '--format', 'json')))
      .toMatchObject({ gained: ['role analyst'], lost: ['role leaver'] });
    expect((await runOn(LAKE, '--format', 'sarif')).stdout).toContain(`/${OWN}/us-east-1/lake`);
  });

  test('fails where the deploy over what is there is not safe', async () => {
    deploy({ lake: { body: { Resources: { Earlier: LAKE.Resources.See } } } });

    expect(await runOn(LAKE)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('grant-renamed') });
  });

  test('is new if CloudFormation says that its stack does not exist', async () => {
    const result = await runOn(LAKE, '--format', 'json');

    expect(result.stderr).toContain('/lake does not exist, so it is new');
    expect(changesIn(result).gained).toEqual(['role analyst']);
  });
});

describe('a parameter', () => {
  const body = { Parameters: { Reader: { Type: 'String' } }, Resources: { See: sees({ Ref: 'Reader' }) } };

  test.each([roleArn('analyst'), '****'])('keeps its deployed value, %s', async (Reader) => {
    deploy({ lake: { body, parameters: { Reader } } });

    expect(await runOn(body, '--quiet')).toEqual({ ...UNCHANGED, stderr: '' });
  });

  test('that is given changes only the new side, and deploys a stack whose template is the same', async () => {
    deploy({ lake: { body, parameters: { Reader: roleArn('analyst') } } });

    expect(changesIn(await runOn(body, '--format', 'json', '--parameter', `Reader=${roleArn('intern')}`)))
      .toEqual({ gained: ['role intern'], lost: ['role analyst'], rules: [] });
    expect(await runOn(body, '--parameter', `Reader=${roleArn('analyst')}`)).toMatchObject(UNCHANGED);
  });

  test('with NoEcho is not taken to have had the value that is given', async () => {
    deploy({ lake: { body, parameters: { Reader: '****' } } });

    expect((await runOn(body, '--fail-on', 'gain', '--parameter', `Reader=${roleArn('intern')}`)).exitCode).toBe(1);
  });
});

describe('a stack that cannot be read is never new', () => {
  test.each([
    ['UPDATE_IN_PROGRESS', 'Try again when'], ['UPDATE_COMPLETE_CLEANUP_IN_PROGRESS', 'Try again when'],
    ['REVIEW_IN_PROGRESS', 'Delete the stack'], ['ROLLBACK_COMPLETE', 'Delete the stack'],
    ['UPDATE_FAILED', 'Roll it back'], ['UPDATE_ROLLBACK_FAILED', 'Roll it back'], ['', 'StackStatus'],
  ])('in the state "%s"', async (status, fix) => {
    deploy({ lake: { body: LAKE, status } });

    expect(await runOn(LAKE)).toEqual(failure(fix));
  });

  test.each([
    ['DescribeStacks', 'AccessDenied', 'Stack with id lake does not exist'],
    ['DescribeStacks', 'ValidationError', 'Role does not exist'],
    ['DescribeStacks', 'Throttling', 'Rate exceeded'],
    ['ListStackResources', 'AccessDenied', 'No'],
    ['GetTemplate', 'ValidationError', 'Stack with id lake does not exist'],
  ])('when %s answers %s: %s', async (operation, code, message) => {
    deploy({ lake: { body: LAKE } });
    const answer = aws.interfere;
    aws.interfere = (call) => call.action.endsWith(operation) ? new Refusal(code, message) : answer(call);

    expect(await runOn(LAKE))
      .toEqual(failure(`cloudformation:${operation} failed in account ${OWN}, us-east-1: ${code}`));
  });

  test.each([
    ['', 'TemplateBody'], ['{"Resources":', '/lake:1'], ['a: b', 'no Resources'],
  ])('with the body "%s"', async (body, cause) => {
    deploy({ lake: { body } });

    expect(await runOn(LAKE)).toEqual(failure(cause));
  });

  test.each([
    ['does not say where it deploys', ['--stack-name', 'lake']],
    ['Pass --stack-name', HERE],
    [`not for ${PRODUCER}`, ['--stack-name', 'lake', '--account', PRODUCER, '--region', 'us-east-1']],
    ['takes one input', ['other.json']],
  ])('%s', async (cause, args) => {
    expect(await run(fileWith('lake.json', LAKE), ...args)).toEqual(failure(cause));
    expect(aws.calls.filter(({ action }) => action.startsWith('cloudformation'))).toEqual([]);
  });
});

test('a profile without --deployed is refused', async () => {
  expect(await lakelinks(['diff', 'a', 'b', '--profile', 'consumer'])).toEqual(failure('only for --deployed'));
});

describe('a nested stack', () => {
  const Inner = resource('CloudFormation::Stack', { TemplateURL: 'https://example.com/inner.json' });
  const Topic = resource('SNS::Topic', {});

  test('that is removed loses its grants', async () => {
    deploy({ lake: { body: { Resources: { Inner, Topic } }, resources: { Inner: 'inner' } }, inner: { body: LAKE } });

    expect(changesIn(await runOn({ Resources: { Topic } }, '--format', 'json')).lost).toEqual(['role analyst']);
  });

  test('that is missing is an error, unless it has a condition', async () => {
    deploy({ lake: { body: { Resources: { Inner, Topic } }, resources: { Inner: 'inner' } } });
    expect(await runOn({ Resources: { Topic } })).toEqual(failure('lake/Inner'));

    const Conditions = { Never: { 'Fn::Equals': ['a', 'b'] } };
    deploy({ lake: { body: { Conditions, Resources: { Inner: { ...Inner, Condition: 'Never' }, Topic } } } });
    expect(await runOn({ Resources: { Topic } })).toMatchObject(UNCHANGED);
  });

  test('whose new template is not in the input is named, and nothing in it seems lost', async () => {
    deploy({ lake: { body: { Resources: { Inner } }, resources: { Inner: 'inner' } }, inner: { body: LAKE } });

    expect(await runOn({ Resources: { Inner } }, '--quiet'))
      .toEqual({ ...UNCHANGED, stderr: expect.stringContaining('lake/Inner is not compared') });
  });
});

test("one Stage's folder is compared alone, with its nested stack and the new side's labels", async () => {
  const synthesize = (isReading: boolean) => {
    const app = new App({ outdir: folderWith({}) });
    new Stack(new Stage(app, 'Dev'), 'Lake', { env: { account: PRODUCER, region: 'us-east-1' } });
    const stack = new Stack(new Stage(app, 'Prod'), 'Lake', { env: { account: OWN, region: 'us-east-1' } });
    const nested = new NestedStack(stack, 'Inner');
    const link =
      new SharedDatabaseLink(nested, 'Sales', { target: LakeDatabase.named('sales', { catalogId: PRODUCER }) });
    const role = (id: string) => new iam.Role(nested, id, { assumedBy: new iam.AccountRootPrincipal() });
    const leaver = role('Leaver');
    link.grants.read(role('Analyst'));
    if (isReading) link.grants.read(leaver);
    const folder = path.join(app.synth().directory, 'assembly-Prod');
    const [outer, inner] = [stack, nested].map(({ templateFile }) =>
      readFileSync(path.join(folder, templateFile), 'utf8'));
    return { folder, outer, inner, id: stack.getLogicalId(nested.nestedStackResource!) };
  };
  const { folder, outer, inner, id } = synthesize(true);
  deploy({ 'Prod-Lake': { body: outer, resources: { [id]: 'inner' } }, 'inner': { body: inner } });

  expect(await run(folder, '--strict')).toMatchObject(UNCHANGED);
  expect(changesIn(await run(synthesize(false).folder, '--format', 'json')))
    .toMatchObject({ gained: [], lost: [expect.stringContaining('Prod/Lake/Inner/Leaver')] });
  expect(await run(path.dirname(folder))).toEqual(failure(`not for ${PRODUCER}`));
});

test("the company lake's gate comes before its stage, and may make the calls that the command makes", async () => {
  const assembly =
    companyLake(path.join(__dirname, '../../../examples/company-lake/lake.yaml'), { outdir: folderWith({}) }).synth();
  const propertiesOf = (name: string, type: string) =>
    assembly.stacksRecursively.filter(({ stackName }) => stackName === name)
      .flatMap(({ template }) => Object.values<any>(template.Resources)).filter(({ Type }) => Type === type)
      .map(({ Properties }) => Properties);
  const [{ Stages }] = propertiesOf('Pipeline', 'AWS::CodePipeline::Pipeline');
  const policies = propertiesOf('lake-stack-reader-Prod', 'AWS::IAM::Policy');
  deploy({ lake: { body: LAKE } });
  await runOn(LAKE);
  const called = new Set(aws.calls.map(({ action }) => action).filter((action) => !action.startsWith('sts:')));

  expect(Stages.slice(-4).map(({ Name }: any) => Name)).toEqual(['DevGate', 'Dev', 'ProdGate', 'Prod']);
  for (const { Actions } of [Stages.at(-3), Stages.at(-1)]) {
    expect(Actions.filter(({ RunOrder }: any) => RunOrder === 1).map(({ Name }: any) => Name)).toEqual(['Diff']);
  }
  expect(policies.map(({ PolicyDocument: { Statement: [{ Action }] } }) => new Set(Action)))
    .toEqual(Object.keys(PROD).map(() => called));
  expect(JSON.stringify(propertiesOf('Pipeline', 'AWS::CodeBuild::Project')))
    .toContain('diff --deployed cdk.out/assembly-Prod --profile');
});
