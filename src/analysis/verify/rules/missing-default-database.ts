import { databaseOf, shows } from '../../../catalog';
import { Problem, Rule } from '../../findings';
import { holdsOnlyPermissions } from '../../readers';
import {
  createDefaultDatabase, DEFAULT_DATABASE_PAGE, grantsAssumingDefault,
} from '../../rules/grants/default-database';
import { describeGrant } from '../../wording';
import { Comparison } from '../comparison';
import { orHidden, where } from '../describe-account';

export const missingDefaultDatabase: Rule<Comparison> = {
  name: 'missing-default-database',
  finds: 'A grant on the `default` database, such as `athena: true` makes, in a Region that has none. An error; '
    + 'a warning where the caller may not see it, or the grant has a condition.',
  why: 'The grant fails, and its stack rolls back.',
  fix: 'Create the database once, before the deploy.',
  page: DEFAULT_DATABASE_PAGE,
  *check(comparison: Comparison): Generator<Problem> {
    for (const grant of grantsAssumingDefault(comparison.declared)) {
      const place = comparison.placeAt(grant.place.account, grant.region);
      if (!place || holdsOnlyPermissions(place.catalog) || place.liveObject(databaseOf(grant.object))) continue;
      // Lake Formation lists no grant on a database that is not there.
      if (place.live.grantsNear(grant.object).some((live) => shows(live, grant) === 'same')) continue;
      yield {
        severity: place.reading.isComplete && grant.conditions.length === 0 ? 'error' : 'warning',
        at: grant,
        message: `${describeGrant(grant)}, but ${where(place)} has no such database.${orHidden(place.reading)}`,
        fix: ['Create it:', createDefaultDatabase(grant)],
      };
    }
  },
};
