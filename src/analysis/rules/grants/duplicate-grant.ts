import {
  append, isDefaultDatabase, objectKey, ONE_DEFAULT_GRANT, principalId, remember, withoutLabels,
} from '../../../catalog';
import { Problem, resourcePage, Rule } from '../../findings';
import { coexist, fileOf, Grant, isResource, KnownGrant, Lake, mayDeployApart } from '../../model';
import { describeGrant, nameOf } from '../../wording';

export const duplicateGrant: Rule = {
  name: 'duplicate-grant',
  finds: 'Two resources for one principal and one resource, in one account and Region. An error; a warning between two legacy grants, or between plain templates whose account or Region was not given.',
  why: 'The second may fail as already existing, and deleting either revokes both. A table and its columns are one resource.',
  fix: 'Merge them into one.',
  page: resourcePage('lakeformation-principalpermissions'),
  *check(lake: Lake): Generator<Problem> {
    const byPrincipal = new Map<string, Map<string, KnownGrant[]>>();
    for (const grant of lake.knownGrants) {
      const byKey = remember(byPrincipal, principalId(grant.principal), () => new Map<string, KnownGrant[]>());
      const key = withoutLabels(`${grant.place.account} ${grant.region} ${objectKey(grant.object).join('\r')}`);
      const twin = byKey.get(key)?.find((other) => coexist(other, grant) && collide(other, grant));
      if (twin) yield problem(grant, twin);
      append(byKey, key, grant);
    }
  },
};

/** Two legacy grants revoke only what they list, so they can share a key if they share no permission. */
export function collide(a: Grant, b: Grant): boolean {
  return !a.legacy || !b.legacy || a.permissions.some((permission) => b.permissions.includes(permission));
}

const MERGE_IN_ONE_STACK = 'Make both with grantSet.add({ grantee, resource, permissions }) or '
  + 'link.grants.read(grantee, { scope }) in one stack, where they are merged.';
const KEEP_THE_LIMIT = 'Keep one resource, with SELECT on only the columns that it may read. Any other permission on '
  + 'the table would undo that limit, and SELECT already implies DESCRIBE.';

/** Whether merging the two would show columns that one of them hides. */
function isOneLimited(a: KnownGrant, b: KnownGrant): boolean {
  return a.object.kind === 'columns' || b.object.kind === 'columns';
}

function problem(grant: KnownGrant, twin: KnownGrant): Problem {
  const stackName = isResource(twin) ? twin.origin.template.source.stackName : undefined;
  const where = fileOf(twin) === fileOf(grant) ? '' : ` in ${stackName ?? fileOf(twin)}`;
  return {
    severity: (grant.legacy && twin.legacy) || mayDeployApart(grant, twin) ? 'warning' : 'error',
    at: grant,
    related: twin,
    message: `${describeGrant(grant)}, and ${nameOf(twin)}${where} grants on the same resource to the same principal. `
      + "Deleting either one revokes the other's permissions too.",
    fix: [isOneLimited(grant, twin) ? KEEP_THE_LIMIT : {
      inApp: isDefaultDatabase(grant.object) ? ONE_DEFAULT_GRANT : MERGE_IN_ONE_STACK,
      inTemplate: 'Keep one resource, with the permissions of both.',
    }, 'If both are deployed, retain the one that goes before you remove it.'],
  };
}
