import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { App, Stack, Stage } from 'aws-cdk-lib';

const MARKERS = ['cdk-lakeformation-links', 'cdk-lakeformation-links:share'];
const HOLDS_LAKE_STATE = /^(AWS::Glue::|AWS::LakeFormation::|Custom::Lake)/;

/** The template of each stack of an app, by the stack's path. */
export function templatesOf(build: (app: App) => void): Array<[stack: string, template: any]> {
  const context = { '@aws-cdk/core:defaultCrossStackReferences': 'strong' };
  const app = new App({ stackTraces: false, treeMetadata: false, analyticsReporting: false, context });
  build(app);
  app.synth();
  return app.node.findAll().filter(Stack.isStack).map((stack) => {
    const file = path.join(Stage.of(stack)!.outdir, stack.templateFile);
    return [stack.node.path, JSON.parse(readFileSync(file, 'utf8'))];
  });
}

/** One line for each stack, resource and output of an app, with all that a later version has to keep. */
export function templateLines(build: (app: App) => void): string[] {
  return templatesOf(build).flatMap(([name, template]) => linesOfStack(name, template));
}

function linesOfStack(name: string, { Resources = {}, Outputs = {} }: any): string[] {
  return [
    name,
    ...Object.entries<any>(Resources).map(([id, resource]) => `${name} ${id} ${resource.Type} ${kept(resource)}`),
    ...Object.entries<any>(Outputs).map(([id, output]) => `${name} ${id} Output ${sortedJson(output)}`),
  ];
}

function kept({ Type, Properties = {}, Metadata = {}, DeletionPolicy, UpdateReplacePolicy, Condition }: any): string {
  // The other properties of roles, policies and functions vary with aws-cdk-lib, and can be updated in place.
  const { PolicyName, Roles, Users } = Properties;
  return sortedJson({
    ...HOLDS_LAKE_STATE.test(Type) ? Properties : { PolicyName, Roles, Users },
    ...Object.fromEntries(MARKERS.map((key) => [`Metadata.${key}`, Metadata[key]])),
    DeletionPolicy,
    UpdateReplacePolicy,
    Condition,
  });
}

/** The order of keys means nothing to CloudFormation. The order of a list does. */
function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_, each) => {
    if (typeof each !== 'object' || each === null || Array.isArray(each)) return each;
    return Object.fromEntries(Object.keys(each).sort().map((key) => [key, each[key]]));
  });
}
