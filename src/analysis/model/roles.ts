import { Site } from './site';
import { Matches, SymbolIndex } from './symbol-index';
import {
  awsManagedPolicy, compare, groupBy, isIamIdentity, parsePrincipal, PolicyJudge, Principal, principalId, remember,
  ResourcePolicy, Statement, uniqueBy,
} from '../../catalog';

/** A role, a user or a group. */
export interface PolicyHolder extends Site {
  /** Its `attachmentKey`. */
  readonly key: string;
  readonly managedPolicyArns: readonly string[];
  readonly inlinePolicies: readonly Policy[];
}

/** A role or a user. */
export interface Identity extends PolicyHolder {
  readonly principal: Principal;
  readonly boundaryArn?: string;
}

export interface Role extends Identity {
  readonly trust: ResourcePolicy;
}

export interface Membership extends Site {
  /** Both are an `attachmentKey`. */
  readonly user: string;
  readonly group: string;
}

export interface Policy extends Site {
  /** Set on a managed policy. */
  readonly arn?: string;
  /** The `attachmentKey` of each role, user and group that it attaches itself to. */
  readonly attachedTo: readonly string[];
  readonly statements: readonly Statement[];
  /** False where some of its statements could not be read. */
  readonly isComplete: boolean;
}

/** What a reader finds of IAM. */
export interface IamContents {
  readonly roles?: readonly Role[];
  readonly users?: readonly Identity[];
  readonly groups?: readonly PolicyHolder[];
  readonly memberships?: readonly Membership[];
  readonly policies?: readonly Policy[];
}

/** Each of its statements says which policy it is in. */
type RoleStatement = Statement & { readonly site: Site };

export type RoleJudge = PolicyJudge<RoleStatement>;

/** A policy that may apply to someone. */
interface Applied {
  readonly policy: Policy;
  readonly isCertain: boolean;
}

/** How a policy names what it is attached to. IAM ignores the case of names. */
export function attachmentKey(kind: string, name: string): string {
  return `${kind}/${name.toLowerCase()}`;
}

/** The roles and users that the inputs create, and the policies that they attach to anyone. */
export class Roles {
  private readonly roles: ReadonlyMap<string, Role>;
  /** An identity, a group or a policy with an undecided `Fn::If` is there in two forms. */
  private readonly identities: ReadonlyMap<string, Identity[]>;
  private readonly groups: ReadonlyMap<string, PolicyHolder[]>;
  private readonly managedByArn: ReadonlyMap<string | undefined, Policy[]>;
  private readonly attached = new SymbolIndex<Policy>();
  private readonly attachedIncomplete = new SymbolIndex<Policy>();
  private readonly memberships = new SymbolIndex<Membership>();
  private readonly judges = new Map<string, RoleJudge>();

  constructor(contents: readonly IamContents[]) {
    const roles = contents.flatMap((each) => each.roles ?? []);
    const users = contents.flatMap((each) => each.users ?? []);
    const policies = contents.flatMap((each) => each.policies ?? []);
    this.roles = new Map(roles.map((role) => [principalId(role.principal), role]));
    this.identities = groupBy([...roles, ...users], ({ principal }) => principalId(principal));
    this.groups = groupBy(contents.flatMap(({ groups = [] }) => groups), ({ key, place }) => `${place.account} ${key}`);
    this.managedByArn = groupBy(policies, ({ arn }) => arn);
    for (const policy of policies) {
      for (const key of policy.attachedTo) {
        this.attached.add([key], policy);
        if (!policy.isComplete) this.attachedIncomplete.add([key], policy);
      }
    }
    for (const membership of contents.flatMap((each) => each.memberships ?? [])) {
      this.memberships.add([membership.user], membership);
    }
  }

  public find(principal: Principal): Role | undefined {
    return this.roles.get(principalId(principal));
  }

  public get all(): Iterable<Role> {
    return this.roles.values();
  }

  /** Whether the inputs create this role or user. */
  public creates(principal: Principal): boolean {
    return this.identities.has(principalId(principal));
  }

  /** Every role and user that the inputs create, or attach a policy to. */
  public get principals(): Principal[] {
    const named = [...this.attached.find([undefined])].flatMap(({ attachedTo, place: { partition, account } }) =>
      attachedTo.map((key) => parsePrincipal(`arn:${partition}:iam::${account}:${key}`)));
    const created = [...this.identities.values()].map(([{ principal }]) => principal);
    return uniqueBy([...created, ...named.filter(isIamIdentity)], principalId);
  }

  /** Judges by the statements that may apply, which are all of them only for an identity that the inputs create. */
  public judgeOf(principal: Principal): RoleJudge {
    return remember(this.judges, principalId(principal), () => {
      if (!isIamIdentity(principal)) return judgeBy([undefined]);
      const account = principal.account ?? '';
      const key = attachmentKey(principal.kind, principal.name);
      const ofGroups = this.memberships.find([key]).filter((each) => mayBeIn(each, account)).flatMap((membership) => {
        const isMember = membership.user === key && membership.conditions.length === 0;
        const { group } = membership;
        const own = this.policiesOf(group, account, this.groups.get(`${account} ${group}`));
        const policies = [...own, ...this.maybeAttachedTo(group, account)];
        return policies.map((each) => each && { ...each, isCertain: each.isCertain && isMember });
      });
      const own = this.policiesOf(key, account, this.identities.get(principalId(principal)));
      const isComplete = areComplete([...own, ...ofGroups])
        && !this.attachedIncomplete.find([key]).some((policy) => mayBeIn(policy, account));
      // Any policy may be attached to a role whose name is wholly unknown, so those are read last.
      const more = (): RoleStatement[] => statementsOf([...this.maybeAttachedTo(key, account), ...ofGroups]);
      return new PolicyJudge(statementsOf(own), isComplete, more);
    });
  }

  /** A judge for each permissions boundary that the inputs may give an identity. It allows what the boundary does. */
  public boundariesOf(principal: Principal): RoleJudge[] {
    return (this.identities.get(principalId(principal)) ?? []).flatMap((identity) =>
      identity.boundaryArn === undefined ? [] : judgeBy(this.managed(identity.boundaryArn, identity, true)));
  }

  /** Undefined stands for those that the inputs do not hold. */
  private policiesOf(key: string, account: string, forms: readonly PolicyHolder[] = []): Array<Applied | undefined> {
    const isCertain = forms.length === 1;
    const own = forms.flatMap((holder) => [
      ...holder.inlinePolicies.map((policy) => ({ policy, isCertain: policy.conditions.length === 0 })),
      ...holder.managedPolicyArns.flatMap((arn) => this.managed(arn, holder, isCertain)),
    ]);
    return [...forms.length > 0 ? own : [undefined], ...applying(this.attached.find([key]).alike, key, account)];
  }

  /** Those that are attached to a name which may turn out to be this one. */
  private maybeAttachedTo(key: string, account: string): Applied[] {
    return applying(this.attached.find([key]), key, account).filter(({ policy }) => !policy.attachedTo.includes(key));
  }

  private managed(arn: string, holder: Site, isCertain: boolean): Array<Applied | undefined> {
    const statements = awsManagedPolicy(arn);
    if (statements) return [{ policy: { ...holder, statements, isComplete: true, attachedTo: [] }, isCertain }];
    const forms = this.managedByArn.get(arn);
    return forms?.map((policy) => ({ policy, isCertain: isCertain && policy.conditions.length === 0 })) ?? [undefined];
  }
}

function mayBeIn({ place }: Site, account: string): boolean {
  return compare(place.account, account) !== 'different';
}

function applying(attached: Matches<Policy>, key: string, account: string): Applied[] {
  return attached.filter((policy) => mayBeIn(policy, account))
    .map((policy) => ({ policy, isCertain: policy.conditions.length === 0 && policy.attachedTo.includes(key) }));
}

function statementsOf(policies: ReadonlyArray<Applied | undefined>): RoleStatement[] {
  return policies.filter((each) => each !== undefined).flatMap(({ policy: site, isCertain }) =>
    site.statements.map((each) => ({ ...each, site, isConditional: each.isConditional || !isCertain })));
}

function areComplete(policies: ReadonlyArray<Applied | undefined>): boolean {
  return policies.every((each) => each?.policy.isComplete);
}

function judgeBy(policies: ReadonlyArray<Applied | undefined>): RoleJudge {
  return new PolicyJudge(statementsOf(policies), areComplete(policies));
}
