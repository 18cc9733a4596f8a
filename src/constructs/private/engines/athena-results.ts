import { CfnResource } from 'aws-cdk-lib';
import type * as athena from 'aws-cdk-lib/aws-athena';
import type * as s3 from 'aws-cdk-lib/aws-s3';
import { folderAt, folderOf } from './files';
import { arnOfKey } from './keys';
import { compare, display } from '../../../catalog';
import { peek, Symbols } from '../cdk';
import { Input, received } from '../input';
import { ResourceSpec } from '../resources';

export interface AthenaSettings {
  readonly workGroup: athena.IWorkGroupRef;
  readonly resultsBucket?: s3.IBucket;
  readonly resultsPrefix?: string;
}

interface Results {
  /** Undefined where Athena keeps the results itself. */
  readonly folder?: ResourceSpec;
  /** The key that the workgroup names, if any. It is undefined in the list where its ARN is not known. */
  readonly keyArns: ReadonlyArray<string | undefined>;
}

/** The part of a workgroup's configuration that says where results go, with its tokens unresolved. */
interface Configuration {
  readonly resultConfiguration?: Encrypted & { readonly outputLocation?: string };
  readonly managedQueryResultsConfiguration?: Encrypted;
}

interface Encrypted {
  readonly encryptionConfiguration?: { readonly kmsKey?: string };
}

export function asCreated(workGroup: athena.IWorkGroupRef): athena.CfnWorkGroup | undefined {
  return CfnResource.isCfnResource(workGroup) ? workGroup as athena.CfnWorkGroup : undefined;
}

/**
 * Where a principal's results go. A workgroup that enforces its settings overrides what a query asks for.
 *
 * @see https://docs.aws.amazon.com/athena/latest/ug/workgroups-settings-override.html
 * @see https://docs.aws.amazon.com/athena/latest/ug/managed-results.html
 */
export function resultsOf(input: Input, { workGroup, resultsBucket, resultsPrefix }: AthenaSettings): Results {
  if (resultsBucket === undefined && resultsPrefix !== undefined) {
    input.refuse(`resultsPrefix needs its bucket, ${received(resultsPrefix)}. Set resultsBucket.`);
  }
  const given = resultsBucket === undefined
    ? undefined
    : folderOf(input, 'resultsBucket', resultsBucket, resultsPrefix);
  const created = asCreated(workGroup);
  if (!created) return { folder: given, keyArns: [] };

  const { stack } = created;
  const resolved = peek(stack, created.workGroupConfiguration);
  const written = (created.workGroupConfiguration ?? {}) as Configuration;
  const isManaged = Boolean(resolved?.managedQueryResultsConfiguration?.enabled);
  const kept = isManaged ? written.managedQueryResultsConfiguration : written.resultConfiguration;
  const key = kept?.encryptionConfiguration?.kmsKey;
  const keyArns = key === undefined ? [] : [arnOfKey(stack, key)];
  if (isManaged) return { folder: given, keyArns };

  const own = folderAt(stack, written.resultConfiguration?.outputLocation, resultsBucket);
  if (!given && !own) {
    input.refuse(`the workgroup shows no place for its results, received ${created.node.path} and no resultsBucket. `
      + "Pass the bucket that they go to, give it an outputLocation that starts with 's3://', or turn its managed "
      + 'query results on.');
  }
  if (!given || !own) return { folder: given ?? own, keyArns };
  if (resolved.enforceWorkGroupConfiguration !== true) return { folder: given, keyArns };
  checkHolds(input, created, given, own);
  return { folder: own, keyArns };
}

/** The enforced location may narrow what the options say. Anywhere else it would open files that they do not name. */
function checkHolds(input: Input, workGroup: athena.CfnWorkGroup, given: ResourceSpec, enforced: ResourceSpec): void {
  const symbols = Symbols.inApp(workGroup.stack);
  const [outer, inner] = [given, enforced].map(({ locationArn = '' }) =>
    locationArn.replace(/^arn:.*?:s3:::/, '').split('/').map((part) => symbols.text(part)));
  // Two buckets that the app creates are different ones, though their names are not known yet.
  const [first, second] = [given, enforced].map(({ locationArn = '', definedBy }) =>
    definedBy[0] ?? Symbols.elementsIn(locationArn.split('/')[0], workGroup.stack).find(CfnResource.isCfnResource));
  const isElsewhere = (first && second && first !== second) || outer.length > inner.length
    || outer.some((part, index) => compare(part, inner[index]) === 'different');
  if (!isElsewhere) return;
  input.refuse(`${workGroup.node.path} enforces its own output location, ${display(inner.join('/'))}, so no results `
    + `go to resultsBucket and resultsPrefix, received ${display(outer.join('/'))}. Leave both out. To keep readers' `
    + 'results apart, give each a workgroup of its own.');
}
