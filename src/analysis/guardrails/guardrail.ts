import { describeColumns, describeObject, isAll, listOf, Located, Match, Principal, uniqueBy } from '../../catalog';
import { AccessModel, cellsOf, Doubt, passesTo, Reader, readersOf, Right } from '../access';
import { Finding, RuleEntry } from '../findings';
import { PrincipalIndex, Site, siteKey } from '../model';
import { mistakeIn } from '../search';
import { describeDoubts, describeReasons, labelWithAccount, nameOfSubject } from '../wording';

const BROKEN: RuleEntry = {
  name: 'guardrail-broken',
  finds: 'A principal who can read what a `LakeGuardrail` guards, and is not among its allowed readers. An error.',
  why: 'The guardrail says who may read that data.',
  fix: 'Narrow or remove the grant, or allow the principal.',
};
const UNDECIDED: RuleEntry = {
  name: 'guardrail-undecided',
  finds: 'A principal who may be such a reader, where the templates do not settle it. An error.',
  why: 'A guardrail passes only when it is certain.',
  fix: 'Settle what the finding names, or narrow the grant.',
};
const UNMATCHED: RuleEntry = {
  name: 'guardrail-unmatched',
  finds: 'A guardrail on a name that is likely a slip, or on tags that nothing carries. An error.',
  why: 'Finding no reader of it would prove nothing.',
  fix: 'Name the resource as the grants do, with its catalogId and region.',
};
export const GUARDRAIL_RULES = [BROKEN, UNDECIDED, UNMATCHED];

interface Guardrail {
  readonly constructPath: string;
  /** Stands for its stack, since it has no resource of its own. */
  readonly site: Site;
  readonly guarded: Located;
  readonly allowed: readonly Principal[];
}

/** "role intern of 444455556666 can read sales.customers (only email), because of Eu/Sales". */
export function describeReader({ subject, right }: Reader): string {
  const { principal, permissions, columns, because, doubts } = right;
  const what = `${nameOfSubject(subject)}${isAll(columns) ? '' : ` (${describeColumns(columns)})`}`;
  const verb = doubts.length > 0 ? 'may be able to read' : 'can read';
  const notes = describeDoubts(doubts);
  if (!permissions.includes('SELECT')) notes.unshift("INSERT and DELETE also read a table's files");
  const why = `${describeReasons(because)}${notes.length > 0 ? `: ${listOf(notes)}` : ''}`;
  return `${labelWithAccount(principal)} ${verb} ${what}, because of ${why}`;
}

/** @param allow how to let the reader read */
function fixFor({ route, principal, because: [{ basis }], doubts }: Right, allow: string): string {
  const acknowledge = 'If you know that it opens nothing, acknowledge this finding there.';
  const has = (kind: Doubt['kind']): boolean => doubts.some((doubt) => doubt.kind === kind);
  if (route === 'files') {
    const narrow = has('unread-policy') ? 'Create the policy in this app, or deny it these files'
      : `${has('unread-location') ? "Give the table's or its database's location, or take" : 'Take'} these files out of the policy`;
    return `${narrow}${principal.kind === 'iam-group' ? '' : `, or ${allow}`}. ${acknowledge}`;
  }
  switch (basis) {
    case 'bucket': return 'Register the table bucket with a LakeRegisteredTableBucket, once its readers have their grants.';
    case 'default': return 'Add a LakeEnforcement of the database, or create it with createTableDefaultPermissions: [].';
    case 'location': return `Once its readers have their grants, add a LakeEnforcement of the database. ${acknowledge}`;
    case 'resource': return `Make its grants with this library or with L1s of this app. ${acknowledge}`;
    default:
  }
  const isOfTags = has('guarded-tags') || has('unknown-tags');
  const settle = isOfTags ? ' Or settle the tags, by attaching them in this app.' : '';
  return `Narrow or remove the grant, or ${allow}.${settle}`;
}

/** A doubt fails it as a breach does. The role that creates a table is no reader of it here, since no grant makes it one. */
export function checkGuardrail(model: AccessModel, { constructPath, site, guarded, allowed }: Guardrail): Finding[] {
  const mistake = mistakeIn(model, guarded);
  const unmatched: Finding[] = !mistake ? [] : [{
    rule: UNMATCHED.name,
    severity: 'error',
    at: site,
    constructPath,
    message: `${constructPath} guards ${describeObject(guarded.object)}, but ${mistake}.`,
    fix: UNMATCHED.fix,
  }];
  const index = new PrincipalIndex(allowed, (each) => each);
  const findings = readersOf(model, cellsOf(model, guarded)).flatMap((reader): Finding | [] => {
    const { subject, right: { principal, because: [{ basis, site: at }], doubts } } = reader;
    const candidates = index.near(principal);
    const has = (match: Match): boolean => candidates.some((each) => passesTo(each, principal, subject) === match);
    if (has('same') || (basis === 'creator' && at === subject.definition)) return [];
    const isSure = doubts.length === 0 && !has('unknown');
    const fix = fixFor(reader.right, `add the principal to the allowedReaders of ${constructPath}`);
    const message = `${constructPath} limits who reads ${describeObject(guarded.object)}, and ${describeReader(reader)}.`;
    return { rule: (isSure ? BROKEN : UNDECIDED).name, severity: 'error', at, message, fix };
  });
  // A grant that surely breaks it needs no second finding for what it only may.
  const broken = findings.filter(({ rule }) => rule === BROKEN.name);
  return [...unmatched, ...uniqueBy([...broken, ...findings], ({ at }) => siteKey(at))];
}
