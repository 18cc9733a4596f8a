import { DEPENDS_ON_PAGE, isNotAwaited, waitsFor } from './waiting';
import { CatalogObject, comparePrincipals, describeObject, describePrincipal, prerequisitesOf } from '../../../catalog';
import { findingKeyOf, Problem, Rule } from '../../findings';
import { Administrator, Declared, isResource, Lake, Resource, Site, Use } from '../../model';
import { nameOf, shortNameOf } from '../../wording';

export const missingDependency: Rule = {
  name: 'missing-dependency',
  finds: 'A grant, tag association, data filter or table link that names a tag, link, table, filter or role '
    + 'of its own template, or a location or a prefix of one, and does not wait for it even indirectly. Also grants '
    + 'and associations that do not wait for the settings that make the deploy role an administrator. A warning.',
  why: 'CloudFormation may create it first, so the deploy fails on some days and not on others.',
  fix: 'Add `DependsOn`, or use `Ref`.',
  page: DEPENDS_ON_PAGE,
  *check(lake: Lake): Generator<Problem> {
    for (const use of lake.uses.filter(isResource)) {
      const missed: Array<Declared & Resource> = [];
      for (const object of prerequisitesOf(use.object)) {
        const needed = definitionNeededBy(lake, use, object);
        if (needed && isResource(needed) && isNotAwaited(use, needed)) missed.push(needed);
      }
      // Waiting for a table also waits for the database that the table waits for.
      for (const each of missed.filter((one) => !missed.some((other) => other !== one && waitsFor(other, one)))) {
        yield problem(use, each, describeObject(each.object));
      }
    }
    for (const grant of lake.grants.filter(isResource)) {
      const role = lake.roles.find(grant.principal);
      if (role && isNotAwaited(grant, role)) {
        yield problem(grant, role, describePrincipal(grant.principal));
      }
    }
    yield* lake.administrators.filter(isResource).filter(isDeployRole).flatMap((each) => notWaitingFor(lake, each));
  },
};

/** A bare template does not say which role deploys it, but the CDK's is known by its name. */
function isDeployRole({ principal, isReadOnly, origin: { template } }: Administrator & Resource): boolean {
  if (isReadOnly) return false;
  return template.deployRole ? comparePrincipals(template.deployRole, principal) === 'same'
    : /^cdk-.+-cfn-exec-role-/.test(principal.name);
}

/** One finding for all that the deploy role may try before it has the authority. */
function notWaitingFor(lake: Lake, settings: Administrator & Resource): Problem[] {
  const [first, ...others] = [...lake.grants, ...lake.associations].filter(isResource)
    .filter((each) => isNotAwaited(each, settings) && !waitsFor(settings, each));
  if (!first) return [];
  const more = others.length > 0 ? ` The same holds for ${others.length} more.` : '';
  return [{
    ...problem(first, settings, ''),
    message: `${nameOf(first)} does not wait for ${nameOf(settings)}, `
      + `which makes the deploy role an administrator.${more}`,
    fix: {
      inApp: `Call node.addDependency() on each with ${nameOf(settings)}.`,
      inTemplate: `Add ${shortNameOf(settings)} to the DependsOn of each.`,
    },
  }];
}

/** A prefix needs any one of the locations that hold it. */
function definitionNeededBy(lake: Lake, use: Use & Resource, object: CatalogObject): Declared | undefined {
  const exact = lake.definitionOf({ object, region: use.region }, use);
  if (exact || object.locationArn === undefined) return exact;
  const holders = lake.storage.locationsHolding(object.locationArn)
    .filter(({ location }) => location.region === use.region && location.object.catalogId === object.catalogId);
  if (!holders.every(({ location }) => isNotAwaited(use, location))) return undefined;
  return holders.find(({ match }) => match === 'same')?.location;
}

function problem(site: Site, needed: Site, what: string): Problem {
  return {
    severity: 'warning',
    at: site,
    keys: [findingKeyOf(site, shortNameOf(needed))],
    message: `${nameOf(site)} names ${what}, and does not wait for ${nameOf(needed)}, which creates it.`,
    fix: {
      inApp: `Call node.addDependency() on it with ${nameOf(needed)}.`,
      inTemplate: `Add ${shortNameOf(needed)} to its DependsOn, or name it through Ref or Fn::GetAtt.`,
    },
  };
}
