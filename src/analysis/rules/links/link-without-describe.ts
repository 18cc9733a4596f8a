import {
  Advice, comparePrincipals, describePrincipal, isAccountOrWider, isOutside, keyText, ownerOf, Principal, principalKey,
  reaches,
} from '../../../catalog';
import { Links } from '../../access';
import { BY_LINK, guidePage, Problem, Rule, severityOfAbsence } from '../../findings';
import { Grant, KnownGrant, Lake, Link, siteKey } from '../../model';
import { describeGrant, describeLink, Edit, isDivided } from '../../wording';

export const linkWithoutDescribe: Rule = {
  name: 'link-without-describe',
  finds: `A link that nobody can see, or a principal who is granted a link's target in another account or Region and can see no link to it. ${BY_LINK}`,
  why: 'A new link is visible only to its creator and to administrators, and a grant on the target gives nothing on the link.',
  fix: 'Grant DESCRIBE on the link.',
  page: guidePage('granting-link-permissions'),
  *check(lake: Lake): Generator<Problem> {
    const unseen = new Set(lake.links.filter((link) => !Links.of(lake).isSeen(link) && !isReportedElsewhere(lake, link)));
    for (const link of unseen) yield nobodySees(lake, link);

    const reported = new Set<string>();
    for (const grant of lake.knownGrants) {
      const link = grant.isDirect ? undefined : linkHiddenFrom(lake, grant);
      if (!link || unseen.has(link)) continue;
      const key = keyText(principalKey(grant.principal), [siteKey(link)]);
      if (reported.has(key)) continue;
      reported.add(key);
      yield {
        severity: severityOfAbsence(link),
        at: grant,
        related: link,
        keys: [{ principal: grant.principal, object: link.object }],
        message: `${describeGrant(grant)}, who cannot see ${describeLink(link)} or any other link to it.`,
        fix: [
          ...describeFix(link, grant.principal),
          {
            inApp: 'If it queries the target without a link, grant with link.target.grants instead.',
            inTemplate: 'If it queries the target without a link, acknowledge this finding.',
          },
        ],
      };
    }
  },
};

/** A link inside a database link has a finding of its own, as has a grant on a link that gives nothing. */
function isReportedElsewhere(lake: Lake, link: Link, principal?: Principal): boolean {
  if (lake.databaseLinkAround(link, link)) return true;
  return lake.grantsOnLink(link).some((grant) => !principal || comparePrincipals(grant.principal, principal) !== 'different');
}

/** It leaves the target alone, so that it widens nothing. */
function describeFix(link: Link, principal: Principal | undefined): Array<Advice | Edit> {
  return ['Grant DESCRIBE on the link:', { kind: 'grant', principal, on: link, permission: 'DESCRIBE' }];
}

function nobodySees(lake: Lake, link: Link): Problem {
  const reader = lake.grantsNear(link.target.object).alike.find((grant) => isReaderOf(grant, link))?.principal;
  const waiting = reader ? `, not even ${describePrincipal(reader)}, who is granted its target` : '';
  const fix: Array<Advice | Edit> = link.marker && !reader && !isDivided(lake, link.target)
    ? ['Give it a reader:', { kind: 'read', link }]
    : describeFix(link, reader);
  return {
    severity: severityOfAbsence(link),
    at: link,
    message: `No principal holds DESCRIBE on ${describeLink(link)}${waiting}.`,
    fix: link.marker ? [...fix, 'If another app grants on it, set linkGrantsManagedElsewhere: true.'] : fix,
  };
}

/** Whether the grant gives the link's target to someone of the link's account. */
function isReaderOf(grant: Grant, link: Link): boolean {
  const { principal } = grant;
  const { account } = link.place;
  const isLocal = principal.account === account || (grant.place.account === account && !isOutside(principal, account));
  return isLocal && !isAccountOrWider(principal) && reaches(grant, link.target) === 'same';
}

/** A link to the grant's object in another account or Region, where its principal can see no link to that object. */
function linkHiddenFrom(lake: Lake, grant: KnownGrant): Link | undefined {
  const links = Links.of(lake).near(grant.object, grant.principal);
  if (!links.alike.some((link) => isReaderOf(grant, link))) return undefined;
  let hidden: Link | undefined;
  const isSeen = links.some((link) => {
    if (reaches(grant, link.target) === 'different' || isOutside(grant.principal, link.place.account)) return false;
    // Most engines name a nested catalog of their own account without a link.
    const isRemote = ownerOf(link.target.object) !== ownerOf(link.object) || link.target.region !== link.region;
    if (isRemote && isReaderOf(grant, link) && !hidden?.marker) hidden = link;
    return Links.of(lake).maySee(link, grant.principal) || isReportedElsewhere(lake, link, grant.principal);
  });
  return isSeen ? undefined : hidden;
}
