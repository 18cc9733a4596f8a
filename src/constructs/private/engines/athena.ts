import { Stack } from 'aws-cdk-lib';
import type * as athena from 'aws-cdk-lib/aws-athena';
import * as iam from 'aws-cdk-lib/aws-iam';
import { asCreated, AthenaSettings, resultsOf } from './athena-results';
import { writingFiles, writingNewTables } from './files';
import { usingKeys } from './keys';
import { checkHasLinkToShared, Engine } from '../calls/engine';
import { describeStack, sameValue } from '../calls/placement';
import { Route } from '../calls/route';
import { escapeName, IamAllowance } from '../iam/iam-needs';
import { Input, received } from '../input';

// https://docs.aws.amazon.com/athena/latest/ug/example-policies-workgroup.html
const QUERY_ACTIONS = [
  'athena:GetQueryExecution',
  'athena:GetQueryResults',
  'athena:GetQueryResultsStream',
  'athena:GetWorkGroup',
  'athena:StartQueryExecution',
  'athena:StopQueryExecution',
];

// What the console and the JDBC and ODBC drivers call to browse. Lake Formation decides which tables they show.
const LISTING_ACTIONS = ['athena:ListDataCatalogs', 'athena:ListEngineVersions', 'athena:ListWorkGroups'];
const CATALOG_ACTIONS = [
  'athena:GetDatabase',
  'athena:GetTableMetadata',
  'athena:ListDatabases',
  'athena:ListTableMetadata',
];

export const ATHENA_OPTIONS = ['workGroup', 'resultsBucket', 'resultsPrefix'];

/** @see https://docs.aws.amazon.com/athena/latest/ug/lf-athena-limitations.html */
export function athenaEngine(input: Input, settings: AthenaSettings): Engine {
  const { workGroup } = settings;
  if (typeof workGroup?.workGroupRef?.workGroupName !== 'string') {
    input.refuse(`workGroup is not a workgroup, ${received(workGroup)}. `
      + "Pass a CfnWorkGroup, or CfnWorkGroup.fromWorkGroupName(stack, 'Primary', 'primary').");
  }
  const { folder, keyArns } = resultsOf(input, settings);
  const onResults = folder ? writingFiles(folder) : [];
  return ({ location }, route) => {
    checkHasLinkToShared('Athena', route);
    const onWorkGroup = { actions: QUERY_ACTIONS, arns: [workGroupArn(workGroup, route)] };
    const onKey = usingKeys(route.stack, ['kms:Decrypt', 'kms:GenerateDataKey'], keyArns, workGroup.node.path);
    const iamNeeds = [onWorkGroup, ...onResults, ...writingNewTables(location), ...onKey.iam, ...browsing(route.stack)];
    return { usesDefaultDatabase: true, iam: iamNeeds, notGiven: onKey.notGiven };
  };
}

/** @see https://docs.aws.amazon.com/lake-formation/latest/dg/qs-integ-lf.html */
export function quickSightEngine(input: Input, serviceRole: iam.IRole, settings: AthenaSettings): Engine {
  if (typeof serviceRole?.roleArn !== 'string') {
    input.refuse(`serviceRole is not an iam.IRole, ${received(serviceRole)}. Use iam.Role.fromRoleArn().`);
  }
  const viaAthena = athenaEngine(input, settings);
  return (job, route) => {
    if (job.verb !== 'read') route.input.refuse(`QuickSight only reads, received ${job.verb}(). Use read().`);
    return { ...viaAthena(job, route), runsAs: serviceRole };
  };
}

function browsing({ partition, region, account }: Stack): IamAllowance[] {
  return [
    // These actions work only on `*`.
    { actions: LISTING_ACTIONS, arns: ['*'] },
    { actions: CATALOG_ACTIONS, arns: [`arn:${partition}:athena:${region}:${account}:datacatalog/AwsDataCatalog`] },
  ];
}

function workGroupArn(workGroup: athena.IWorkGroupRef, { input, stack }: Route): string {
  const { account, region } = workGroup.env;
  if (sameValue(account, stack.account) === 'different' || sameValue(region, stack.region) === 'different') {
    input.refuse(`the workgroup must be where the queries run, as ${describeStack(stack)} is, received `
      + `${workGroup.node.path} in ${describeStack(Stack.of(workGroup))}. Pass one of that account and Region.`);
  }
  // Its own name, unlike a reference to it, ties no stacks together.
  const name = asCreated(workGroup)?.name ?? workGroup.workGroupRef.workGroupName;
  return `arn:${stack.partition}:athena:${stack.region}:${stack.account}:workgroup/${escapeName(name)}`;
}
