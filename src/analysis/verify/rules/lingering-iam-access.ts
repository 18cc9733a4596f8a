import {
  allTablesOf, append, CatalogObject, databaseOf, describeObject, IAM_ALLOWED_PRINCIPALS, isKnown, listSome, quote,
} from '../../../catalog';
import { FindingKey, guidePage, Problem, Rule } from '../../findings';
import { Enforcement, isLink, isShare } from '../../model';
import { nameOf } from '../../wording';
import { ComparedPlace, Comparison } from '../comparison';
import { placeProblem, placeSite, where } from '../describe-account';
import { ObjectScope } from '../object-scope';

const FIX = 'Grant to everyone who relies on IAM alone. Then add a LakeEnforcement. Or, by hand, revoke from '
  + 'IAM_ALLOWED_PRINCIPALS, and clear "Use only IAM access control" on the database.';

export const lingeringIamAccess: Rule<Comparison> = {
  name: 'lingering-iam-access',
  finds: '`IAM_ALLOWED_PRINCIPALS` on a database, a table or new tables, outside hybrid mode. An error where the templates share the object or a deployed enforcement covers it, a warning where they name it, and otherwise a note.',
  why: 'While that group holds ALL, IAM alone decides: finer grants limit no one, and the object cannot be shared.',
  fix: 'Revoke it, after granting to everyone who relies on it.',
  page: guidePage('change-settings'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      const scope = comparison.hasTemplates ? place.scope : grantedOn(place);
      const shared = new ObjectScope();
      for (const grant of place.grants.filter(isKnown).filter(isShare)) shared.add(grant.object, grant);

      const [byDatabase, others] = [new Map<string, CatalogObject[]>(), new Map<string, FindingKey>()];
      const byEnforcement = new Map<Enforcement | undefined, CatalogObject[]>();
      const enforcementOf = (object: CatalogObject): Enforcement | undefined => {
        const live = place.liveObject(object);
        return live && isLink(live) ? undefined : comparison.declared.migration.enforcementOf({ object, region: place.region });
      };
      for (const object of openToIam(place)) {
        if (enforcementOf(object)) append(byEnforcement, enforcementOf(object), object);
        else if (place.isHybrid(object)) continue;
        else if (scope.siteOf(object)) append(byDatabase, String(object.database), object);
        else others.set(quote(String(object.database)), { object: databaseOf(object) });
      }
      for (const [enforcement, objects] of byEnforcement) {
        if (enforcement) yield notEnforced(comparison, place, enforcement, objects);
      }
      for (const objects of byDatabase.values()) {
        // A default bars no share until a table is made under it.
        const share = objects.filter(({ kind }) => kind !== 'all-tables').map((object) => shared.siteOf(object)).find(Boolean);
        const what = describeAll(objects);
        yield {
          severity: share ? 'error' : 'warning',
          at: share ?? place.scope.siteOf(objects[0]) ?? placeSite(place),
          keys: objects.map(heldByGroup),
          message: `In ${where(place)}, IAM_ALLOWED_PRINCIPALS has ${what}, so ${share ? 'sharing fails' : 'IAM alone decides, and grants limit no one'}.`,
          fix: FIX,
        };
      }
      if (others.size > 0) {
        const message = `IAM alone decides who can use all or part of ${listSome([...others.keys()])}.`;
        yield placeProblem(place, 'info', message, FIX, [...others.values()]);
      }

      const isLeftOn = (key: 'databaseDefault' | 'tableDefault'): boolean =>
        place.live.settings.some((live) => live[key] === 'iam')
          && place.settings.every((each) => each[key] === 'unset' || each[key] === 'unknown');
      const leftOn = (['databaseDefault', 'tableDefault'] as const).filter(isLeftOn).map((detail) => ({ detail }));
      if (leftOn.length > 0) {
        const fix = 'Clear both "Use only IAM access control" settings of the Data Catalog. That applies to the whole account in this Region.';
        const message = 'The account gives new databases or tables to IAM_ALLOWED_PRINCIPALS.';
        yield placeProblem(place, 'info', message, fix, leftOn);
      }
    }
  },
};

function heldByGroup(object: CatalogObject): FindingKey {
  return { principal: IAM_ALLOWED_PRINCIPALS, object };
}

function describeAll(objects: readonly CatalogObject[]): string {
  return listSome(objects.map((object) => describeObject(object).replace(/^all tables/, 'new tables')));
}

function notEnforced(comparison: Comparison, place: ComparedPlace, at: Enforcement, objects: CatalogObject[]): Problem {
  const isDeployed = comparison.stateOf(at) === 'deployed';
  return {
    severity: isDeployed ? 'error' : 'warning',
    at,
    keys: objects.map(heldByGroup),
    message: `In ${where(place)}, IAM_ALLOWED_PRINCIPALS has ${describeAll(objects)}, which ${nameOf(at)} enforces.`,
    fix: isDeployed ? 'Give the enforcement another construct id and deploy, which runs it again.' : 'Deploy the stack.',
  };
}

/** What IAM_ALLOWED_PRINCIPALS holds that no template declares. A database's default counts as all its tables. */
function openToIam(place: ComparedPlace): CatalogObject[] {
  const held = [...place.matcher.all].filter(({ declared }) => declared.length === 0)
    .flatMap(({ live }) => live).filter(isKnown)
    .filter(({ principal, object }) => principal.kind === 'iam-allowed-principals' && object.database !== undefined).map(({ object }) => object);
  const defaulted = place.live.declared.filter((each) => each.type === 'database' && each.tableDefault === 'iam')
    .map(({ object }) => allTablesOf(object));
  return [...held, ...defaulted];
}

/** With no templates, the objects that matter are those that someone has granted on. */
function grantedOn({ live }: ComparedPlace): ObjectScope {
  const scope = new ObjectScope();
  for (const grant of live.knownGrants) {
    if (grant.principal.kind !== 'iam-allowed-principals' && !grant.isImplicit) scope.add(grant.object, grant);
  }
  return scope;
}
