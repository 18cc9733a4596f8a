import { isLiteral, pathFault, quote } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { coexist, Lake } from '../../model';
import { nameOf } from '../../wording';
import { principalProblem } from '../validity';

export const roleWithoutPath: Rule = {
  name: 'role-without-path',
  finds: "A role's ARN that lacks the path which the templates give that role (an error), or a permission-set role with no path (a warning).",
  why: 'The path is part of the ARN, so without it the ARN names no role.',
  fix: 'Use the whole ARN. Permission-set roles are under `aws-reserved/sso.amazonaws.com/`.',
  page: guidePage('lf-permissions-reference'),
  *check(lake: Lake): Generator<Problem> {
    for (const site of [...lake.grants, ...lake.administrators]) {
      const role = lake.roles.find(site.principal);
      const found = role ? undefined : pathFault(site.principal);
      if (found) yield principalProblem(site, found);

      const { path = '', identifier } = site.principal;
      const actual = role?.principal.path ?? '';
      if (!role || actual === path || !coexist(role, site) || !isLiteral(actual + path)) continue;
      const message = `${nameOf(site)} names ${quote(identifier)}, but ${nameOf(role)} has the path ${quote(actual)}.`;
      const fix = `Use ${quote(role.principal.identifier)}, or Fn::GetAtt with Arn.`;
      yield { severity: 'error', at: site, related: role, message, fix };
    }
  },
};
