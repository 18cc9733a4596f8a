import { AccessModel } from './model';
import { Reason } from './right';
import { Subject } from './subjects';
import {
  Answer, answerFor, Authorization, authorize, compare, IamNeed, isLakeServiceLinkedRole, matchesResource,
  mayAllowAnywhere, ownerOf, parsePrincipal, PolicyResource, Principal, remember, s3PathOf,
  tableBucketOf, trustsService, uniqueBy, unreadStatement, worstAnswer,
} from '../../catalog';
import {
  asTable, coexist, IamCaller, isAwsManagedKey, Lake, PlacedStatement, RegisteredLocation, Site, siteKey,
} from '../model';

export type Verdict = Authorization<PlacedStatement>;

export const DECRYPT = 'kms:Decrypt';
export const GET_OBJECT = 's3:GetObject';
export const GET_TABLE_DATA = 's3tables:GetTableData';

const verdictsByCaller = new WeakMap<IamCaller, Map<string, Map<string, Verdict>>>();

/** IAM's verdicts on calls that no resource's own policy has a say in. A reader's queries share most of their needs. */
export function authorizerOf({ roles }: Lake, principal: Principal): (need: IamNeed) => Verdict {
  const caller = roles.callerOf(principal);
  const byAction = remember(verdictsByCaller, caller, () => new Map());
  return (need) => remember(remember(byAction, need.action, () => new Map()), need.arn, () => authorize(caller, need));
}

/** Whether the inputs give a principal any statement that may allow one of some actions, on whatever resource. */
export function mayCallAny({ roles }: Lake, principal: Principal, actions: readonly string[]): boolean {
  return actions.some((action) => mayAllowAnywhere(roles.callerOf(principal), action));
}

/** Every policy of a principal that allows a call. A verdict names only the first that settles it. */
export function policiesAllowing({ roles }: Lake, principal: Principal, { action, arn }: IamNeed): Site[] {
  return roles.callerOf(principal).policies.naming(action)
    .filter(({ effect, unread }) => effect === 'Allow' && !unread)
    .filter(({ resources }) => matchesResource(resources, arn) === 'same')
    .flatMap(({ site }) => site ?? []);
}

/** A bucket as IAM sees it. One that the inputs do not create is taken to be where its policy is, or else `owner`'s. */
export function bucketAt({ storage }: Lake, address: string, owner: string): PolicyResource<PlacedStatement> {
  const policy = storage.policyOf(s3PathOf(address)?.bucket ?? '');
  const site = storage.bucketsAt(address)[0] ?? policy[0]?.site;
  return { account: site?.place.account ?? owner, policy, mustDelegate: false };
}

/** A table of S3 Tables as IAM sees it. Where the inputs do not create the table, `id` stands for the end of its ARN. */
export function s3TableOf(
  { lake, locations }: AccessModel, table: Subject, id: string,
): { arn: string; resource: PolicyResource<PlacedStatement> } {
  const account = ownerOf(table.object);
  const partition = lake.templates[0]?.place.partition ?? 'aws';
  const bucketArn = `arn:${partition}:s3tables:${table.region}:${account}:bucket/${tableBucketOf(table.object.catalogId)}`;
  const own = asTable(table.definition)?.s3TableArn;
  const arn = own?.startsWith(bucketArn) ? own : `${bucketArn}/table/${id}`;
  const policy = lake.storage.s3TablesPolicyOf(bucketArn, arn, locations.tableBucketOf(table) !== undefined);
  return { arn, resource: { account, policy, mustDelegate: false } };
}

/**
 * Whether a role or user may take each of some actions on a key. KMS grants, which no template holds, are not counted.
 *
 * @param key the ARN of a key or of an alias
 * @see https://docs.aws.amazon.com/kms/latest/developerguide/key-policy-default.html
 */
export function mayUseKey(lake: Lake, principal: Principal, key: string, actions: readonly string[]): Answer {
  const account = key.split(':')[4] ?? key;
  if (isAwsManagedKey(key)) {
    // The policy of such a key allows all of its account, through its service, and no one else.
    // https://docs.aws.amazon.com/lake-formation/latest/dg/register-encrypted.html
    if (isLakeServiceLinkedRole(principal)) return 'no';
    return principal.account === undefined ? 'cannot-tell' : answerFor(compare(principal.account, account));
  }
  const caller = lake.roles.callerOf(principal);
  const answers = lake.keys.arnsOf(key).flatMap((arn): Answer[] => {
    // A policy names a key by its own ARN, which an alias from elsewhere does not tell.
    if (arn.includes(':alias/')) return ['cannot-tell'];
    const created = lake.keys.find(arn).map(({ policy }) => policy);
    return (created.length > 0 ? created : [[unreadStatement({ kind: 'resource' })]]).map((policy) => {
      const resource = { account, policy, mustDelegate: true };
      return worstAnswer(actions.map((action) => authorize(caller, { action, arn }, resource).answer));
    });
  });
  // A condition chooses among the forms of a key.
  return answers.every((answer) => answer === answers[0]) ? answers[0] : 'cannot-tell';
}

export const LAKE_FORMATION = 'lakeformation.amazonaws.com';

/** Whether a location's role lets Lake Formation take an action of STS on it. */
export function trustsLakeFormation({ roles }: Lake, location: RegisteredLocation, action: string): Answer {
  const role = roles.find(parsePrincipal(location.roleArn ?? ''));
  return role && coexist(role, location) ? trustsService(role.trust, LAKE_FORMATION, action) : 'cannot-tell';
}

/** The policies that some verdicts rest on. */
export function policiesBehind(verdicts: readonly Verdict[]): Reason[] {
  const sites = new Set<Site>();
  for (const { allows, denies } of verdicts) {
    for (const { site } of denies.length > 0 ? [...denies, ...allows] : allows) if (site) sites.add(site);
  }
  return (sites.size > 1 ? uniqueBy(sites, siteKey) : [...sites]).map((site) => ({ basis: 'policy', site }));
}
