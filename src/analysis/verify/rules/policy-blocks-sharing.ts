import { ANY_TABLE, arnsOf, displayArn, isKnown, listSome, remember, trustsService } from '../../../catalog';
import { grantFindingKey, guidePage, Problem, Rule } from '../../findings';
import { isResource, isShare, KnownGrant } from '../../model';
import { readCatalogPolicy } from '../../readers';
import { ComparedPlace, Comparison } from '../comparison';
import { holderOf, placeSite, where } from '../describe-account';

const [RAM, SHARE] = ['ram.amazonaws.com', 'glue:ShareResource'];

export const policyBlocksSharing: Rule<Comparison> = {
  name: 'policy-blocks-sharing',
  finds: `A share from a catalog whose Glue resource policy does not allow \`${SHARE}\` to \`${RAM}\`. A warning.`,
  why: 'Once a catalog has a policy, a share needs that statement. Otherwise the grant succeeds and shares nothing.',
  fix: 'Add the statement to the policy, and then make the shares again.',
  page: guidePage('hybrid-cross-account'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      const policy = readCatalogPolicy(place.catalog);
      if (!policy) continue;
      const answers = new Map<string, boolean>();
      const isRefused = (arn: string): boolean =>
        remember(answers, arn, () => trustsService(policy, RAM, SHARE, arn) === 'no');
      const refusedFor = (share: KnownGrant): string[] =>
        arnsOf(share, share.place.partition, ANY_TABLE).filter(isRefused);

      const grants = [...place.grants, ...place.live.grants.filter((grant) => !comparison.declares(grant))];
      const blocked = grants.filter(isKnown)
        .filter((grant) => goesThroughRam(grant, place) && refusedFor(grant).length > 0);
      if (blocked.length === 0) continue;
      const arns = [...new Set(blocked.flatMap(refusedFor))].map(displayArn);
      const recipients = [...new Set(blocked.map((share) => holderOf(share, place)))];
      yield {
        severity: 'warning',
        at: blocked.find(isResource) ?? placeSite(place),
        keys: blocked.map((share) => grantFindingKey(share)),
        message: `The Glue resource policy of ${where(place)} does not allow ${SHARE} to ${RAM} on ${listSome(arns)}, `
          + `which blocks sharing with ${listSome(recipients)}.`,
        fix: `Allow ${SHARE} to the service ${RAM} on the catalog, its databases and its tables, and save the policy `
          + 'with "aws glue put-resource-policy --enable-hybrid TRUE". Then make the shares again.',
      };
    }
  },
};

/** Before cross-account version 3, a share by tags rests on the policy alone. */
function goesThroughRam(grant: KnownGrant, { account, reading }: ComparedPlace): boolean {
  const { database, kind, catalogId } = grant.object;
  const isByTags = kind.startsWith('tagged-') && Number(reading.settings.Parameters?.CROSS_ACCOUNT_VERSION) >= 3;
  return isShare(grant) && catalogId === account && (database !== undefined || isByTags);
}
