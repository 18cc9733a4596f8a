import { movedToTarget } from './misplaced-grants';
import { compare, display, reaches } from '../../../catalog';
import { Links, Queries } from '../../access';
import { BY_LINK, guidePage, Problem, Rule, severityOfAbsence } from '../../findings';
import { KnownGrant, Lake, Link } from '../../model';
import { describeGrant, describeLink } from '../../wording';

export const grantInWrongRegion: Rule = {
  name: 'grant-in-wrong-region',
  finds: `A grant on a link's target that is made outside the target's Region. ${BY_LINK}`,
  why: 'A grant has no Region of its own, and acts where its stack is.',
  fix: "Move it to a stack in the target's Region.",
  page: guidePage('setup-cross-region-access'),
  *check(lake: Lake): Generator<Problem> {
    const places = [...lake.templates.map(({ place }) => place), ...lake.links.map(({ target }) => target)];
    if (places.every(({ region }) => region === places[0].region)) return;
    for (const grant of lake.knownGrants) {
      const link = linkMissedBy(lake, grant);
      if (!link) continue;
      const region = display(link.target.region);
      yield {
        severity: severityOfAbsence(link),
        at: grant,
        related: link,
        message: `${describeGrant(grant)} in ${display(grant.region)}, but the target of ${describeLink(link)} is in ${region}. `
          + 'A grant acts only in the Region of its stack.',
        fix: [`Remove it, and make the same grant in ${region}:`, ...movedToTarget(lake, grant, link)],
      };
    }
  },
};

/** A link whose target the grant would reach from the right Region, where nothing of that name is known in its own. */
function linkMissedBy(lake: Lake, grant: KnownGrant): Link | undefined {
  const links = Links.of(lake).near(grant.object, grant.principal);
  const missed = links.alike.find((link) =>
    link.place.account === grant.place.account
    && compare(link.target.region, grant.region) === 'different'
    && reaches({ ...grant, region: link.target.region }, link.target) === 'same'
    && (link.region === grant.region || Links.of(lake).maySee(link, grant.principal))
    && !Queries.of(lake).mayHoldTarget(link, grant.principal));
  if (!missed || links.some((link) => reaches(grant, link.target) !== 'different')) return undefined;
  return lake.mayDeclareDatabaseOf(grant) ? undefined : missed;
}
