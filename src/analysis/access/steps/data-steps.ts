import { IdentityOptions } from './identity-steps';
import {
  allOf, authorize, compare, fileArnAt, GlueCall, Located, OTHER_FILE, ownerOf, parsePrincipal, Principal,
} from '../../../catalog';
import { Lake, RegisteredLocation, Site } from '../../model';
import { authorizerOf, bucketAt, DECRYPT, mayUseKey } from '../iam';
import { surelyHolds } from '../locations';
import { AccessModel } from '../model';
import { Reason } from '../right';
import { answerOfSteps, gapsIn, KeyStep, StepBase, StorageStep } from '../step';
import { Subject } from '../subjects';

/**
 * The keys of the encrypted catalogs that a call passes through.
 *
 * @see https://docs.aws.amazon.com/glue/latest/dg/encrypt-glue-data-catalog.html
 */
export function keySteps(lake: Lake, principal: Principal, call: GlueCall, objects: readonly Located[]): KeyStep[] {
  const isOnPath = ({ place }: Site): boolean => objects.some(({ object, region }) =>
    allOf(compare(place.account, ownerOf(object)), compare(place.region, region)) !== 'different');
  return lake.catalogEncryptions.filter((site) => !site.hasServiceRole && isOnPath(site)).map((site): KeyStep => {
    const { key, place: { account, region } } = site;
    const actions = /Create|Update/.test(call.name) ? [DECRYPT, 'kms:Encrypt', 'kms:GenerateDataKey'] : [DECRYPT];
    const { answer, isElsewhere } = useOfKey(lake, principal, key, actions);
    return {
      piece: 'key',
      answer: answer === 'no' && site.conditions.length > 0 ? 'cannot-tell' : answer,
      account,
      region,
      needs: actions.map((action) => ({ action, arn: key })),
      because: [{ basis: 'encryption', site }],
      isElsewhere,
    };
  });
}

type Use = Pick<StepBase, 'answer' | 'isElsewhere'>;

function useOfKey(lake: Lake, principal: Principal, key: string, actions: readonly string[]): Use {
  const isAllowedHere = lake.keys.find(key).length === 0
    && actions.every((action) => authorizerOf(lake, principal)({ action, arn: key }).answer === 'yes');
  const isElsewhere = isAllowedHere || !lake.roles.creates(principal);
  return { answer: mayUseKey(lake, principal, key, actions), isElsewhere };
}

/**
 * How a query reaches a table's files: as the role of a registered location, or else as the principal itself. A view has
 * no files. Nor is there a step where the owner's templates are unread, which the step for the share says.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/hybrid-access-workflow.html
 */
export function storageStep(
  model: AccessModel, principal: Principal, table: Subject, { isIamOnly, given }: IdentityOptions,
): StorageStep | undefined {
  const { lake, locations } = model;
  const files = locations.filesOf(table);
  const owner = ownerOf(table.object);
  if (files.kind === 'none' || (owner !== principal.account && !model.regrants.showsOwnerOf(table))) return undefined;
  const step = { piece: 'storage' as const, account: owner, region: table.region };
  const reasonsOf = (sites: readonly RegisteredLocation[]): Reason[] => sites.map((site) => ({ basis: 'location', site }));
  const address = files.kind === 'stated' ? files.addresses[0] : files.kind === 'unread' ? files.databaseAddress : undefined;
  const asItself = (): Omit<StorageStep, 'piece' | 'cause' | 'account'> | undefined =>
    address === undefined ? undefined : readingFiles(lake, principal, address, owner);

  const hybrid = locations.mayBeHybrid(table) ? locations.over(table).filter((each) => each.mayBeHybrid) : [];
  if (hybrid.length > 0 && model.controlOf(table).by === 'both' && !model.isOptedIn(principal, table)) {
    const own = asItself();
    if (own?.answer === 'yes') return { ...step, ...own, cause: 'hybrid' };
    return { ...step, answer: 'cannot-tell', cause: 'hybrid', because: reasonsOf(hybrid.slice(0, 1)) };
  }
  const site = locations.unregisteredBucketOf(table);
  if (site) return { ...step, answer: 'cannot-tell', cause: 'table-bucket', because: [{ basis: 'bucket', site }] };
  if (files.kind === 'table-bucket' && locations.over(table).length > 0) {
    return { ...step, answer: 'yes', cause: 'registered', because: reasonsOf(locations.over(table)) };
  }

  const holders = address === undefined || isIamOnly ? [] : locations.holding(address, table, given);
  const nearest = holders.at(-1);
  if (address !== undefined && nearest && surelyHolds(nearest, address, given)) {
    const because = reasonsOf([nearest]);
    const byRoles = holders.map(({ roleArn }) => readingFiles(lake, parsePrincipal(roleArn ?? ''), address, owner));
    const worst = gapsIn(byRoles.map((each) => ({ ...step, ...each })))[0] ?? byRoles.find(({ answer }) => answer !== 'yes');
    return worst ? { ...step, ...worst, cause: 'location-role', because } : { ...step, answer: 'yes', cause: 'registered', because };
  }
  const own = files.kind === 'stated' ? asItself() : undefined;
  if (!own) return { ...step, answer: 'cannot-tell', cause: 'unread-location', because: [], isElsewhere: true };
  if (!nearest) return { ...step, ...own, cause: isIamOnly ? 'iam-only' : 'unregistered' };
  const answer = own.answer === 'yes' ? 'yes' : 'cannot-tell';
  return { ...step, ...own, answer, cause: 'maybe-registered', isElsewhere: false };
}

/** Whether a role or user can list, read and decrypt the files at an address. */
function readingFiles(
  lake: Lake, principal: Principal, address: string, owner: string,
): Omit<StorageStep, 'piece' | 'cause' | 'account'> {
  const buckets = lake.storage.bucketsAt(address);
  const partition = buckets[0]?.place.partition ?? principal.partition ?? 'aws';
  const file = fileArnAt(address, partition, OTHER_FILE);
  // Lake Formation has no part in data that is not in S3.
  if (file === undefined) return { answer: 'cannot-tell', address, because: [], isElsewhere: true };
  const onFiles = [{ action: 's3:GetObject', arn: file }, { action: 's3:ListBucket', arn: file.split('/')[0] }];
  const [caller, bucket] = [lake.roles.callerOf(principal), bucketAt(lake, address, owner)];
  const verdicts = onFiles.map((need) => authorize(caller, need, bucket));
  const keys = buckets.flatMap(({ key }) => key ?? []);
  const uses: Use[] = [
    ...verdicts.map(({ answer, cause }) => ({ answer, isElsewhere: cause === 'unread' })),
    ...keys.map((key) => useOfKey(lake, principal, key, [DECRYPT])),
  ];
  return {
    answer: answerOfSteps(uses),
    address,
    needs: [...onFiles, ...keys.map((arn) => ({ action: DECRYPT, arn }))],
    lacksOnlyKey: answerOfSteps(verdicts) !== 'no',
    because: buckets.slice(0, 1).map((site) => ({ basis: 'bucket', site })),
    isElsewhere: uses.every(({ answer, isElsewhere }) => answer === 'yes' || isElsewhere),
  };
}
