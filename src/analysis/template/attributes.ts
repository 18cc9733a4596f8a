import { UNRESOLVED } from './intrinsics';

/** What the value of a Ref or GetAtt is worked out from. */
interface AttributeContext {
  readonly partition: string;
  readonly account: string;
  readonly region: string;
  /** The name that CloudFormation gives the resource where the template gives none. */
  generatedName(): string;
  /** A resolved property, if it is text. */
  property(...path: string[]): string | undefined;
}

type Attribute = (resource: AttributeContext) => string;

function named(...paths: string[][]): Attribute {
  return (resource) => paths.map((path) => resource.property(...path)).find(Boolean) ?? resource.generatedName();
}

function glueName(...paths: string[][]): Attribute {
  return (resource) => named(...paths)(resource).toLowerCase();
}

function iamArn(kind: string, nameProperty: string): Attribute {
  return (resource) => {
    const path = resource.property('Path') ?? '/';
    // A path always starts and ends with a slash, even where it is a parameter.
    const slashed = path.replace(/^\/?/, '/').replace(/\/?$/, '/');
    return `arn:${resource.partition}:iam::${resource.account}:${kind}${slashed}${named([nameProperty])(resource)}`;
  };
}

const ATTRIBUTES = new Map<string, Attribute>([
  ['AWS::Athena::WorkGroup Ref', named(['Name'])],
  ['AWS::Glue::Database Ref', glueName(['DatabaseName'], ['DatabaseInput', 'Name'])],
  ['AWS::Glue::Table Ref', glueName(['Name'], ['TableInput', 'Name'])],
  ['AWS::LakeFormation::Tag Ref', glueName(['TagKey'])],
  ['AWS::Glue::Catalog CatalogId', (catalog) => `${catalog.account}:${named(['Name'])(catalog)}`],
  ['AWS::IAM::ManagedPolicy Ref', (policy) => `arn:${policy.partition}:iam::${policy.account}:policy/${policy.generatedName()}`],
  ['AWS::IAM::Group Ref', named(['GroupName'])],
  ['AWS::IAM::Group Arn', iamArn('group', 'GroupName')],
  ['AWS::IAM::Role Ref', named(['RoleName'])],
  ['AWS::IAM::Role Arn', iamArn('role', 'RoleName')],
  ['AWS::IAM::User Ref', named(['UserName'])],
  ['AWS::IAM::User Arn', iamArn('user', 'UserName')],
  ['AWS::KMS::Alias Ref', named(['AliasName'])],
  ['AWS::KMS::Key Ref', named()],
  ['AWS::KMS::Key KeyId', named()],
  ['AWS::KMS::Key Arn', (key) => `arn:${key.partition}:kms:${key.region}:${key.account}:key/${key.generatedName()}`],
  ['AWS::S3::Bucket Ref', named(['BucketName'])],
  ['AWS::S3::Bucket Arn', (bucket) => `arn:${bucket.partition}:s3:::${named(['BucketName'])(bucket)}`],
  ['AWS::S3Tables::TableBucket TableBucketARN', (bucket) =>
    `arn:${bucket.partition}:s3tables:${bucket.region}:${bucket.account}:bucket/${named(['TableBucketName'])(bucket)}`],
  ['AWS::S3Tables::Table TableARN', (table) => `${named(['TableBucketARN'])(table)}/table/${table.generatedName()}`],
]);

/** The value of a resource's attribute (or `Ref`), for the types whose values a template settles. */
export function attributeOf(type: unknown, attribute: string, resource: AttributeContext): string | typeof UNRESOLVED {
  return (typeof type === 'string' ? ATTRIBUTES.get(`${type} ${attribute}`)?.(resource) : undefined) ?? UNRESOLVED;
}
