import { CatalogObject, Located, Place } from '../../catalog';
import { Finding } from '../findings';
import { DataFilter, Grant, KnownGrant, Link, RegisteredLocation, Resource, Tag, TagAssociation } from '../model';
import { TemplateSource } from '../template';

/** What is set on a resource's L1, beyond what its construct can say. */
export interface Amendments {
  /** By path within the resource. An undefined value is a deletion. */
  readonly overrides: Array<[string[], unknown]>;
  readonly metadata: Map<string, unknown>;
}

interface Adopted<T> extends Amendments {
  readonly site: T;
  /** The thing itself, or what is granted on or tagged, as written. */
  readonly object: CatalogObject;
  /** The name of a member of `RemovalPolicy`. */
  readonly removalPolicy?: string;
}

export interface AdoptedLink extends Adopted<Link> {
  readonly target: CatalogObject;
  /** Left out where it is the link's own. */
  readonly targetRegion?: string;
}

export interface AdoptedGrant extends Adopted<KnownGrant> {
  readonly principal: string;
  /** The link of the same unit that it is on. */
  readonly link?: AdoptedLink;
  /** Set on a grant that is imported in place of legacy ones. Its site is then all of those, merged. */
  readonly successor?: { readonly logicalId: string; readonly replaces: ReadonlyArray<Grant & Resource> };
}

/** What CloudFormation can import beside links and grants. An association has one tag, and at most one column. */
export type Definition = Tag | DataFilter | RegisteredLocation | TagAssociation;

export interface AdoptedLocation extends Adopted<RegisteredLocation> {
  readonly kind: 'location';
  readonly bucketArn: string;
  readonly prefix?: string;
  /** Left out for the service-linked role. */
  readonly roleArn?: string;
}

export type AdoptedDefinition =
  | Adopted<Tag> & { readonly kind: 'tag' }
  | Adopted<DataFilter> & { readonly kind: 'filter' }
  | AdoptedLocation
  | Adopted<TagAssociation & Located> & { readonly kind: 'association'; readonly key: string; readonly value: string };

export type Member = AdoptedLink | AdoptedGrant | AdoptedDefinition;

/** Anything that is either adopted or left. */
export type Candidate = Link | Grant | Definition;

/** What one generated class holds: a template's links and grants, or a new stack's worth of an account. */
export interface Unit {
  readonly name: string;
  readonly place: Place;
  /** The template that holds its members now. A unit without one is read from an account, and must be imported. */
  readonly source?: TemplateSource;
  /** Set on a unit that is imported into its template's stack, in place of legacy grants. */
  readonly legacy?: {
    readonly logicalIds: readonly string[];
    /** The resources and outputs that wait for one of them or refer to it. */
    readonly dependents: readonly string[];
  };
  readonly links: readonly AdoptedLink[];
  readonly definitions: readonly AdoptedDefinition[];
  readonly grants: readonly AdoptedGrant[];
}

/** Whether its members enter their stack by `cdk import`. */
export function isImported({ source, legacy }: Unit): boolean {
  return source === undefined || legacy !== undefined;
}

export function membersOf({ links, definitions, grants }: Unit): Member[] {
  return [...links, ...definitions, ...grants];
}

/** Something that is not adopted, and stays as it is. */
export interface NotAdopted {
  readonly site: Candidate;
  readonly reason: string;
  /** True if it needs no adopting, so that leaving it out does not make the adoption incomplete. */
  readonly isSettled: boolean;
  /** Whether a template among the inputs holds it, or may. If so, no other stack may hold it. */
  readonly isHeld?: boolean;
}

export interface Adoption {
  readonly units: readonly Unit[];
  readonly left: readonly NotAdopted[];
  /** How many real databases and tables the accounts hold. The code only names them. */
  readonly named: { readonly databases: number; readonly tables: number };
  /** Errors that the lake has already. The code acknowledges them, so that it synthesizes. */
  readonly acknowledged: readonly Finding[];
  /** Errors in what stays in the templates, which fail synth once the checks are on. */
  readonly outstanding: readonly Finding[];
}
