import { Sides } from './sides';
import { asGlob, globsMeet, s3PathOf } from '../../../catalog';
import { Lake } from '../../model';

/** The buckets that hold either side's data, and the keys that encrypt it or its catalog. */
export class LakeData {
  private readonly buckets = new Set<string>();
  private readonly keys = new Set<string>();

  constructor({ before, after }: Sides) {
    for (const lake of [before, after]) this.add(lake);
  }

  public get hasBuckets(): boolean {
    return this.buckets.size > 0;
  }

  /** @param pattern a bucket's name or ARN, or a policy's pattern for some */
  public mayBeBucket(pattern: string): boolean {
    return mayBeAmong(this.buckets, s3PathOf(pattern)?.bucket ?? pattern);
  }

  public mayBeKey(pattern: string): boolean {
    return mayBeAmong(this.keys, pattern);
  }

  private add(lake: Lake): void {
    for (const entity of lake.declared) {
      const address =
        entity.type === 'database' || entity.type === 'table' ? entity.address : entity.object.locationArn;
      const bucket = address && s3PathOf(address)?.bucket;
      if (!bucket) continue;
      this.buckets.add(asGlob(bucket));
      for (const { key } of lake.storage.bucketsAt(address)) if (key) this.addKey(lake, key);
    }
    for (const { key } of lake.catalogEncryptions) this.addKey(lake, key);
  }

  private addKey(lake: Lake, key: string): void {
    for (const arn of [key, ...lake.keys.find(key).map((each) => each.arn)]) this.keys.add(asGlob(arn));
  }
}

function mayBeAmong(globs: ReadonlySet<string>, pattern: string): boolean {
  const glob = asGlob(pattern);
  return globs.has(glob) || [...globs].some((each) => globsMeet(each, glob));
}
