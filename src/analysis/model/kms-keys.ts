import { Site } from './site';
import { groupBy, ResourcePolicy } from '../../catalog';

export interface KmsKey extends Site {
  readonly arn: string;
  readonly policy: ResourcePolicy;
}

export interface KeyAlias {
  readonly arn: string;
  readonly keyArn: string;
}

/** The encryption of the catalog in its account and Region. */
export interface CatalogEncryption extends Site {
  /** The ARN of a KMS key or alias. It is one unknown where the inputs do not settle that encryption is on. */
  readonly key: string;
  /** Whether Glue uses the key as a role of its own, so that callers need no rights on it. */
  readonly hasServiceRole: boolean;
}

/** Whether an ARN is the alias of a key that AWS manages, such as `aws/s3`. */
export function isAwsManagedKey(key: string): boolean {
  return key.includes(':alias/aws/');
}

/** The KMS keys that the inputs create. */
export class KmsKeys {
  private readonly byArn: ReadonlyMap<string, KmsKey[]>;
  private readonly aliases: ReadonlyMap<string, KeyAlias[]>;

  constructor(keys: readonly KmsKey[], aliases: readonly KeyAlias[]) {
    this.byArn = groupBy(keys, ({ arn }) => arn);
    this.aliases = groupBy(aliases, ({ arn }) => arn);
  }

  /** The key with this ARN or alias ARN, in each form that the inputs can create it in. */
  public find(key: string): readonly KmsKey[] {
    return this.arnsOf(key).flatMap((arn) => this.byArn.get(arn) ?? []);
  }

  /** The ARN of the key behind an ARN or an alias's. An alias from elsewhere stays as it is. */
  public arnsOf(key: string): string[] {
    return this.aliases.get(key)?.map(({ keyArn }) => keyArn) ?? [key];
  }
}
