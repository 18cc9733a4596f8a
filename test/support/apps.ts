import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { App, Stack, Validations } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Construct, IConstruct } from 'constructs';
import { synthesize } from './templates';
import { LakeDatabase, LakeFormationGrantSet, LakePermission, LakeResource, SharedDatabaseLink, SharedTableLink } from '../../src';

export const PRODUCER = '111122223333';
export const CONSUMER = '444455556666';
export const EU = 'eu-west-1';
export const US = 'us-east-1';

/** The producer's database, in the Region of the stack that uses it. */
export const sales = LakeDatabase.named('sales', { catalogId: PRODUCER });
export const euSales = LakeDatabase.named('sales', { catalogId: PRODUCER, region: EU });

export function newApp(context: Record<string, unknown> = {}) {
  return new App({ stackTraces: false, treeMetadata: false, context: { '@aws-cdk/core:defaultCrossStackReferences': 'strong', ...context } });
}

export function newStack(scope: Construct = newApp(), id = 'Eu', region = EU, account = CONSUMER) {
  return new Stack(scope, id, { env: { account, region } });
}

/** The consumer's stacks in two Regions. */
export function twoRegions() {
  const app = newApp();
  return { app, eu: newStack(app, 'Eu', EU), us: newStack(app, 'Us', US) };
}

export function newRole(scope: Construct, id = 'Analyst', props: Partial<iam.RoleProps> = {}) {
  return new iam.Role(scope, id, { assumedBy: new iam.ServicePrincipal('glue.amazonaws.com'), ...props });
}

/** A stack with a role and a link to the producer's database. */
export function linked(stack = newStack()) {
  return { stack, role: newRole(stack), link: new SharedDatabaseLink(stack, 'Sales', { target: sales }) };
}

/** A stack with a role and a link to the producer's `orders`. */
export function tableLinked(stack = newStack()) {
  const link = new SharedTableLink(stack, 'Orders', { target: sales.table('orders'), database: LakeDatabase.named('links') });
  return { stack, role: newRole(stack), link };
}

/** One grant, through the scope's grant set. */
export function grant(scope: Construct, grantee: iam.IGrantable, resource: LakeResource, ...permissions: Array<keyof typeof LakePermission>) {
  const set = scope.node.tryFindChild('Set') as LakeFormationGrantSet | undefined ?? new LakeFormationGrantSet(scope, 'Set');
  return set.add({ grantee, resource, permissions: permissions.map((name) => LakePermission[name]) });
}

/** Synthesizes, and returns the warnings that constructs left on the tree. */
export function warningsIn(scope: IConstruct): string[] {
  synthesize(scope);
  return scope.node.root.node.findAll().flatMap(({ node }) => node.metadata).filter(({ type }) => type === 'aws:cdk:warning').map(({ data }) => data);
}

/** Synthesizes, and returns "severity rule at path" for each error and warning that the CDK reports. */
export function reportedIn(scope: IConstruct): string[] {
  const app = scope.node.root as App;
  try {
    synthesize(app);
  } catch (error) {
    if (!String(error).includes('A copy of this report')) throw error;
  }
  const { pluginReports } = JSON.parse(readFileSync(path.join(app.outdir, 'validation-report.json'), 'utf8'));
  return pluginReports.flatMap((report: any) => report.violations)
    .filter(({ severity }: any) => severity !== 'info')
    .flatMap((violation: any) => violation.violatingConstructs.map((at: any) => `${violation.severity} ${violation.ruleName} at ${at.constructPath}`));
}

export function acknowledge(scope: IConstruct, ...rules: string[]) {
  for (const rule of rules) Validations.of(scope).acknowledge({ id: `LakeFormation::${rule}`, reason: 'The test is about something else.' });
}
