import { keyText, objectKey, placeName, principalKey } from '../../catalog';
import { Finding, FindingKey, findingKeyOf, findingKeysOf, isGrant } from '../findings';
import { isResource, Site } from '../model';

const ON_LINKS = ['link-without-describe', 'link-without-target-grant'];
const MISNAMED = ['grant-in-wrong-catalog', 'grant-in-wrong-region', 'misspelled-table', 'wildcard-as-name'];

function keyOf({ place }: Site, { principal, object }: FindingKey): string {
  return keyText([placeName(place)], principal ? principalKey(principal) : [], object ? objectKey(object) : []);
}

/** Leaves out each finding that is a consequence of another, or that the same fix resolves. */
export function rootCausesOnly(findings: readonly Finding[]): Finding[] {
  const reportedBy = (rules: string[], severities = ['error', 'warning']): ((site: Site | undefined) => boolean) => {
    const reported = findings.filter(({ rule, severity }) => rules.includes(rule) && severities.includes(severity));
    const keys = new Set(reported.flatMap((finding) => findingKeysOf(finding).map((each) => keyOf(finding.at, each))));
    return (site) => site !== undefined && keys.size > 0 && keys.has(keyOf(site, findingKeyOf(site)));
  };
  const isUndeclared = reportedBy(['undeclared-grant', 'grant-at-risk']);
  const isLost = reportedBy(['missing-grant'], ['error']);
  const isBroken = reportedBy(['broken-link', 'link-chain']);
  const isToNobody = reportedBy(['deleted-principal']);
  const isOnNothing = reportedBy(['grant-on-missing-object']);
  const isExplained = reportedBy([...MISNAMED, 'regrant-exceeds-share']);

  const follows = ({ rule, at, related }: Finding): boolean => {
    if (isListedGrant(at) && isUndeclared(at)) return true;
    if (related && isListedGrant(related) && isUndeclared(related)) return true;
    if (ON_LINKS.includes(rule) && (isBroken(at) || isBroken(related))) return true;
    if (rule === 'undeclared-administrator') return isToNobody(at);
    if (rule === 'grant-on-missing-object') return isExplained(at) || isLost(at);
    if (rule === 'deleted-principal' || MISNAMED.includes(rule)) return false;
    return isListedGrant(at) && (isToNobody(at) || isOnNothing(at));
  };
  return findings.filter((finding) => !follows(finding));
}

function isListedGrant(site: Site): boolean {
  return isGrant(site) && !isResource(site);
}
