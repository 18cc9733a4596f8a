import { classOf } from './holdings';
import { AccessModel } from './model';
import { grantOf, Right } from './right';
import { Subject, subjectId } from './subjects';
import { groupBy, implies, principalId, remainder, uniqueBy } from '../../catalog';
import { Grant, Intent, intentsOf, KnownGrant } from '../model';

/** A call by tags whose grant holds outside the database that it was made on. */
export interface TagReach {
  readonly grant: KnownGrant;
  readonly intent: Intent;
  /** A table there, and what no call asked for on it. Undefined where others attach the tags, to what they like. */
  readonly beyond?: { readonly table: Subject; readonly right: Right };
}

/**
 * A grant by tags holds in its whole catalog. It stays in the databases that calls named only if the inputs do all the
 * attaching of one of its keys, and each table elsewhere that matches is one that another call asked for as well.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/lf-tag-considerations.html
 */
export function tagsBeyondDatabase(model: AccessModel): TagReach[] {
  const grants = model.lake.knownGrants
    .filter((grant) => grant.object.kind === 'tagged-tables' && intentsOf(grant).some(({ anyDatabase }) => !anyDatabase));
  return [...groupBy(grants, subjectId).values()].flatMap((same) => {
    const candidates = model.tagging.possibleCarriersOf(same[0])?.filter((table) => model.mayExist(table));
    const byDatabase = candidates && groupBy(
      uniqueBy(candidates, (table) => (model.grantsNaming(table).length === 0 && classOf(model, table, false)) || table),
      ({ object }) => object.database,
    );
    return same.flatMap((grant) => reachOf(model, grant, byDatabase) ?? []);
  });
}

function reachOf(
  model: AccessModel, grant: KnownGrant, carriers: ReadonlyMap<string | undefined, Subject[]> | undefined,
): TagReach | undefined {
  /** The first call that gives a permission in a database where no call asks for it. */
  const unaskedIn = (database: string | undefined): Intent | undefined => intentsOf(grant).find(({ permissions }) =>
    !permissions.every((each) => implies(askedIn(grant, database), each)));
  if (!carriers) {
    const intent = unaskedIn(undefined);
    return intent && { grant, intent };
  }
  for (const [database, tables] of carriers) {
    const intent = unaskedIn(database);
    for (const table of intent ? tables : []) {
      const right = unaskedOn(model, grant, table);
      if (intent && right) return { grant, intent, beyond: { table, right } };
    }
  }
  return undefined;
}

/** The permissions that a grant's calls ask for in a database. With none, in every database. */
function askedIn(grant: Grant, database: string | undefined): string[] {
  return intentsOf(grant).filter((intent) => intent.anyDatabase || intent.database === database)
    .flatMap(({ permissions }) => permissions);
}

function unaskedOn(model: AccessModel, grant: KnownGrant, table: Subject): Right | undefined {
  const held = model.permissionsOn(table, { isWide: true, holders: new Set([principalId(grant.principal)]) })
    .filter(({ obstacle }) => !obstacle);
  const asked = held.flatMap((right): Right | [] => {
    const source = grantOf(right);
    if (!source?.object?.tags || intentsOf(source).length === 0) return source && right.doubts.length === 0 ? right : [];
    const wanted = askedIn(source, table.object.database);
    return { ...right, permissions: right.permissions.filter((each) => implies(wanted, each)) };
  });
  return held.filter((right) => grantOf(right) === grant)
    .map((right) => remainder({ ...right, grantable: [] }, asked)).find(Boolean);
}
