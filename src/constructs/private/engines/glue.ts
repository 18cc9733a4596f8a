import { Stack } from 'aws-cdk-lib';
import type * as glue from 'aws-cdk-lib/aws-glue';
import { IConstruct } from 'constructs';
import { writingNewTables } from './files';
import { runningUnder } from './security-configuration';
import { Engine } from '../calls/engine';
import { Route } from '../calls/route';
import { topStackOf } from '../cdk';
import { escapeName, glueArnsOf, IamAllowance } from '../iam/iam-needs';
import { bindTo, mainResourceOf } from '../resources';

/** @see https://docs.aws.amazon.com/glue/latest/dg/security-access-control-fta.html */
export function sparkEngine(security: glue.ISecurityConfigurationRef | undefined): Engine {
  return ({ verb, fullTableAccess, location }, route) => {
    const { input, stack } = route;
    if (verb === 'write' && fullTableAccess === undefined) {
      input.refuse('Spark cannot write with INSERT and DELETE alone, received no fullTableAccess. '
        + "Pass true to grant ALL on the tables, which writing with Lake Formation's credentials takes. "
        + 'Pass false if the role writes the files with S3 rights of its own.');
    }
    const name = security?.securityConfigurationRef.securityConfigurationName;
    const { iam, notGiven } = runningUnder(stack, stack, name, logGroups(stack, 'jobs'));
    return {
      usesDefaultDatabase: true,
      moreGlueActions: fullTableAccess ? [['glue:CreateTable']] : [],
      iam: [listingFunctions(route), ...writingNewTables(location), lookingForGlobalTemp(stack), ...iam],
      notGiven,
    };
  };
}

/**
 * Spark checks that no database is named `global_temp`, and AWS's client takes only "not found" for an answer.
 *
 * @see https://github.com/awslabs/aws-glue-data-catalog-client-for-apache-hive-metastore
 */
function lookingForGlobalTemp(stack: Stack): IamAllowance {
  const database = bindTo(stack, { kind: 'database', database: 'global_temp', definedBy: [] });
  return { actions: ['glue:GetDatabase'], arns: glueArnsOf(stack, database).database('global_temp') };
}

/** @see https://docs.aws.amazon.com/glue/latest/dg/create-service-policy.html */
function logGroups({ partition, region, account }: Stack, of: 'jobs' | 'crawlers'): string {
  return `arn:${partition}:logs:${region}:${account}:log-group:/aws-glue/${of}*`;
}

/**
 * Spark lists the functions of each database that it opens, and it opens `default` first.
 *
 * @see https://docs.aws.amazon.com/emr/latest/EMR-Serverless-UserGuide/emr-serverless-lf-enable.html
 */
function listingFunctions({ stack, link, target }: Route): IamAllowance {
  const first = bindTo(stack, { kind: 'database', database: 'default', definedBy: [] });
  const arns = [first, link ?? target, target].flatMap((opened) => {
    const catalog = glueArnsOf(stack, opened);
    const name = escapeName(opened.database);
    return [...catalog.database(name), catalog.arn('userDefinedFunction', name, '*')];
  });
  return { actions: ['glue:GetUserDefinedFunctions'], arns: [...new Set(arns)] };
}

/** @see https://docs.aws.amazon.com/glue/latest/dg/crawler-lf-integ.html */
export function crawlerEngine(crawler: IConstruct): Engine {
  return ({ verb, location }, { input, stack, holderOf }) => {
    if (verb !== 'createTables') input.refuse(`a crawler creates tables, received ${verb}(). Use createTables().`);
    if (!location) {
      input.refuse('a crawler reads its files through a registered location, received no location. '
        + 'Pass the one that holds its targets: createTables(role, { location, engine }).');
    }
    const logs = logGroups(stack, 'crawlers');
    const logging = { actions: ['logs:CreateLogGroup', 'logs:CreateLogStream', 'logs:PutLogEvents'], arns: [logs] };
    const resource = mainResourceOf(crawler) as glue.CfnCrawler;
    const later = topStackOf(crawler) === topStackOf(holderOf('link')) ? undefined : topStackOf(crawler);
    const { iam, notGiven } = runningUnder(stack, resource.stack, resource.crawlerSecurityConfiguration, logs, later);
    return { iam: [logging, ...iam], notGiven, waiter: crawler };
  };
}
