import { Advice, append, Fault, faultsOf, isKnown, quote, remember } from '../../catalog';
import { guidePage, Problem, resourcePage, Rule, RuleEntry } from '../findings';
import { Administrator, Grant, Lake } from '../model';
import { describeGrant, nameOf } from '../wording';

const PROPERTIES: Partial<Record<Fault['part'], string[]>> = {
  permissions: ['Permissions'],
  grantable: ['PermissionsWithGrantOption'],
};

type GrantProblem = Problem & { readonly at: Grant; readonly fix: Advice };

const problemsByLake = new WeakMap<Lake, Map<string, GrantProblem[]>>();

/** The faults that `catalog` finds under one id. Each grant is judged once, for all of these rules. */
export function faultsUnder(rule: string, lake: Lake): GrantProblem[] {
  const byRule = remember(problemsByLake, lake, () => {
    const problems = new Map<string, GrantProblem[]>();
    for (const at of lake.grants) {
      for (const { rule: id, severity, part, problem, fix } of faultsOf(lake.termsOf(at))) {
        const message = `${describeGrant(at)}, but ${problem}.`;
        const related = isKnown(at) ? lake.linkNamedBy(at, at) : undefined;
        append(problems, id, { severity, at, related, property: PROPERTIES[part], message, fix });
      }
    }
    return problems;
  });
  return byRule.get(rule) ?? [];
}

/** A rule that reports those faults as they are. */
function validityRule(entry: RuleEntry): Rule {
  return { ...entry, check: (lake) => faultsUnder(entry.name, lake) };
}

/** A fault in how a grantee or an administrator is written. */
export function principalProblem(at: Grant | Administrator, { severity, problem, fix }: Fault): Problem {
  return { severity, at, message: `${nameOf(at)} names ${quote(at.principal.identifier)}, but ${problem}.`, fix };
}

export const permissionMismatch = validityRule({
  name: 'permission-mismatch',
  finds: 'A permission that does not fit its kind of resource, such as SELECT on a database or INSERT on a view. An error; a warning for ALTER on a view.',
  why: 'Lake Formation refuses the grant.',
  fix: 'Grant it on the kind of resource that it belongs to.',
  page: guidePage('lf-permissions-reference'),
});

export const grantOptionNotGranted = validityRule({
  name: 'grant-option-not-granted',
  finds: 'A permission that is grantable but not granted. An error; a warning beside ALL.',
  why: 'The grantable permissions must be among the granted ones.',
  fix: 'List it in `Permissions` too.',
  page: resourcePage('lakeformation-permissions'),
});

export const excludedColumns = validityRule({
  name: 'excluded-columns',
  finds: 'A list of excluded columns with the grant option, or shared with an account or organization. An error.',
  why: 'Both work only with a list of included columns.',
  fix: 'List the columns to include.',
  page: guidePage('data-filtering-notes'),
});

export const directShareGrantOption = validityRule({
  name: 'direct-share-grant-option',
  finds: 'The grant option for a role or user of another account. An error.',
  why: 'A direct share cannot be passed on.',
  fix: 'Remove the grant option, or share with the account.',
  page: guidePage('cross-account-named-resource'),
});

export const unshareablePermission = validityRule({
  name: 'unshareable-permission',
  finds: 'DROP or ALL on a database, granted outside its account. An error where AWS says so (an account, or DROP for an organization), and otherwise a warning.',
  why: "Lake Formation lets no other account drop an account's database.",
  fix: 'Share ALTER, CREATE_TABLE or DESCRIBE.',
  page: guidePage('lf-permissions-reference'),
});

export const reshare = validityRule({
  name: 'reshare',
  finds: "A grant of another account's object to a third account, an organization or `IAM_ALLOWED_PRINCIPALS`. An error.",
  why: 'What is shared with an account can be passed on only to its own principals.',
  fix: 'Have the owner make the grant.',
  page: guidePage('regranting-shared-resources'),
});
