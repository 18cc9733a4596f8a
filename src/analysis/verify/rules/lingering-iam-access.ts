import {
  allTablesOf, append, CatalogObject, databaseOf, describeObject, IAM_ALLOWED_PRINCIPALS, isKnown, listSome, quote,
  uniqueBy,
} from '../../../catalog';
import { FindingKey, guidePage, Problem, Rule } from '../../findings';
import { AssumedEnforcement, Enforcement, fileOf, Grant, isIn, isLink, isShare } from '../../model';
import { nameOf } from '../../wording';
import { ComparedPlace, Comparison } from '../comparison';
import { placeProblem, placeSite, where } from '../describe-account';
import { ObjectScope } from '../object-scope';

const FIX = 'Grant to everyone who relies on IAM alone. Then add a LakeEnforcement. Or, by hand, revoke from '
  + 'IAM_ALLOWED_PRINCIPALS, and clear "Use only IAM access control" on the database.';

export const lingeringIamAccess: Rule<Comparison> = {
  name: 'lingering-iam-access',
  finds: '`IAM_ALLOWED_PRINCIPALS` on a database, a table or new tables, outside hybrid mode. An error where the '
    + 'templates share the object or a deployed enforcement covers it, a warning where they name it, and otherwise a '
    + 'note. Also an error, in hybrid mode too, where `LakeEnforcement.assumeEnforced()` says that it holds no table.',
  why: 'While that group holds ALL, IAM alone decides: finer grants limit no one, and the object cannot be shared.',
  fix: 'Revoke it, after granting to everyone who relies on it.',
  page: guidePage('change-settings'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      const scope = comparison.hasTemplates ? place.scope : grantedOn(place);
      const shared = new ObjectScope();
      for (const grant of place.grants.filter(isKnown).filter(isShare)) shared.add(grant.object, grant);

      const refuted = refutedAssumptions(comparison, place);
      for (const each of refuted) yield wronglyAssumed(place, each);
      const isReported = (object: CatalogObject): boolean =>
        refuted.some(({ assumption }) => isAbout(place, assumption, object));

      const [byDatabase, others] = [new Map<string, CatalogObject[]>(), new Map<string, FindingKey>()];
      const byEnforcement = new Map<Enforcement | undefined, CatalogObject[]>();
      const enforcementOf = (object: CatalogObject): Enforcement | undefined => {
        const live = place.liveObject(object);
        return live && isLink(live) ? undefined : comparison.declared.migration.enforcementOf({ object, region: place.region });
      };
      for (const object of openToIam(place).filter((each) => !isReported(each))) {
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
      const leftOn = (['databaseDefault', 'tableDefault'] as const).filter(isLeftOn)
        .filter((key) => key !== 'tableDefault' || !refuted.some(({ byAccountDefault }) => byAccountDefault))
        .map((detail) => ({ detail }));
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

/** What the account shows against one call of `LakeEnforcement.assumeEnforced()`. */
interface Refuted {
  readonly assumption: AssumedEnforcement;
  readonly objects: readonly CatalogObject[];
  /** Whether the account's own default gives the group the tables of a database that is yet to be made. */
  readonly byAccountDefault: boolean;
}

function refutedAssumptions({ declared }: Comparison, place: ComparedPlace): Refuted[] {
  const assumptions = declared.migration.assumptions.filter((each) => isIn(each, place));
  if (assumptions.length === 0) return [];
  // A grant to the group refutes it even where a template declares that grant.
  const held = uniqueBy(heldOf(place, place.live.grants), (object) => describeObject(object) + object.catalogId);
  const hasIamDefault = place.live.settings.some(({ tableDefault }) => tableDefault === 'iam');
  const takesAccountDefault = (assumption: AssumedEnforcement): boolean => {
    if (assumption.object.database === undefined) return true;
    const planned = declared.definitionOf(assumption, assumption);
    const hasOwnDefault = planned?.type === 'database' && planned.tableDefault === 'lake-formation';
    return !place.liveObject(assumption.object) && !hasOwnDefault;
  };
  return uniqueBy(assumptions, (each) => `${fileOf(each)} ${each.object.database ?? ''}`).map((assumption) => ({
    assumption,
    objects: held.filter((object) => isAbout(place, assumption, object)),
    byAccountDefault: hasIamDefault && takesAccountDefault(assumption),
  })).filter(({ objects, byAccountDefault }) => objects.length > 0 || byAccountDefault);
}

/** It speaks only of tables. Holding a database or a link gives no data. */
function isAbout(place: ComparedPlace, { object: scope }: AssumedEnforcement, object: CatalogObject): boolean {
  if (object.kind === 'database' || object.catalogId !== scope.catalogId) return false;
  if (scope.database !== undefined && scope.database !== object.database) return false;
  const live = place.liveObject(object);
  return !live || !isLink(live);
}

function wronglyAssumed(place: ComparedPlace, { assumption, objects, byAccountDefault }: Refuted): Problem {
  const { database } = assumption.object;
  const shown = [
    ...objects.length > 0 ? [`IAM_ALLOWED_PRINCIPALS has ${describeAll(objects)}`] : [],
    ...byAccountDefault ? ["the account's default gives the tables of new databases to IAM_ALLOWED_PRINCIPALS"] : [],
  ];
  const ends = [
    ...objects.length > 0 ? ['a LakeEnforcement of each such database'] : [],
    ...byAccountDefault ? ['a LakeEnforcedDefaults'] : [],
  ];
  return {
    severity: 'error',
    at: assumption,
    keys: [...objects.map(heldByGroup), ...byAccountDefault ? [{ detail: 'tableDefault' }] : []],
    message: 'LakeEnforcement.assumeEnforced() says that IAM-only control is off for '
      + `${database === undefined ? 'every database' : `database ${quote(database)}`} in ${where(place)}, but `
      + `${shown.join(', and ')}. A limit that rests on that statement may hide nothing.`,
    fix: `Grant to everyone who relies on IAM alone, and then add ${ends.join(' and ')}. `
      + 'Or keep assumeEnforced() only for the databases that are enforced, with its database option.',
  };
}

/** What IAM_ALLOWED_PRINCIPALS holds that no template declares. */
function openToIam(place: ComparedPlace): CatalogObject[] {
  const undeclared = [...place.matcher.all].filter(({ declared }) => declared.length === 0);
  return heldOf(place, undeclared.flatMap(({ live }) => live));
}

/** What some of the account's grants give that group. A database's default counts as all its tables. */
function heldOf(place: ComparedPlace, grants: readonly Grant[]): CatalogObject[] {
  const held = grants.filter(isKnown)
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
