import { CfnResource, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { asConstructsSpell } from './raw-references';
import {
  CatalogObject, describeObject, describePrincipal, isAccountId, isAccountOrWider, listOf, objectKey, Principal,
  principalKey,
} from '../../../catalog';
import { isDeferred, Symbols } from '../cdk';
import { Grantee } from '../iam/grantee';
import { BoundResource } from '../resources';

/** One construct's request that a principal hold permissions on a resource. */
export interface GrantRequest {
  readonly asker: IConstruct;
  /** The stack whose template gets the grant. */
  readonly holder: Stack;
  readonly grantee: Grantee;
  readonly resource: BoundResource;
  readonly permissions: readonly string[];
  readonly grantable: readonly string[];
  readonly logicalId?: string;
  readonly removalPolicy?: RemovalPolicy;
  /** Resources that the grant does not name, and without which this request lapses. Asked at synth. */
  readonly onlyWith?: () => CfnResource[];
}

/** A request with its principal and object in symbolic text, and the key that they make. */
export interface Claim extends GrantRequest {
  readonly principal: Principal;
  readonly object: CatalogObject;
  readonly principalKey: string[];
  readonly objectKey: string[];
}

/** A request's grantee, or the role or user that its raw reference names. */
export function granteeOf({ holder, grantee }: GrantRequest): Grantee {
  return grantee.spelled(asConstructsSpell(holder, grantee.identifier));
}

/** The claim that requests are merged and checked by. */
export function claimOf(request: GrantRequest): Claim {
  const { holder, resource } = request;
  const symbols = Symbols.inApp(holder);
  const principal = granteeOf(request).principal(symbols);
  const database = resource.database && asConstructsSpell(holder, resource.database);
  const object = symbols.object(database === resource.database ? resource : { ...resource, database });
  return keyed(request, symbols, principal, object);
}

/** The claim that a logical ID is made from. It takes a raw reference as it is written. */
export function deployedClaimOf(request: GrantRequest): Claim {
  const symbols = Symbols.asDeployed(request.holder);
  return keyed(request, symbols, request.grantee.principal(symbols), symbols.object(request.resource));
}

function keyed(request: GrantRequest, symbols: Symbols, principal: Principal, object: CatalogObject): Claim {
  const account = provenAccount(request, principal);
  const own = (key: string[]): string[] => symbols.ownKey(key, account);
  // A spread that gains properties is several times slower and larger in V8, and one of these is kept for every request.
  return Object.assign({}, request, { principal, object, principalKey: own(principalKey(principal)), objectKey: own(objectKey(object)) });
}

/**
 * The account of the stack that holds the grant, if it is known. For a stack with no `env` it is the principal's
 * account if the grant is on a link or in a named catalog, because only the stack's own principals can be given those.
 */
export function provenAccount({ holder, resource }: GrantRequest, principal: Principal): string | undefined {
  if (!isDeferred(holder.account)) return holder.account;
  const isGivenAway = !isAccountOrWider(principal) && (resource.isLink || isAccountId(resource.catalogId));
  return isGivenAway && isAccountId(principal.account ?? '') ? principal.account : undefined;
}

/** "Stack/Set asks for SELECT on table 'a.b' for role c". */
export function describeClaim(claim: Claim): string {
  return `${claim.asker.node.path} asks for ${listOf(claim.permissions)} on ${describeObject(claim.object)} for ${describePrincipal(claim.principal)}`;
}
