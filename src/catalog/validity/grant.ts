import { Fault, fault } from './fault';
import { formatFault, linkUserFault, pathFault } from './principal';
import { LakePermission } from '../lake-permission';
import { isAccountId, S3_TABLES_CATALOG, splitCatalogId } from '../names';
import { allTablesOf, CatalogObject, describeObject, ownerOf } from '../objects';
import {
  isRestricted, LINK_PERMISSIONS, NAMED_CATALOG_PERMISSIONS, permissionsOn, VIEW_PERMISSIONS,
} from '../permissions';
import { isAccountOrWider, isIamIdentity, isOutside, isShareWith, Principal } from '../principals';
import { compare, isLiteral } from '../symbolic';
import { Advice, listOf } from '../wording';

/** Moving either call into the other's stack would move its other grants too. */
export const ONE_DEFAULT_GRANT = 'One such grant serves every query of the grantee. Leave it where it is deployed, and '
  + 'pass defaultGrantManagedElsewhere: true in each call whose grants are in another stack.';

/** All that decides whether one grant is valid, whatever else is granted. */
export interface GrantTerms {
  readonly principal: Principal;
  readonly object?: CatalogObject;
  readonly permissions: readonly string[];
  readonly grantable: readonly string[];
  /** The account that makes the grant, and its partition. */
  readonly account: string;
  readonly partition?: string;
  /** What the object is known to be, beyond its kind. */
  readonly on?: 'link' | 'view';
}

/** Every fault of a grant. What only a deployment knows is never one. */
export function faultsOf(grant: GrantTerms): Fault[] {
  const { principal, object, account, on } = grant;
  return [
    on === 'link' ? linkPermissionFault(grant) : object && permissionFault(grant, object),
    grantOptionFault(grant),
    on === 'link' ? linkUserFault(principal, account, false) : undefined,
    object && reshareFault(grant, object),
    object && excludedColumnsFault(grant, object),
    object && unshareableFault(grant, object),
    directShareFault(grant),
  ].filter((each) => each !== undefined);
}

/** Why the constructs refuse a grant, if they do. */
export function refusalOf(grant: GrantTerms): Fault | undefined {
  const { principal, partition, object } = grant;
  const ofPrincipal = [formatFault(principal, partition), pathFault(principal)];
  return [...ofPrincipal, object && nestedCatalogRefusal(object), ...faultsOf(grant)]
    .find((each) => each?.isRefused);
}

/** Glue may take an S3 Tables catalog without its account, so that is not held against an id. */
export function accountFault(catalogId: string): Fault | undefined {
  const { account } = splitCatalogId(catalogId);
  if (!isLiteral(account) || isAccountId(account) || account.startsWith(S3_TABLES_CATALOG)) return undefined;
  const fix = 'Use the 12 digits of the account that owns it, in quotes.';
  return fault('catalog-id', 'object', 'that is no account id', fix);
}

/** The catalog of S3 Tables holds a catalog for each table bucket, and no database of its own. */
export function tableBucketFault(catalogId: string): Fault | undefined {
  if (splitCatalogId(catalogId).nested?.replace(/\/$/, '') !== S3_TABLES_CATALOG) return undefined;
  const fix = `Add the table bucket: <account>:${S3_TABLES_CATALOG}/<bucket>.`;
  return fault('catalog-id', 'object', 'that holds only table buckets, and no database', fix, { severity: 'warning' });
}

/** What names a catalog: a grant, its top-level `Catalog`, a legacy grant, or a tag, association or filter. */
export type CatalogUser = 'grant' | 'top-level' | 'legacy-grant' | 'definition';

function isNested(catalogId: string): boolean {
  return splitCatalogId(catalogId).nested !== undefined || catalogId.startsWith(S3_TABLES_CATALOG);
}

/**
 * Why the id of an S3 Tables or other nested catalog does not work in some place.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/s3-tables-grant-permissions.html
 */
export function nestedCatalogFault(catalogId: string, user: CatalogUser): Fault | undefined {
  if (!isNested(catalogId)) return undefined;
  const found = (severity: Fault['severity'], problem: string, fix: string): Fault =>
    fault('catalog-id', 'object', problem, fix, { severity });
  switch (user) {
    case 'grant':
      if (!catalogId.startsWith(S3_TABLES_CATALOG)) return undefined;
      return found('warning', "a grant names a nested catalog with its owner's account", 'Put <account>: before it.');
    case 'top-level':
      return found('error', 'the top-level Catalog takes only an account',
        'Leave it out, and use CatalogId in Resource.');
    case 'legacy-grant':
      return found('warning', 'a legacy grant in a nested catalog is reported to deploy and grant nothing',
        'Use an AWS::LakeFormation::PrincipalPermissions, which takes such an id.');
    case 'definition':
      return found('error', 'CloudFormation takes only ids of 12 characters in an LF-Tag, an association or a filter',
        'Do this with the Lake Formation API or console, which can name a nested catalog.');
  }
}

/** No template can create the tag or filter that such a grant would name. */
export function nestedCatalogRefusal({ kind, catalogId, tags }: CatalogObject): Fault | undefined {
  if (!isNested(catalogId)) return undefined;
  if (tags === undefined && kind !== 'data-filter') {
    const found = nestedCatalogFault(catalogId, 'grant');
    return found && { ...found, isRefused: true };
  }
  const problem = 'CloudFormation cannot hold LF-Tags or data filters in S3 Tables or any other nested catalog, '
    + 'since those types take only catalog ids of 12 characters';
  const fix = 'Grant on named tables and columns, or make the tag or filter and its grants through the API.';
  return fault('catalog-id', 'object', problem, fix);
}

function outside(accepted: readonly string[], permissions: readonly string[]): string[] {
  return permissions.filter((permission) => isLiteral(permission) && !accepted.includes(permission));
}

function linkPermissionFault({ principal, object, permissions }: GrantTerms): Fault | undefined {
  // Lake Formation itself gives this group ALL on new links under IAM-only defaults.
  const accepted = principal.kind === 'iam-allowed-principals' ? [...LINK_PERMISSIONS, 'ALL'] : LINK_PERMISSIONS;
  const refused = outside(accepted, permissions);
  if (!object || (refused.length === 0 && !isRestricted(object))) return undefined;
  const problem = `${describeObject(object)} is on a link, which takes only DESCRIBE and DROP as a whole`;
  const inTemplate = `Keep DESCRIBE on the link, and move ${listOf(refused) || 'the limit'} to the target.`;
  const fix = { inApp: 'Keep DESCRIBE on the link, and grant the rest on link.target.', inTemplate };
  // AWS does not list ALL for a link, and does not say that it is refused.
  const severity = refused.some((permission) => permission !== 'ALL') ? 'error' : 'warning';
  return fault('link-permission', 'permissions', problem, fix, { severity });
}

// https://docs.aws.amazon.com/lake-formation/latest/dg/lf-permissions-reference.html
function permissionFault({ permissions, on, account }: GrantTerms, object: CatalogObject): Fault | undefined {
  const accepted = on === 'view' ? VIEW_PERMISSIONS : acceptedOn(object);
  const mayBeNested = object.kind === 'catalog' && object.catalogId !== account && !isLiteral(object.catalogId);
  const refused = outside(mayBeNested ? [...accepted, ...NAMED_CATALOG_PERMISSIONS] : accepted, permissions);
  if (refused.length === 0) return undefined;

  // A name that is no permission at all has a rule of its own, which guesses what was meant.
  const misplaced = refused.filter((permission) => Object.hasOwn(LakePermission, permission));
  const rule = misplaced.length > 0 ? 'permission-mismatch' : 'unknown-permission';
  const what = on === 'view' ? 'a view' : describeObject(object);
  const isUnsettled = misplaced.length > 0 && outside(unsettledOn(object, on), misplaced).length === 0;
  const problem = `${listOf(refused)} cannot be granted on ${what}${isUnsettled ? ', as far as AWS documents' : ''}`;
  return fault(rule, 'permissions', problem, permissionFix(object, accepted, refused), {
    severity: isUnsettled ? 'warning' : 'error',
    isRefused: outside(acceptedOn(object), permissions).length > 0,
  });
}

/** The default catalog is reported to take DESCRIBE too, although no other permission on it implies that. */
function acceptedOn(object: CatalogObject): readonly string[] {
  return object.kind === 'catalog' ? [...new Set([...permissionsOn(object), 'DESCRIBE'])] : permissionsOn(object);
}

/** The permissions of which AWS's pages do not say whether the object takes them. */
function unsettledOn({ kind }: CatalogObject, on: GrantTerms['on']): readonly string[] {
  // Athena's views are replaced through ALTER.
  if (on === 'view') return ['ALTER'];
  // The default catalog and a nested one are each documented with only some of these.
  return kind === 'catalog' ? [...NAMED_CATALOG_PERMISSIONS, 'CREATE_LF_TAG'] : [];
}

function permissionFix(object: CatalogObject, accepted: readonly string[], refused: readonly string[]): Advice {
  const use = `Use ${listOf(accepted, 'or')}.`;
  const isForTables = object.kind === 'database' && outside(permissionsOn(allTablesOf(object)), refused).length === 0;
  return !isForTables ? use : {
    inApp: `${use} For its tables, grant on database.allTables().`,
    inTemplate: `${use} For its tables, grant on a table wildcard.`,
  };
}

function grantOptionFault({ permissions, grantable }: GrantTerms): Fault | undefined {
  const extra = outside(permissions, grantable);
  if (extra.length === 0 || !permissions.every(isLiteral)) return undefined;
  return fault('grant-option-not-granted', 'grantable', `${listOf(extra)} is grantable but not granted`, {
    inApp: 'Add it to permissions too, or take it out of grantablePermissions.',
    inTemplate: 'Add it to Permissions, or take it out of PermissionsWithGrantOption.',
  }, { severity: permissions.includes('ALL') ? 'warning' : 'error' });
}

// https://docs.aws.amazon.com/lake-formation/latest/dg/data-filtering-notes.html
function excludedColumnsFault(grant: GrantTerms, { columns }: CatalogObject): Fault | undefined {
  const { principal, account, grantable } = grant;
  if (columns?.mode !== 'exclude') return undefined;
  const fix = {
    inApp: 'List the columns to include instead.',
    inTemplate: 'Replace ColumnWildcard with ColumnNames, and list the columns to include.',
  };
  if (grantable.some(isLiteral)) {
    return fault('excluded-columns', 'object', 'the grant option cannot go with excluded columns', fix);
  }
  if (!isAccountOrWider(principal) || !isShareWith(principal, account)) return undefined;
  const problem = 'excluded columns cannot be shared with another account';
  return fault('excluded-columns', 'object', problem, fix, { isRefused: isOutside(principal, account) });
}

// https://docs.aws.amazon.com/lake-formation/latest/dg/regranting-shared-resources.html
function reshareFault({ principal, account }: GrantTerms, object: CatalogObject): Fault | undefined {
  const owner = ownerOf(object);
  const isToIam = principal.kind === 'iam-allowed-principals';
  if (!isToIam && !isShareWith(principal, account)) return undefined;
  if (!isAccountId(owner) || compare(owner, account) !== 'different') return undefined;
  const problem = `the resource belongs to account ${owner}, `
    + `and can be passed on only to named principals of ${account}`;
  const fix = `Make this grant in a stack of account ${owner}.`;
  return fault('reshare', 'principal', problem, fix, { isRefused: isToIam || isOutside(principal, account) });
}

function unshareableFault({ principal, account, permissions }: GrantTerms, object: CatalogObject): Fault | undefined {
  if (object.kind !== 'database' || !isShareWith(principal, account)) return undefined;
  const barred = permissions.filter((permission) => permission === 'ALL' || permission === 'DROP');
  if (barred.length === 0) return undefined;
  const isDocumented = principal.kind === 'account' || (principal.kind === 'organization' && barred.includes('DROP'));
  const problem = `${listOf(barred)} on a database cannot go to another account`;
  return fault('unshareable-permission', 'permissions', problem, 'Use ALTER, CREATE_TABLE or DESCRIBE.', {
    severity: isDocumented ? 'error' : 'warning',
    isRefused: isOutside(principal, account),
  });
}

// https://docs.aws.amazon.com/lake-formation/latest/dg/cross-account-named-resource.html
function directShareFault({ principal, account, grantable }: GrantTerms): Fault | undefined {
  if (!grantable.some(isLiteral) || !isIamIdentity(principal) || !isOutside(principal, account)) return undefined;
  const problem = 'a role or user of another account cannot be given the grant option';
  return fault('direct-share-grant-option', 'grantable', problem, {
    inApp: "Leave it out. If that account's administrators are to choose the readers, use LakePrincipal.account().",
    inTemplate: "Set PermissionsWithGrantOption to []. If that account's administrators are to choose the readers, "
      + 'grant to the account id.',
  });
}

/**
 * The cross-account version that a share needs in the granting account, outside hybrid access mode.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/optimize-ram.html
 */
export function versionToShare(principal: Principal, object?: CatalogObject, recipientsVersion: number = 1): number {
  const takesOnlyRam = principal.kind.startsWith('organization') || recipientsVersion >= 3;
  return isIamIdentity(principal) || (object?.tags !== undefined && takesOnlyRam) ? 3 : 1;
}
