import { compare, isOpaque, opaque, quote } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake, Site } from '../../model';
import { nameOf } from '../../wording';

const ANY_ARN = `arn:${opaque('any ARN', 'rest')}`;

export const locationArn: Rule = {
  name: 'location-arn',
  finds: 'A registered or granted location that is no well-formed ARN, such as an `s3://` address or a bucket name (an error), or that ends in a wildcard (a warning).',
  why: 'Lake Formation takes only ARNs, and a location already covers all that is below it.',
  fix: 'Write `arn:aws:s3:::bucket/prefix`.',
  page: guidePage('lf-permissions-reference'),
  *check(lake: Lake): Generator<Problem> {
    for (const site of [...lake.declared, ...lake.knownGrants.filter(({ object }) => object.kind === 'location')]) {
      const arn = site.object.locationArn;
      if (arn === undefined) continue;
      const said = `${nameOf(site)} names the location ${quote(arn)}`;
      if (isMalformed(arn) || startsWithName(lake, site, arn)) {
        const fix = "Write arn:${AWS::Partition}:s3:::<bucket>/<prefix>. A bucket's Ref is only its name.";
        yield { severity: 'error', at: site, message: `${said}, which is no well-formed ARN.`, fix };
      } else if (/^arn:[^:]+:s3:::.*\*$/.test(arn)) {
        yield { severity: 'warning', at: site, message: `${said}, but a location is a prefix and not a pattern.`, fix: 'Remove the "/*" at its end.' };
      }
    }
  },
};

/** Whether a text that starts with an unknown is still known to start with a bucket's name, an account or a Region. */
function startsWithName(lake: Lake, { place }: Site, arn: string): boolean {
  if (arn.startsWith('arn:')) return false;
  return lake.storage.bucketsAt(arn).length > 0 || arn.startsWith(place.account) || arn.startsWith(place.region);
}

/** Other services are let through: S3 Tables buckets and Glue connections can be registered too. */
function isMalformed(arn: string): boolean {
  const [scheme, , service, region, account, ...rest] = arn.split(':');
  if (scheme !== 'arn') return !isOpaque(scheme.split('/')[0]) || compare(arn, ANY_ARN) === 'different';
  if (service === '') return true;
  // An unknown part may hold the missing colons.
  if (rest.length === 0) return !isOpaque(arn);
  const [bucket] = rest.join(':').split('/');
  return bucket === '' || (service === 's3' && bucket !== 'accesspoint' && (region + account !== '' || /[:\s]/.test(bucket)));
}
