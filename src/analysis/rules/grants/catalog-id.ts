import {
  accountFault, CatalogUser, compare, isAccountId, nestedCatalogFault, quote, tableBucketFault,
} from '../../../catalog';
import { Problem, resourcePage, Rule } from '../../findings';
import { Lake, Resource } from '../../model';
import { JsonObject, textAt, TYPES } from '../../template';
import { nameOf } from '../../wording';

/** `Parameters` holds the user's own keys. */
const HOLDS_NO_ID = new Set(['Parameters', 'Principal', 'Permissions', 'PermissionsWithGrantOption', 'ColumnNames', 'StorageDescriptor']);
/** Each type that names catalogs. Glue's own take any nested one. */
const USERS = new Map<string, CatalogUser | undefined>([
  [TYPES.grant, 'grant'],
  [TYPES.tag, 'definition'],
  [TYPES.tagAssociation, 'definition'],
  [TYPES.dataFilter, 'definition'],
  [TYPES.legacyGrant, 'legacy-grant'],
  [TYPES.database, undefined],
  [TYPES.table, undefined],
]);

export const catalogId: Rule = {
  name: 'catalog-id',
  finds: 'A catalog id that is no account id, or an S3 Tables or other nested catalog in an LF-Tag, an association, a '
    + "data filter or a grant's top-level `Catalog`. An error. Also a warning for a nested catalog in a legacy grant "
    + 'or without its account or table bucket, and for another account in the top-level `Catalog`.',
  why: 'The resource fails validation. A legacy grant in a nested catalog is reported to do nothing, and what the '
    + 'top-level `Catalog` does with another account is not documented.',
  fix: "Use the owner's 12 digits inside `Resource`, and leave the top-level `Catalog` out. In a nested catalog, grant "
    + 'with `PrincipalPermissions`, and tag and filter through the API.',
  page: resourcePage('lakeformation-principalpermissions'),
  *check(lake: Lake): Generator<Problem> {
    for (const [type, user] of USERS) {
      for (const site of lake.resources(type)) {
        for (const [property, id] of oddCatalogIdsIn(site.origin.properties, [], [])) {
          const isTopLevel = property[0] === 'Catalog';
          const found = accountFault(id) ?? (user && nestedCatalogFault(id, isTopLevel ? 'top-level' : user))
            ?? tableBucketFault(id);
          if (!found) continue;
          const message = `${nameOf(site)} names catalog ${quote(id)}, but ${found.problem}.`;
          yield { severity: found.severity, at: site, property, message, fix: found.fix };
        }
      }
    }
    yield* lake.resources(TYPES.grant).flatMap(foreignTopLevelCatalog);
  },
};

type Found = Array<[property: string[], id: string]>;

/** The catalog ids that are not plainly an account's. */
function oddCatalogIdsIn(value: unknown, path: string[], found: Found): Found {
  for (const key in value as object) {
    const child = (value as JsonObject)[key];
    if (typeof child === 'string') {
      const isId = key === 'CatalogId' || key === 'TableCatalogId' || (key === 'Catalog' && path.length === 0);
      if (isId && !isAccountId(child)) found.push([[...path, key], child]);
    } else if (!HOLDS_NO_ID.has(key)) {
      path.push(key);
      oddCatalogIdsIn(child, path, found);
      path.pop();
    }
  }
  return found;
}

function foreignTopLevelCatalog(grant: Resource): Problem[] {
  const catalog = textAt(grant.origin.properties, 'Catalog') ?? '';
  if (!isAccountId(catalog) || compare(catalog, grant.place.account) !== 'different') return [];
  return [{
    severity: 'warning',
    at: grant,
    property: ['Catalog'],
    message: `${nameOf(grant)} has another account, ${catalog}, as its top-level Catalog, which says where the grant is made.`,
    fix: "Leave Catalog out. The owner's id belongs inside Resource.",
  }];
}
