import { describeWorkload, WorkloadGrants } from './workload-grants';
import { CatalogObject, describePrincipal, holdsAddress, quote, s3ArnOf } from '../../../catalog';
import { AccessModel } from '../../access';
import { guidePage, Problem, Rule } from '../../findings';
import { Database, Lake } from '../../model';
import { nameOf } from '../../wording';

export const creatorWithoutLocation: Rule = {
  name: 'creator-without-location',
  finds: 'A crawler whose path lies in a registered location, where its role has no DATA_LOCATION_ACCESS and its '
    + "database's own location does not hold the path. A warning.",
  why: 'CREATE_TABLE alone does not let anyone create a table that points into a registered location.',
  fix: 'Grant DATA_LOCATION_ACCESS on the path.',
  page: guidePage('access-control-underlying-data'),
  *check(lake: Lake): Generator<Problem> {
    for (const crawler of lake.workloads.filter(({ addresses }) => addresses.length > 0)) {
      // A database that is made elsewhere may have the path as its own location.
      const database = lake.databaseAround(crawler);
      const grants = WorkloadGrants.of(lake);
      if (!database || grants.isLeftToIam(crawler) || grants.isAdministrator(crawler)) continue;
      if (crawler.role.kind === 'unknown') continue;

      for (const address of crawler.addresses) {
        const location = AccessModel.of(lake).locations.governing(address, crawler, crawler);
        if (!location || mayGiveLocation(lake, database, address)) continue;
        if (grants.locationGrantsFor(crawler, address).length > 0) continue;
        if (!grants.isGoverned(crawler) && grants.rightsFor(crawler).length === 0) continue;

        const { role, place: { account, region, partition } } = crawler;
        const locationArn = s3ArnOf(address, partition);
        const object: CatalogObject = { kind: 'location', catalogId: account, locationArn };
        yield {
          severity: 'warning',
          at: crawler,
          related: location,
          message: `${describeWorkload(crawler)} for ${quote(address)}, which ${nameOf(location)} registers, `
            + `and ${describePrincipal(role)} holds no DATA_LOCATION_ACCESS there.`,
          fix: [
            'Grant it on that path:',
            { kind: 'grant', principal: role, on: { object, region }, permission: 'DATA_LOCATION_ACCESS' },
          ],
        };
      }
    }
  },
};

/** CREATE_TABLE on a database covers the database's own location, if that is registered. */
function mayGiveLocation(lake: Lake, database: Database, address: string): boolean {
  return database.address !== undefined && holdsAddress(database.address, address) !== 'different'
    && lake.storage.locationsHolding(database.address).length > 0;
}
