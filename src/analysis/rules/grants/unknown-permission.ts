import { isLiteral, LakePermission, nearest, quote } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { nameOf } from '../../wording';

const KNOWN: readonly string[] = Object.values(LakePermission);
const isKnown = (permission: string): boolean => KNOWN.includes(permission);
const API_ONLY = ['CREATE_CATALOG', 'CREATE_LF_TAG_EXPRESSION', 'SUPER_USER', 'EXECUTE'];

/** The console's words, and those of Huawei Cloud's product of the same name. */
const MEANT = new Map([
  ['SUPER', 'ALL'],
  ['CREATE_TAG', 'CREATE_LF_TAG'],
  ['LIST_DATABASE', 'DESCRIBE'],
  ['LIST_TABLE', 'DESCRIBE'],
  ['LIST_FUNC', 'DESCRIBE'],
  ['UPDATE', 'INSERT and DELETE'],
  ['READ', 'SELECT on a table, or DATA_LOCATION_ACCESS on a location'],
  ['WRITE', 'INSERT and DELETE on a table, or DATA_LOCATION_ACCESS on a location'],
  ['EXEC', 'EXECUTE, which only the API can grant'],
  ['CREATE_FUNC', 'a permission on functions, which CloudFormation cannot grant'],
]);

export const unknownPermission: Rule = {
  name: 'unknown-permission',
  finds: 'A permission that CloudFormation does not know: a slip, one that only the API has, or one from Huawei Cloud LakeFormation. An error.',
  why: 'The CDK types permissions as strings, so nothing else stops it before the deploy.',
  fix: 'Use the name that the finding suggests.',
  page: guidePage('lf-permissions-reference'),
  *check(lake: Lake): Generator<Problem> {
    for (const grant of lake.grants) {
      if (grant.permissions.every(isKnown) && grant.grantable.every(isKnown)) continue;
      for (const permission of new Set([...grant.permissions, ...grant.grantable])) {
        // The legacy type has no list of its own, and hands any name to the API.
        if (isKnown(permission) || !isLiteral(permission) || (grant.legacy && API_ONLY.includes(permission))) continue;
        yield {
          severity: 'error',
          at: grant,
          property: [grant.permissions.includes(permission) ? 'Permissions' : 'PermissionsWithGrantOption'],
          message: `${nameOf(grant)} grants ${quote(permission)}, which is no permission that CloudFormation can grant.`,
          fix: fixFor(permission),
        };
      }
    }
  },
};

function fixFor(permission: string): string {
  if (API_ONLY.includes(permission)) return 'Only the API has it. Grant it with "aws lakeformation grant-permissions".';
  const meant = MEANT.get(permission.toUpperCase()) ?? nearest(permission, KNOWN);
  return meant ? `Did you mean ${meant}?` : `Use one of ${KNOWN.join(', ')}.`;
}
