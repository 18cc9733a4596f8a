import {
  allTablesOf, append, CatalogObject, certainRemainder, comparePrincipals, databaseOf, describePrincipal,
  IAM_ALLOWED_PRINCIPALS, implies, isKnown, listSome, prerequisitesOf, Principal,
} from '../../../catalog';
import { findingKeyOf, guidePage, Problem, Rule } from '../../findings';
import { isIn, KnownGrant, Link, privilegesOf } from '../../model';
import { isAdministrator, liveDefault } from '../../readers';
import { nameOf } from '../../wording';
import { ComparedPlace, Comparison, deployRoleOf, isSettled } from '../comparison';
import { where } from '../describe-account';

export const deployRoleAuthority: Rule<Comparison> = {
  name: 'deploy-role-authority',
  finds: 'A deploy role that Lake Formation would not let make a grant or a link in its Region. An error for what is new, and a warning for a grant that is already deployed.',
  why: 'IAM alone is not enough. The role must be a data lake administrator, have created the object, or hold the grant option.',
  fix: 'Make the role a data lake administrator in that Region, or give it the grant option.',
  page: guidePage('required-permissions-for-grant'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      const refused = new Map<string, Array<KnownGrant | Link>>();
      for (const entity of [...place.grants.filter(isKnown), ...place.links.filter((link) => comparison.stateOf(link) !== 'deployed')]) {
        const role = deployRoleOf(entity);
        if (!role || !isSettled(entity) || entity.conditions.length > 0 || mayAdminister(role, place, comparison)) continue;
        const isAllowed = 'target' in entity ? mayCreate(role, entity, place, comparison) : mayGrant(role, entity, place, comparison);
        if (!isAllowed) append(refused, describePrincipal(role), entity);
      }
      for (const [role, entities] of refused) {
        const undeployed = entities.find((entity) => comparison.stateOf(entity) !== 'deployed');
        yield {
          severity: undeployed && place.reading.isComplete ? 'error' : 'warning',
          at: undeployed ?? entities[0],
          keys: entities.map((entity) => findingKeyOf(entity, deployRoleOf(entity)?.identifier)),
          message: `In ${where(place)}, the deploy ${role} is no data lake administrator, and ${place.reading.isComplete ? 'holds' : 'seems to hold'} `
            + `too little to ${undeployed ? 'deploy' : 'change or remove'} `
            + `${listSome([...new Set(entities.map(nameOf))])}.`,
          fix: `Make it an administrator in ${place.region}, as DeployRoleAdministrator does, or give it those permissions with the grant option.`,
        };
      }
    }
  },
};

function mayAdminister(role: Principal, place: ComparedPlace, { declared }: Comparison): boolean {
  return isAdministrator(role, place.reading.settings.DataLakeAdmins)
    || declared.administrators.some((each) =>
      !each.isReadOnly && isIn(each, place) && comparePrincipals(each.principal, role) !== 'different');
}

/** Whether the role creates the object, and so holds everything on it. */
function creates(role: Principal, object: CatalogObject, place: ComparedPlace, { declared }: Comparison, site: KnownGrant | Link): boolean {
  const definition = declared.definitionOf({ object, region: place.region }, site);
  return definition !== undefined && isIn(definition, place)
    && comparePrincipals(deployRoleOf(definition) ?? role, role) === 'same';
}

function mayGrant(role: Principal, grant: KnownGrant, place: ComparedPlace, comparison: Comparison): boolean {
  const { object } = grant;
  // Granting on a filter or a column takes authority over its table, and on an expression over its tags.
  const parts = prerequisitesOf(object).filter(({ kind }) => kind !== 'database' || object.table === undefined);
  if (parts.some((part) => creates(role, part, place, comparison, grant))) return true;

  const around: CatalogObject[] = object.table === undefined ? [] : [...parts, allTablesOf(object)];
  const held = [object, ...around].flatMap((each) => place.matcher.heldOn(role, each)).map(privilegesOf);
  if (!certainRemainder({ ...privilegesOf(grant), permissions: [], grantable: grant.permissions }, held)) return true;
  // Which objects a tag reaches is not worked out here, so any authority through tags is assumed to be enough.
  return place.matcher.heldBy(role).some((each) =>
    each.object?.tags && (each.grantable.length > 0 || each.permissions.includes('GRANT_WITH_LF_TAG_EXPRESSION')));
}

function mayCreate(role: Principal, link: Link, place: ComparedPlace, comparison: Comparison): boolean {
  if (place.liveObject(link.object)) return true;
  const [holder, permission]: [CatalogObject, string] = link.object.kind === 'database'
    ? [{ kind: 'catalog', catalogId: place.account }, 'CREATE_DATABASE']
    : [databaseOf(link.object), 'CREATE_TABLE'];
  const held = [
    ...[role, IAM_ALLOWED_PRINCIPALS].flatMap((each) => place.matcher.heldOn(each, holder)),
    ...place.matcher.heldBy(role).filter(({ object }) => object?.kind === 'tagged-databases'),
  ];
  return held.some(({ permissions }) => implies(permissions, permission))
    || creates(role, holder, place, comparison, link)
    || (holder.kind === 'catalog' && liveDefault(place.reading.settings.CreateDatabaseDefaultPermissions) === 'iam');
}
