import { RegisteredLocation } from './entities';
import { conditionalUnless, PlacedStatement } from './roles';
import { isDeployedWith, Site } from './site';
import { SymbolIndex } from './symbol-index';
import {
  anyOf, append, compare, foldersAround, groupBy, holdsAddress, isOpaque, Match, remember, ResourcePolicy,
  ResourceStatement, s3PathOf, unreadStatement,
} from '../../catalog';

export interface Bucket extends Site {
  readonly name: string;
  readonly arn: string;
  /** The ARN of the KMS key or alias that encrypts it by default. */
  readonly key?: string;
  readonly isVersioned?: boolean;
  /** Where CloudFormation makes its name up, that name with the start that it is given. */
  readonly likelyName?: string;
}

/** The policy of a bucket, a table bucket or a table of S3 Tables. */
export interface BucketPolicy extends Site {
  /** A bucket's name, or the ARN of either of the others. */
  readonly holder: string;
  readonly statements: ResourcePolicy;
}

/** What a reader finds of S3. */
export interface StorageContents {
  readonly buckets?: readonly Bucket[];
  readonly bucketPolicies?: readonly BucketPolicy[];
  readonly s3TablesPolicies?: readonly BucketPolicy[];
}

export type PlacedPolicy = ReadonlyArray<PlacedStatement & ResourceStatement>;

const MADE_ELSEWHERE = unreadStatement({ kind: 'resource' });

/** A registered location that holds an address, or may. */
export interface Holder {
  readonly location: RegisteredLocation;
  readonly match: Exclude<Match, 'different'>;
}

/** The locations of one bucket. One with an unknown in its folder is filed under undefined. */
type Folders = Map<string | undefined, RegisteredLocation[]>;

/** Where data lies: the registered locations, and the buckets that the inputs create. */
export class Storage {
  public readonly bucketPolicies: readonly BucketPolicy[];
  public readonly s3TablesPolicies: readonly BucketPolicy[];
  private readonly foldersByBucket = new Map<string, Folders>();
  private readonly registeredBuckets = new SymbolIndex<string>();
  private readonly bucketsByName: ReadonlyMap<string | undefined, Bucket[]>;
  private readonly policiesByBucket: SymbolIndex<BucketPolicy>;

  constructor(locations: readonly RegisteredLocation[], contents: readonly StorageContents[]) {
    for (const location of locations) {
      const path = s3PathOf(location.object.locationArn ?? '');
      if (!path) continue;
      if (!this.foldersByBucket.has(path.bucket)) this.registeredBuckets.add([path.bucket], path.bucket);
      const folders = remember(this.foldersByBucket, path.bucket, (): Folders => new Map());
      append(folders, isOpaque(path.folder) ? undefined : path.folder, location);
    }
    this.bucketsByName = groupBy(contents.flatMap(({ buckets = [] }) => buckets), ({ name }) => name);
    this.bucketPolicies = contents.flatMap(({ bucketPolicies = [] }) => bucketPolicies);
    this.policiesByBucket = SymbolIndex.of(this.bucketPolicies, ({ holder }) => [holder]);
    this.s3TablesPolicies = contents.flatMap(({ s3TablesPolicies = [] }) => s3TablesPolicies);
  }

  /** The registered locations, of any account and Region, that hold an `s3://` address or an ARN. Nearest first. */
  public locationsHolding(address: string): Holder[] {
    const path = s3PathOf(address);
    if (!path) return [];
    const holders: Holder[] = [];
    for (const bucket of this.registeredBuckets.find([path.bucket])) {
      const folders: Folders = this.foldersByBucket.get(bucket) ?? new Map();
      const isSettled = bucket === path.bucket && !isOpaque(path.folder);
      const candidates = isSettled ? [undefined, ...foldersAround(path.folder)] : [...folders.keys()];
      for (const location of candidates.flatMap((folder) => folders.get(folder) ?? [])) {
        const match = holdsAddress(location.object.locationArn ?? '', address);
        if (match !== 'different') holders.push({ location, match });
      }
    }
    return holders.sort((a, b) => depthOf(b) - depthOf(a));
  }

  /** The bucket that an address or ARN certainly lies in, in each form that the inputs can create it in. */
  public bucketsAt(address: string): readonly Bucket[] {
    return this.bucketsByName.get(s3PathOf(address)?.bucket) ?? [];
  }

  /** The statements of every policy that may be on a bucket. A bucket has one, so another app's is there or none is. */
  public policyOf(name: string): PlacedPolicy {
    const [bucket] = this.bucketsByName.get(name) ?? [];
    const isInForce = (policy: BucketPolicy): boolean => policy.holder === name && isDeployedWith(policy, bucket);
    const policies = [...this.policiesByBucket.find([name])];
    const unread = bucket || policies.some(isInForce) ? [] : [MADE_ELSEWHERE];
    return [...policies.flatMap((policy) => statementsOf(policy, isInForce(policy))), ...unread];
  }

  /** The statements of the policies that may be on a table of S3 Tables, or on its table bucket. */
  public s3TablesPolicyOf(bucketArn: string, tableArn: string, isBucketCreated: boolean): PlacedPolicy {
    const statements = this.s3TablesPolicies.flatMap((policy) => {
      const match = anyOf(compare(policy.holder, bucketArn), compare(policy.holder, tableArn));
      return match === 'different' ? [] : statementsOf(policy, match === 'same' && policy.conditions.length === 0);
    });
    return [...statements, ...isBucketCreated ? [] : [MADE_ELSEWHERE]];
  }
}

function statementsOf(site: BucketPolicy, isInForce: boolean): PlacedPolicy {
  return conditionalUnless(isInForce, site.statements.map((statement) => ({ ...statement, site })));
}

function depthOf({ location }: Holder): number {
  return s3PathOf(location.object.locationArn ?? '')?.folder.split('/').length ?? 0;
}
