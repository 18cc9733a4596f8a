import { Stack, Stage } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { CodeBuildStep, CodePipeline, CodePipelineSource } from 'aws-cdk-lib/pipelines';
import { HOME_REGION } from './accounts';

/**
 * A step that fails if a stage is not safe to deploy over what its accounts really hold. Call it just before you add
 * that stage: it first adds another, with the roles that the step reads the stacks as.
 */
export function addGate(pipeline: CodePipeline, source: CodePipelineSource, stage: Stage): CodeBuildStep {
  const { stageName } = stage;
  const accounts = [...new Set(stage.node.children.filter(Stack.isStack).map(({ account }) => account))];
  const [gateName, readerName] = [`lake-gate-${stageName}`, `lake-stack-reader-${stageName}`];
  const roleArn = (account: string, name: string): string => `arn:aws:iam::${account}:role/${name}`;
  const tooling = Stack.of(pipeline);

  const readers = new Stage(stage.node.root, `${stageName}Gate`);
  for (const account of accounts) {
    const stack = new Stack(readers, `Account${account}`, {
      env: { account, region: HOME_REGION },
      stackName: readerName,
    });
    new iam.Role(stack, 'Reader', {
      roleName: readerName,
      assumedBy: new iam.ArnPrincipal(roleArn(tooling.account, gateName)),
    }).addToPolicy(new iam.PolicyStatement({
      actions: ['cloudformation:DescribeStacks', 'cloudformation:GetTemplate', 'cloudformation:ListStackResources'],
      resources: [`arn:aws:cloudformation:*:${account}:stack/${stageName}-*/*`],
    }));
  }
  pipeline.addStage(readers);

  return new CodeBuildStep('Diff', {
    input: source,
    additionalInputs: { 'cdk.out': pipeline.cloudAssemblyFileSet },
    role: new iam.Role(tooling, `${stageName}Gate`, {
      roleName: gateName,
      assumedBy: new iam.ServicePrincipal('codebuild.amazonaws.com'),
    }),
    rolePolicyStatements: [new iam.PolicyStatement({
      actions: ['sts:AssumeRole'],
      resources: accounts.map((account) => roleArn(account, readerName)),
    })],
    commands: [
      'npm ci',
      ...accounts.flatMap((account) => [
        `aws configure set role_arn ${roleArn(account, readerName)} --profile ${account}`,
        `aws configure set credential_source EcsContainer --profile ${account}`,
      ]),
      `npx lakelinks diff --deployed cdk.out/${stage.artifactId} ${accounts.map((id) => `--profile ${id}`).join(' ')}`,
    ],
  });
}
