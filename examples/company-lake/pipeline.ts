import { App, AppProps, Stack } from 'aws-cdk-lib';
import { CodePipeline, CodePipelineSource, ManualApprovalStep, ShellStep, Step } from 'aws-cdk-lib/pipelines';
import { DEV, HOME_REGION, PROD, TOOLING_ACCOUNT } from './accounts';
import { addGate } from './gate';
import { load } from './load';
import { LakeStage } from './stage';

/** The pipeline that deploys a steward's file to dev, and after an approval to prod. Each stage has a gate. */
export function companyLake(file: string, props?: AppProps): App {
  const lake = load(file);
  const app = new App(props);
  const stack = new Stack(app, 'Pipeline', { env: { account: TOOLING_ACCOUNT, region: HOME_REGION } });
  const connectionArn = stack.formatArn({ service: 'codeconnections', resource: 'connection', resourceName: 'replace-me' });
  const source = CodePipelineSource.connection('example/lake', 'main', { connectionArn });
  const synth = new ShellStep('Synth', { input: source, commands: ['npm ci', 'npx cdk synth'] });
  const pipeline = new CodePipeline(stack, 'Pipeline', { crossAccountKeys: true, synth });

  const dev = new LakeStage(app, 'Dev', lake, DEV);
  pipeline.addStage(dev, { pre: [addGate(pipeline, source, dev)] });
  // The gate comes first, so that whoever approves can read in its log what prod gains and loses.
  const prod = new LakeStage(app, 'Prod', lake, PROD);
  pipeline.addStage(prod, { pre: Step.sequence([addGate(pipeline, source, prod), new ManualApprovalStep('Approve')]) });
  return app;
}
