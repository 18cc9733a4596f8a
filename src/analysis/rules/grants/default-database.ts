import { display, placeName, uniqueBy } from '../../../catalog';
import { Problem, Rule } from '../../findings';
import { Grant, isResource, KnownGrant, Lake } from '../../model';
import { constructsBehind, describeGrant } from '../../wording';

export const DEFAULT_DATABASE_PAGE = 'https://docs.aws.amazon.com/athena/latest/ug/lf-athena-limitations.html';

export const defaultDatabase: Rule = {
  name: 'default-database',
  finds: 'A grant on the `default` database, such as `athena: true` makes, where the templates do not create it. '
    + 'One note for each account and Region, since only the account can tell whether it exists.',
  why: 'A Region in which no engine has run yet is reported to have no such database, and there the grant fails.',
  fix: 'Run `lakelinks verify`, which looks. If it is missing, create it once before the deploy.',
  page: DEFAULT_DATABASE_PAGE,
  *check(lake: Lake): Generator<Problem> {
    for (const grant of grantsAssumingDefault(lake)) {
      yield {
        severity: 'info',
        at: grant,
        // The CDK would print it once for each construct that asked for the grant.
        constructPath: constructsBehind(grant)[0],
        message: `${describeGrant(grant)}, which fails if ${display(grant.region)} has no such database yet.`,
        fix: ['"lakelinks verify" tells whether it has. If not:', createDefaultDatabase(grant)],
      };
    }
  },
};

/** For each account and Region, the first grant on its own `default` database that nothing in the inputs creates. */
export function grantsAssumingDefault(lake: Lake): KnownGrant[] {
  const grants = lake.knownGrants.filter((grant) => grant.object.database === 'default'
    && grant.object.catalogId === grant.place.account && isResource(grant));
  return uniqueBy(grants, ({ place }) => placeName(place)).filter((grant) => !lake.mayDeclareDatabaseOf(grant));
}

/** A template that created it would fail wherever it exists, and drop it with its stack. */
export function createDefaultDatabase({ region }: Grant): string {
  return `aws glue create-database --region ${display(region)} --database-input Name=default`;
}
