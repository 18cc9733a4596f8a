// IAM's verdict on one concrete request.
// https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_evaluation-logic.html
import { accountOf, Bucket, Identity, isAccount, Lake, Statement } from './lake';
import { World } from './worlds';

export interface Request {
  /** An account stands for any role that it may make, and a group for a member with no other policy. */
  readonly principal: string;
  readonly action: string;
  readonly resource: string;
  /** The bucket that the resource is in. */
  readonly bucket?: Bucket;
}

const allowing = (...actions: string[]): Statement => ({ effect: 'Allow', actions, resources: ['*'] });

/** The part of AWS's policy that bears on a query. It has no lakeformation:GetDataAccess. */
const READ_ONLY_ACCESS = allowing(
  'glue:GetCatalog',
  'glue:GetDatabase',
  'glue:GetTable',
  'glue:GetPartitions',
  's3:Get*',
  's3:List*',
  's3tables:GetTableBucket',
  's3tables:GetNamespace',
  's3tables:GetTable',
  's3tables:GetTableMetadataLocation',
  's3tables:GetTableData',
);

const everythingIf = (isSo: boolean): Statement[] => (isSo ? [allowing('*')] : []);

export function matches(pattern: string, text: string): boolean {
  const escaped = pattern.replace(/[.+^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`^${escaped.replace(/\*/g, '.*').replace(/\?/g, '.')}$`).test(text);
}

export function isServiceLinkedRole(principal: string): boolean {
  return principal.includes(':role/aws-service-role/');
}

function statementsOf(lake: Lake, world: World, identity: Identity): Statement[] {
  return [
    ...identity.statements,
    ...(identity.managedPolicies ?? []).flatMap((policy) =>
      policy === 'unread' ? everythingIf(world.is('the unread policy allows')) : READ_ONLY_ACCESS,
    ),
    ...(identity.groups ?? []).flatMap((arn) => {
      const group = lake.identities.find((each) => each.arn === arn);
      return group ? statementsOf(lake, world, group) : everythingIf(world.is(`${arn} allows`));
    }),
  ];
}

export function isAllowed(lake: Lake, world: World, { principal, action, resource, bucket }: Request): boolean {
  const identity = lake.identities.find(({ arn }) => arn === principal);
  const isForeign = bucket !== undefined && bucket.account !== accountOf(principal);
  const applies = (statement: Statement): boolean =>
    statement.actions.some((pattern) => matches(pattern.toLowerCase(), action.toLowerCase())) &&
    statement.resources.some((pattern) => matches(pattern, resource)) !== Boolean(statement.isNotResource) &&
    (!statement.condition || world.is(`the request comes from ${statement.condition}`));
  const says = (effect: Statement['effect'], statements: readonly Statement[]): boolean =>
    statements.some((statement) => statement.effect === effect && applies(statement));

  // Another account can give itself whatever the bucket's policy lets it have.
  const own = identity
    ? statementsOf(lake, world, identity)
    : everythingIf(
      isForeign ||
          isAccount(principal) ||
          isServiceLinkedRole(principal) ||
          world.isSetUpOutside(`${principal} is allowed`),
    );
  const boundary =
    identity?.boundary === 'unread'
      ? everythingIf(world.is('the unread boundary allows'))
      : (identity?.boundary ?? everythingIf(true));
  const isUnread = bucket?.isImported && bucket.policy.length === 0;
  const policy = isUnread
    ? everythingIf(world.isSetUpOutside(`${bucket.name} allows ${principal}`)).map((each) => ({ ...each, principal }))
    : (bucket?.policy ?? []);
  const naming = (...names: string[]): Statement[] => policy.filter((each) => names.includes(each.principal!));
  const forIt = naming(principal, accountOf(principal), '*');

  if (says('Deny', [...own, ...boundary, ...forIt])) return false;
  if (isForeign) return says('Allow', forIt) && says('Allow', own) && says('Allow', boundary);
  // Within an account, a bucket's policy is enough by itself unless it names only the account. A boundary still limits
  // a role that it names, and does not limit a user.
  if (says('Allow', principal.includes(':user/') ? naming(principal, '*') : naming('*'))) return true;
  return says('Allow', [...own, ...naming(principal)]) && says('Allow', boundary);
}
