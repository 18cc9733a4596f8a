// A lake in one Region, as plain data. The generators make one, and the templates and the evaluator each read it.

export const REGION = 'us-east-1';
export const PRODUCER = '111122223333';
export const CONSUMER = '444455556666';
export const IAM_ALLOWED_PRINCIPALS = 'IAM_ALLOWED_PRINCIPALS';
/** Each table has one row for each of these values of `area`. */
export const ROWS = ['eu', 'us', 'ap'];

export interface Lake {
  readonly databases: readonly Database[];
  readonly tables: readonly Table[];
  readonly links: readonly Link[];
  readonly grants: readonly Grant[];
  /** On the producer's objects. */
  readonly tags: readonly Tag[];
  /** Each can be granted on any table, by its index. */
  readonly filters: readonly Filter[];
  readonly administrator: string | null;
  readonly identities: readonly Identity[];
  readonly buckets: readonly Bucket[];
  readonly locations: readonly Location[];
}

export interface Database {
  /** An account, or `<account>:s3tablescatalog/<table bucket>`. */
  readonly catalog: string;
  readonly name: string;
  /** Whether its new tables go to IAM_ALLOWED_PRINCIPALS. `unstated` leaves that to the account's settings. */
  readonly defaults: 'none' | 'iam-only' | 'unstated';
}

export interface TableName {
  readonly catalog: string;
  readonly database: string;
  readonly name: string;
}

export interface Table extends TableName {
  /** Without the partition keys. */
  readonly columns: readonly string[];
  readonly partitionKeys: readonly string[];
  /** Its template names only the partition keys. */
  readonly hidesColumns?: boolean;
  /** `<bucket>/<prefix>`. Views and S3 Tables have none, and for any other table none means unknown. */
  readonly location?: string;
  /** It selects every column of these tables. */
  readonly view?: { readonly kind: 'athena' | 'definer'; readonly of: readonly TableName[] };
}

/** A table link has a `table`, and so has its target. */
export interface Link {
  readonly account: string;
  readonly database: string;
  readonly table?: string;
  readonly target: { readonly catalog: string; readonly database: string; readonly table?: string };
}

export interface ColumnLimit {
  readonly mode: 'include' | 'exclude';
  readonly names: readonly string[];
}

export interface Grant {
  readonly kind: 'database' | 'table' | 'wildcard' | 'columns' | 'filter' | 'tagged-tables' | 'tagged-databases';
  /** The account whose template makes it. */
  readonly by: string;
  readonly to: string;
  readonly permissions: readonly string[];
  /** The producer's, unless it is given. */
  readonly catalog?: string;
  readonly database?: string;
  readonly table?: string;
  readonly limit?: ColumnLimit;
  readonly filter?: number;
  readonly expression?: Readonly<Record<string, readonly string[]>>;
  readonly isGrantable?: boolean;
  /** It is under the templates' one condition. */
  readonly isConditional?: boolean;
}

export interface Tag {
  /** `database`, `database.table` or `database.table.column`. */
  readonly at: string;
  readonly key: string;
  readonly value: string;
}

export interface Filter {
  readonly rows: readonly string[] | null;
  readonly limit: ColumnLimit | null;
}

export interface Statement {
  readonly effect: 'Allow' | 'Deny';
  readonly actions: readonly string[];
  readonly resources: readonly string[];
  /** `resources` is its NotResource. */
  readonly isNotResource?: boolean;
  /** The VPC that the request must come from, which no template knows. */
  readonly condition?: string;
  /** In a bucket's policy: an ARN, an account or `*`. */
  readonly principal?: string;
}

/** A role, user or group that a template creates. */
export interface Identity {
  readonly arn: string;
  readonly statements: readonly Statement[];
  /** Where the template puts the statements. It makes no difference to IAM. */
  readonly attachedAs?: 'inline' | 'policy' | 'managed-policy';
  /** `unread` is a customer's policy that no template holds. */
  readonly managedPolicies?: ReadonlyArray<'ReadOnlyAccess' | 'unread'>;
  readonly boundary?: readonly Statement[] | 'unread';
  /** A user's groups, by ARN. One that is not among the identities is unread. */
  readonly groups?: readonly string[];
}

export interface Bucket {
  readonly kind: 'bucket' | 'table-bucket';
  readonly account: string;
  readonly name: string;
  readonly isImported?: boolean;
  readonly policy: readonly Statement[];
}

export interface Location {
  readonly account: string;
  readonly arn: string;
  /** Without one, it uses the service-linked role. */
  readonly role?: string;
  readonly isHybrid?: boolean;
}

/** The account of an ARN, a catalog id, an account id or `<account>:IAMPrincipals`. */
export const accountOf = (text: string): string => text.split(':')[text.startsWith('arn:') ? 4 : 0];
export const isAccount = (principal: string): boolean => /^\d{12}$/.test(principal);
export const catalogOf = (grant: Grant): string => grant.catalog ?? PRODUCER;
export const fullName = ({ database, name }: TableName): string => `${database}.${name}`;
export const columnsOf = (table: Table): string[] => [...table.columns, ...table.partitionKeys];
/** The table bucket that a nested catalog stands for. */
export const tableBucketOf = (catalog: string): string | undefined => catalog.split('/')[1];

export function bucketArn({ kind, account, name }: Pick<Bucket, 'kind' | 'account' | 'name'>): string {
  return kind === 'bucket' ? `arn:aws:s3:::${name}` : `arn:aws:s3tables:${REGION}:${account}:bucket/${name}`;
}

/** The ARNs of a table and of all that is above it, which a Glue call on it needs. */
export function glueArns({ catalog, database, name }: TableName): string[] {
  const bucket = tableBucketOf(catalog);
  const path = bucket ? `s3tablescatalog/${bucket}/${database}` : database;
  const nested = bucket ? ['catalog/s3tablescatalog', `catalog/s3tablescatalog/${bucket}`] : [];
  return ['catalog', ...nested, `database/${path}`, `table/${path}/${name}`].map(
    (resource) => `arn:aws:glue:${REGION}:${accountOf(catalog)}:${resource}`,
  );
}
