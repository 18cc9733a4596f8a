import { databaseOf, isKnown, reaches, remember, sameDatabase } from '../../../catalog';
import { Links, Queries } from '../../access';
import { Lake, Link, Use } from '../../model';

const grantedLocally = new WeakMap<Link, boolean>();

/** The link whose target something would be, had it the owner's catalog id in place of the link's. */
export function linkToNamesakeOf(lake: Lake, use: Use): Link | undefined {
  const link = Links.of(lake).near(use.object).alike.find(({ object, target }) =>
    object.catalogId === use.object.catalogId
    && reaches(use, target) === 'different'
    && reaches({ ...use, object: { ...use.object, catalogId: target.object.catalogId } }, target) === 'same');
  if (!link || lake.mayDeclareDatabaseOf(use)) return undefined;
  return remember(grantedLocally, link, () => isGrantedLocally(lake, link)) ? undefined : link;
}

/** A link is often renamed because its account has a database of the target's name, and then grants name that too. */
function isGrantedLocally(lake: Lake, link: Link): boolean {
  const { object, region } = link.target;
  const local = { object: databaseOf({ ...object, catalogId: link.object.catalogId }), region };
  return lake.grantsNear(local.object).alike.some((grant) => isKnown(grant) && sameDatabase(grant, local) === 'same'
    && (!Links.of(lake).maySee(link, grant.principal) || Queries.of(lake).mayHoldTarget(link, grant.principal)));
}
