import { describePrincipal, identityOf, listOf, listSome, Place, uniqueBy } from '../../../catalog';
import { guidePage, Problem, Rule, Severity } from '../../findings';
import { fileOf, isIn } from '../../model';
import { holdsOnlyPermissions } from '../../readers';
import { ComparedPlace, Comparison, deployRoleOf } from '../comparison';
import { placeProblem } from '../describe-account';

export const notChecked: Rule<Comparison> = {
  name: 'not-checked',
  finds: 'An account and Region that was not read, or was read by someone who is no data lake administrator: a '
    + 'warning. A template whose stack or deploy role is not known, or a part of an account that the caller may not '
    + 'read: a note.',
  why: 'What was not seen is not known to be right.',
  fix: "Pass an administrator's profile for each account, `--stack-name` or `--deploy-role`, or allow the call.",
  page: guidePage('viewing-permissions'),
  *check(comparison: Comparison): Generator<Problem> {
    const { survey, places } = comparison;
    for (const unread of survey.unread) {
      yield gap(unread, 'everything', 'warning', `Nothing here was checked: ${unread.cause}`, unread.fix);
    }
    for (const reading of survey.isSaved ? [] : survey.readings.filter(({ invitations }) => !invitations)) {
      const message = 'RAM invitations were not checked: the endpoint does not offer them.';
      yield gap(reading, 'invitations', 'warning', message, 'Check AWS_ENDPOINT_URL.');
    }
    for (const place of places) {
      yield* partlyRead(place);
      if (!survey.isSaved) yield* [...closedCalls(place, comparison), ...unknownDeployments(place, comparison)];
    }
  },
};

/** @param detail a baseline stores it, so it never changes */
function gap(place: Place, detail: string, severity: Severity, message: string, fix: string): Problem {
  return placeProblem(place, severity, message, fix, [{ detail }]);
}

function* partlyRead(place: ComparedPlace): Generator<Problem> {
  const { caller, isComplete } = place.reading;
  if (!isComplete) {
    const reader = caller === undefined ? 'whoever saved the snapshot' : describePrincipal(identityOf(caller));
    const message = `Only part of this was checked: ${reader} is no data lake administrator here, `
      + 'so it is not shown every grant.';
    const fix = 'Make it a read-only administrator in this Region, or pass the --profile of one.';
    yield gap(place, 'hidden grants', 'warning', message, fix);
  }
  if (holdsOnlyPermissions(place.catalog)) {
    const message = 'Only grants were checked: a list of permissions holds no links, tables, tags or settings.';
    yield gap(place, 'objects', 'info', message, 'Save a snapshot with "lakelinks verify --save <file>".');
  }
}

/** Calls that the endpoint does not offer, or that have no route to IAM. A denied call ends the command instead. */
function* closedCalls(place: ComparedPlace, { declared }: Comparison): Generator<Problem> {
  const { catalog, reading, live } = place;
  const closed = (what: string, severity: Severity, actions: string[]): Problem => {
    const fix = `Check that ${listOf(actions)} can be reached: the endpoint, and AWS_ENDPOINT_URL if it is set.`;
    return gap(place, actions[0], severity, `${what} were not checked: they could not be read.`, fix);
  };
  const hasOptIns = declared.migration.optIns.some((each) => isIn(each, place));
  if (!catalog.optIns && (hasOptIns || live.locations.some(({ mayBeHybrid }) => mayBeHybrid))) {
    yield closed('Opt-ins', hasOptIns ? 'warning' : 'info', ['lakeformation:ListLakeFormationOptIns']);
  }
  if (!catalog.deletedPrincipals) {
    yield closed('Roles and users', 'info', ['iam:ListRoles', 'iam:ListUsers']);
  }
  if (!catalog.resourcePolicy) yield closed('Glue resource policies', 'info', ['glue:GetResourcePolicy']);
  if (reading.areTagsClosed) yield closed('Tags on objects', 'info', ['lakeformation:GetResourceLFTags']);
}

function* unknownDeployments(place: ComparedPlace, { survey }: Comparison): Generator<Problem> {
  const inEachFile = uniqueBy([...place.links, ...place.grants], fileOf);
  const unnamed = inEachFile.filter((site) => !survey.stacks.has(fileOf(site)));
  const gaps = [
    ['What a deploy would collide with', 'stack', '--stack-name', unnamed],
    ["The deploy role's authority", 'role', '--deploy-role', inEachFile.filter((site) => !deployRoleOf(site))],
  ] as const;
  for (const [what, unknown, option, lacking] of gaps.filter((each) => each[3].length > 0)) {
    const message = `${what} was not checked for ${listSome(lacking.map(fileOf))}, whose ${unknown} is not known.`;
    yield gap(place, option, 'info', message, `Pass ${option}.`);
  }
}
