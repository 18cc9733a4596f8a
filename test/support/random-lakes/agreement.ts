// What must hold between the commands, and between them and the evaluator, on any lake.
import { Answer, Commands, Finding, Right } from './commands';
import { Name, namesIn, Outcome, outcomeOf, principalsOf, Query, readsOf, Route, seesLink } from './evaluator';
import {
  accountOf,
  columnsOf,
  fullName,
  Grant,
  IAM_ALLOWED_PRINCIPALS,
  isAccount,
  Lake,
  Link,
  ROWS,
  Table,
} from './lake';
import { cellOn, gives } from './permissions';
import { grantId, linkId } from './templates';
import { inEveryWorld, unknownsOf } from './worlds';

export interface Disagreement {
  readonly kind: string;
  readonly command: string;
  readonly expected: string;
  readonly got: string;
}

interface Comparison {
  readonly lake: Lake;
  readonly commands: Commands;
  /** Notes that a case came up, so that the test can show that it compared something. */
  met(outcome: string): void;
  disagree(disagreement: Disagreement): void;
}

/** Queries of which at least one should work, because of a grant or of a link that the principal sees. */
interface Expectation {
  readonly names: Name[];
  readonly link?: Link;
  /** Set where the names are the tables' own, or where the principal has no name for them. */
  readonly database?: string;
}

const GUARDED_COLUMN = 'email';
const READING = ['SELECT', 'INSERT', 'DELETE', 'ALL'];
const STORAGE_FAULTS: Outcome[] = ["location's role denied", 'files denied', "view's table fails"];
const BY_GRANT = ['grant', 'tag', 'data-filter'];

const isPerson = (principal: string): boolean => /:(role|user)\//.test(principal);
const labelOf = (arn: string): string => arn.split(':')[5].replace('/', ' ');
const linkName = ({ database, table }: Link): string => (table ? `${database}.${table}` : database);
const isPathRule = ({ rule }: Finding): boolean => /^(link-without-(describe|target-grant)$|reader-)/.test(rule);
const mentions = ({ message }: Finding, person: string): boolean =>
  new RegExp(`\\b${person.split('/')[1]}\\b`, 'i').test(message);
/** A link that nobody sees is a fault of the link, although its finding may name a reader of the target. */
const blames = (finding: Finding, person: string): boolean =>
  isPathRule(finding) && mentions(finding, person) && !finding.message.startsWith('No principal');
const listed = (items: Iterable<string>): string => [...new Set(items)].sort().join(', ') || 'none';

/** The roles and users that a query could be run as. */
function peopleOf(lake: Lake): string[] {
  return principalsOf(lake).filter(
    (principal) => isPerson(principal) && !lake.locations.some(({ role }) => role === principal),
  );
}

function grantsTo(lake: Lake, person: string): Grant[] {
  return lake.grants.filter(({ to }) => to === person || to === `${accountOf(person)}:IAMPrincipals`);
}

/** The tables on which a grant says SELECT, whether or not a share backs it. */
function tablesOf(lake: Lake, grant: Grant): Table[] {
  return lake.tables.filter((table) =>
    columnsOf(table).some((column) =>
      ROWS.some((row) => gives(lake, grant, { ...cellOn(table, 'SELECT'), column, row })),
    ),
  );
}

function writesThrough(lake: Lake, person: string, link: Link): boolean {
  const behind = namesIn(lake, link.account).filter((name) => name.link === link);
  return grantsTo(lake, person).some(
    (grant) =>
      !grant.permissions.includes('ALL') &&
      behind.some(({ table }) =>
        ['INSERT', 'DELETE'].some((permission) => gives(lake, grant, cellOn(table, permission))),
      ),
  );
}

function hasConditionalDeny({ identities }: Lake, principal: string): boolean {
  const statements = identities.find(({ arn }) => arn === principal)?.statements ?? [];
  return statements.some(({ effect, condition, actions }) => effect === 'Deny' && condition && /^s3/.test(actions[0]));
}

function mayHaveName(lake: Lake, person: string, { link }: Name): boolean {
  return !link || inEveryWorld((world) => seesLink(lake, world, person, link)).includes(true);
}

/**
 * What a person's grants lead it to expect. Each link that it sees should lead to some table. Each grant should work by
 * each way to each of its tables: their own names, and each link that it sees.
 */
function expectationsOf(lake: Lake, person: string): Expectation[] {
  const names = namesIn(lake, accountOf(person)).filter((name) => mayHaveName(lake, person, name));
  const links = [...new Set(names.flatMap(({ link }) => link ?? []))];
  const kindsOf = (tables: Table[]): Table[][] =>
    lake.databases
      .flatMap(({ catalog, name }) =>
        tables.filter((table) => table.catalog === catalog && table.database === name).map((table) => [table]),
      )
      .filter((alike) => alike.length > 0);
  return [
    ...links
      .filter((link) => !writesThrough(lake, person, link))
      .map((link) => ({ link, names: names.filter((name) => name.link === link) })),
    ...grantsTo(lake, person)
      .flatMap((grant) => kindsOf(tablesOf(lake, grant)))
      .flatMap((tables): Expectation[] => {
        const [{ database }] = tables;
        const ways = [undefined, ...links]
          .map((link) => ({ link, names: names.filter((name) => name.link === link && tables.includes(name.table)) }))
          .filter((way) => way.names.length > 0);
        return ways.length === 0
          ? [{ database, names: [] }]
          : ways.map((way) => (way.link ? way : { ...way, database }));
      }),
  ];
}

/** The best answer that `explain` gives for any of the names. */
async function bestAnswer({ commands }: Comparison, person: string, names: readonly Name[]): Promise<Answer> {
  const answers: string[] = [];
  for (const { name } of names) answers.push(await commands.explain(person, name));
  return answers.includes('yes') ? 'yes' : answers.every((answer) => answer === 'no') ? 'no' : 'cannot-tell';
}

function outcomesOf(lake: Lake, query: Query): Outcome[] {
  return inEveryWorld((world) => outcomeOf(lake, world, query));
}

/** The queries worth asking about. Most others fail for want of a grant, and one of those is enough. */
function queriesBy(lake: Lake, principal: string): Query[] {
  const names = namesIn(lake, accountOf(principal));
  const grants = grantsTo(lake, principal);
  const granted = grants.flatMap((grant) => tablesOf(lake, grant));
  const limited = grants
    .filter(({ kind }) => /columns|filter|tagged/.test(kind))
    .flatMap((grant) => tablesOf(lake, grant));
  const mayHoldIt = ({ name }: Name): boolean =>
    outcomesOf(lake, { principal, name }).some((outcome) => outcome !== 'not granted' && outcome !== 'link unseen');
  const oneOther = names[lake.grants.length % names.length];
  const nameless = granted.filter((table) => !names.some((name) => name.table === table));
  return [
    ...names
      .filter((each) => granted.includes(each.table) || each === oneOther || mayHoldIt(each))
      .map(({ name }) => ({ principal, name })),
    ...names
      .filter(({ table }) => limited.includes(table))
      .map(({ name }) => ({ principal, name, column: GUARDED_COLUMN })),
    ...nameless.map((table) => ({ principal, name: fullName(table) })),
  ];
}

/**
 * Yes only if a query works in every world, No only if it works in none, and one of them if nothing is unknown. Two
 * points that AWS leaves open split the worlds of any lake: whether a definer view's reader needs GetDataAccess, and
 * whether an Athena view works for someone who reads only some columns of its table.
 */
async function compareExplain({ lake, commands, met, disagree }: Comparison): Promise<void> {
  const isSettled = unknownsOf(lake).length === 0;
  for (const principal of peopleOf(lake)) {
    for (const { name, column } of queriesBy(lake, principal)) {
      const results = outcomesOf(lake, { principal, name, column });
      const truth = results.every((each) => each === 'works')
        ? 'yes'
        : results.includes('works')
          ? 'cannot-tell'
          : 'no';
      const answer = await commands.explain(principal, name, column);
      results.forEach((outcome) => met(`query: ${outcome}`));
      met(`explain: ${answer}`);
      if (answer === 'unknown-name' && truth === 'no') continue;
      if (answer === truth || (answer === 'cannot-tell' && !isSettled)) continue;
      disagree({
        kind: `explain says ${answer} where the outcomes are: ${listed(results)}`,
        command: `explain --principal ${principal} --name ${name}${column ? ` --column ${column}` : ''}`,
        expected: truth,
        got: answer,
      });
    }
  }
}

/** The columns that a right reads. INSERT and DELETE read them all. */
function columnsRead({ permissions, columns }: Right, table: Table): string[] {
  if (permissions.some((each) => each !== 'SELECT' && READING.includes(each))) return columnsOf(table);
  if (!permissions.includes('SELECT')) return [];
  return columnsOf(table).filter(
    (column) =>
      !columns ||
      table.partitionKeys.includes(column) ||
      columns.names.includes(column) === (columns.mode === 'include'),
  );
}

/** The rights that `access` lists on a table, and that read some of it. */
async function readersListed({ commands }: Comparison, table: Table): Promise<Right[]> {
  return (await commands.access('--resource', fullName(table))).filter(
    (right) => right.resource.catalogId === table.catalog && columnsRead(right, table).length > 0,
  );
}

/** Each way in which someone reads a table in some world. What is set up outside the templates is nobody's to list. */
function possibleReads(lake: Lake, table: Table): Array<{ principal: string; route: Route; columns: string[] }> {
  return principalsOf(lake).flatMap((principal) => {
    const reads = inEveryWorld((world) => readsOf(lake, world, principal, table), { outside: false }).flat();
    return [...new Set(reads.map(({ route }) => route))].map((route) => ({
      principal,
      route,
      columns: [...new Set(reads.flatMap((read) => (read.route === route ? read.columns : [])))],
    }));
  });
}

/** The names under which a reader may be listed. A right of one of Lake Formation's groups is listed as the group's. */
function namesFor(principal: string, route: Route, table: Table): string[] {
  if (route === 'iam-only') return [IAM_ALLOWED_PRINCIPALS];
  if (route === 'files' || !isPerson(principal)) return [principal];
  const isOwners = route === 'view' && accountOf(principal) === accountOf(table.catalog);
  return [principal, `${accountOf(principal)}:IAMPrincipals`, ...(isOwners ? [IAM_ALLOWED_PRINCIPALS] : [])];
}

/** Whoever reads in some world is listed, and whoever is listed as sure holds the right in every world. */
async function compareAccess(comparison: Comparison): Promise<void> {
  const { lake, met, disagree } = comparison;
  for (const table of lake.tables) {
    const command = `access --resource ${fullName(table)}`;
    const rights = await readersListed(comparison, table);
    for (const { principal, route, columns } of possibleReads(lake, table)) {
      const kindOfPrincipal = isAccount(principal)
        ? 'account'
        : (/:(role|user|group)\//.exec(principal)?.[1] ?? 'group');
      met(`route: ${route}`);
      if (route === 'files') met(`files: ${kindOfPrincipal}`);
      if (route === 'files' && hasConditionalDeny(lake, principal)) met('files: beside a conditional Deny');
      const shown = rights
        .filter((right) => namesFor(principal, route, table).includes(right.principal.identifier))
        .flatMap((right) => columnsRead(right, table));
      if (columns.every((column) => shown.includes(column))) continue;
      const kind = `access leaves out a reader by ${route} (${kindOfPrincipal})`;
      disagree({ kind, command, expected: `${principal} reads ${listed(columns)}`, got: listed(shown) });
    }
    for (const right of rights) {
      const { identifier } = right.principal;
      met(`access: ${right.answer}`);
      if (lake.locations.some(({ role }) => role === identifier)) {
        disagree({ kind: "access lists a location's role", command, expected: 'no entry', got: identifier });
      }
      if (right.answer !== 'yes') {
        if (right.doubts.length === 0) {
          disagree({ kind: 'access gives no doubt', command, expected: 'a doubt', got: identifier });
        }
        continue;
      }
      const holdsIt = inEveryWorld((world) => {
        const held = readsOf(lake, world, identifier, table).filter(
          ({ route }) => route !== 'files' && route !== 'view',
        );
        return columnsRead(right, table).every((column) => held.some(({ columns }) => columns.includes(column)));
      });
      if (!holdsIt.includes(false)) continue;
      const got = `${identifier} reads ${listed(columnsRead(right, table))}`;
      disagree({ kind: 'access is sure of a right that some world lacks', command, expected: 'a doubt, or less', got });
    }
  }
}

/** A filter only narrows the list. */
async function compareFilters({ lake, commands, disagree }: Comparison): Promise<void> {
  const principalsIn = async (...filter: string[]): Promise<string[]> =>
    (await commands.access(...filter)).map(({ principal }) => principal.identifier);
  const all = await principalsIn();
  const people = peopleOf(lake);
  const filters = [
    ...lake.tables.map((table) => ['--resource', fullName(table)]),
    ['--principal', people[lake.grants.length % people.length]],
    ...lake.tags.slice(-1).map(({ key, value }) => ['--tag', `${key}=${value}`]),
    ['--column', GUARDED_COLUMN],
  ];
  for (const filter of filters) {
    const extra = (await principalsIn(...filter)).filter((principal) => !all.includes(principal));
    if (extra.length === 0) continue;
    const kind = `access ${filter[0]} finds someone whom the whole list lacks`;
    disagree({ kind, command: `access ${filter.join(' ')}`, expected: `only ${listed(all)}`, got: listed(extra) });
  }
}

/** A guardrail fails exactly when `access` lists a reader who is not allowed, and always when there may be one. */
async function compareGuardrails(comparison: Comparison): Promise<void> {
  const { lake, commands, met, disagree } = comparison;
  for (const table of lake.tables) {
    const [rights, reads] = [await readersListed(comparison, table), possibleReads(lake, table)];
    for (const column of [undefined, GUARDED_COLUMN]) {
      const readers = [
        ...new Set(
          rights
            .filter((right) => !column || columnsRead(right, table).includes(column))
            .map(({ principal }) => principal.identifier),
        ),
      ];
      // Allowing all of them, and then all but one, tests each reader by itself.
      const allowable = readers.filter((reader) => isPerson(reader) || isAccount(reader));
      for (const allowed of [allowable, ...allowable.map((reader) => allowable.filter((other) => other !== reader))]) {
        const rules = commands.guardrail(table, column, allowed);
        const command = `a guardrail on ${column ?? 'all'} of ${fullName(table)} that allows ${listed(allowed)}`;
        const others = readers.filter((reader) => !allowed.includes(reader));
        const missed = reads.filter(
          ({ principal, columns }) => !allowed.includes(principal) && (!column || columns.includes(column)),
        );
        met(`guardrail: ${rules.length > 0 ? 'fails' : 'passes'}`);
        // A guardrail also counts a grant that lacks only its share, since the owner could add that unseen.
        const showsIt = (grant: Grant): boolean =>
          ['INSERT', 'DELETE'].some((permission) => gives(lake, grant, cellOn(table, permission))) ||
          tablesOf(lake, grant).some((each) => each === table || each.view?.kind === 'definer');
        const isRegranted = lake.grants.some(
          (grant) => grant.by !== accountOf(table.catalog) && !allowed.includes(grant.to) && showsIt(grant),
        );
        if (rules.length > 0 && others.length === 0 && !isRegranted) {
          disagree({
            kind: 'a guardrail fails, and access lists no other reader',
            command,
            expected: 'a pass',
            got: listed(rules),
          });
        }
        if (rules.length > 0) continue;
        if (others.length > 0) {
          disagree({
            kind: 'a guardrail passes a reader that access lists',
            command,
            expected: listed(others),
            got: 'a pass',
          });
        }
        for (const { principal, route } of missed) {
          disagree({ kind: `a guardrail passes a reader by ${route}`, command, expected: principal, got: 'a pass' });
        }
      }
    }
  }
}

/** Every lake has findings. One on the settings, another link or another person says nothing of this path. */
function bearsOn(lake: Lake, finding: Finding, person: string, ways: readonly Name[]): boolean {
  const unrelated = [
    'Settings',
    ...lake.grants.filter(({ to }) => isPerson(to) && to !== person).map((grant) => grantId(lake, grant)),
    ...lake.links.map(linkId).filter((id) => !ways.some(({ link }) => link && linkId(link) === id)),
  ];
  return (
    mentions(finding, person) ||
    ways.some(({ link }) => link && linkId(link) === finding.logicalId) ||
    !(unrelated.includes(finding.logicalId) || peopleOf(lake).some((other) => mentions(finding, other)))
  );
}

/** `check` reports what `explain` says can never work, and its path rules spare someone whose queries all work. */
async function compareCheck(comparison: Comparison): Promise<void> {
  const { lake, commands, met, disagree } = comparison;
  const findings = await commands.check();
  for (const person of peopleOf(lake)) {
    const names = namesIn(lake, accountOf(person));
    for (const grant of lake.grants.filter(({ to, isConditional }) => to === person && !isConditional)) {
      const link = lake.links.find(
        (each) => each.account === grant.catalog && each.database === grant.database && each.table === grant.table,
      );
      const [table] = grant.table ? tablesOf(lake, grant) : [];
      const ways = names.filter((name) => (link ? name.link === link : name.table === table));
      // Someone who is to write through a link need not be able to query.
      if ((!link && !table) || (link && writesThrough(lake, person, link))) continue;
      // With no link at all, Spark can still name the owner's catalog.
      if (ways.length === 0 || (await bestAnswer(comparison, person, ways)) !== 'no') continue;
      // The rules judge the queries that grants are for, and not those that IAM-only control lets anyone try.
      const isOnlyByIam = (name: Name): boolean =>
        inEveryWorld((world) => readsOf(lake, world, person, name.table).some(({ route }) => route === 'iam-only')).includes(true);
      if (link && ways.some(isOnlyByIam)) continue;
      met(`check: a broken ${link ? 'link' : 'grant'}`);
      const outcomes = ways.flatMap(({ name }) => outcomesOf(lake, { principal: person, name }));
      if (findings.some((finding) => bearsOn(lake, finding, person, ways))) continue;
      // A fault of the storage stops many readers, and is reported once, at the first of them.
      const isStorageFault = outcomes.some((outcome) => STORAGE_FAULTS.includes(outcome));
      if (isStorageFault && findings.some(({ rule }) => rule === 'reader-cannot-query')) continue;
      disagree({
        kind: `check is silent on a ${link ? 'link' : 'grant'} that never works: ${listed(outcomes)}`,
        command: 'check',
        expected: `a finding on ${grantId(lake, grant)}, to ${person}`,
        got: listed(findings.map(({ rule }) => rule)),
      });
    }

    // A grant to write or to describe has needs of its own, which no query shows.
    const isOnLink = (grant: Grant): boolean =>
      lake.links.some(({ account, database }) => account === grant.catalog && database === grant.database);
    const onlyReads = grantsTo(lake, person).every((grant) => isOnLink(grant) || tablesOf(lake, grant).length > 0);
    const answers: Answer[] = [];
    for (const expectation of expectationsOf(lake, person)) {
      answers.push(await bestAnswer(comparison, person, expectation.names));
    }
    if (!onlyReads || answers.some((answer) => answer !== 'yes')) continue;
    if (answers.length > 0) met('check: a sound reader');
    for (const { rule, message } of findings.filter((finding) => blames(finding, person))) {
      disagree({
        kind: `${rule} reports someone whose queries all work`,
        command: 'check',
        expected: 'no finding',
        got: message,
      });
    }
  }
}

/** An edge is solid only if no query along it gets No, and broken only if one does or nothing can be queried. */
async function compareGraph(comparison: Comparison): Promise<void> {
  const { lake, commands, met, disagree } = comparison;
  for (const { from, to, catalog, style } of await commands.graph()) {
    const person = peopleOf(lake).find((each) => labelOf(each) === from);
    if (!person) continue;
    const expectations = expectationsOf(lake, person);
    // A table that it has a link to is drawn behind that link.
    const linked = expectations.flatMap(({ link, names }) => (link ? names.map(({ table }) => table) : []));
    const along = expectations.filter(({ link, database, names }) =>
      link
        ? link.account === catalog && `link ${linkName(link)}` === to
        : database === to && !names.some(({ table }) => linked.includes(table)),
    );
    const answers: Answer[] = [];
    for (const { names } of along) answers.push(await bestAnswer(comparison, person, names));
    met(`graph: ${style}`);
    // A link with no grant on its target is broken, although the account may leave that target to IAM.
    const granted = grantsTo(lake, person).flatMap((grant) => tablesOf(lake, grant));
    const isGranted = along.some(({ names }) => names.some(({ table }) => granted.includes(table)));
    const isWrong = answers.includes('no') ? style === 'solid' : style === 'broken' && isGranted;
    if (!isWrong) continue;
    const outcomes = along
      .flatMap(({ names }) => names)
      .flatMap(({ name }) => outcomesOf(lake, { principal: person, name }));
    disagree({
      kind: `graph draws a ${style} edge where the outcomes are: ${listed(outcomes)}`,
      command: 'graph',
      expected: `an edge from ${from} to ${to} for explain's answers: ${listed(answers)}`,
      got: style,
    });
  }
}

/** Deploying a lake gains what its grants give, and deploying it again changes nothing. */
async function compareDiff({ lake, commands, met, disagree }: Comparison): Promise<void> {
  const byGrants = (rights: Right[]): string[] =>
    rights
      .filter(({ because }) => because.some(({ basis }) => BY_GRANT.includes(basis)))
      // A right to a view's table cites the grant on the view.
      .filter(({ because }) => because.every(({ basis }) => basis !== 'view'))
      .flatMap((right) => {
        const { principal, resource, permissions } = right;
        const table = lake.tables.find(
          (each) => each.catalog === resource.catalogId && fullName(each) === resource.name,
        );
        const selected = table ? columnsRead({ ...right, permissions: ['SELECT'] }, table) : ['any column'];
        return permissions
          .flatMap((permission) =>
            permission === 'SELECT' ? selected.map((column) => `SELECT (${column})`) : permission,
          )
          .map((held) => `${principal.identifier}: ${held} on ${resource.name} of ${resource.catalogId}`);
      });
  const [gained, held] = [byGrants((await commands.diffFrom('nothing')).gained), byGrants(await commands.access())];
  if (gained.length > 0) met('diff: a gain');
  const [missing, extra] = [
    held.filter((each) => !gained.includes(each)),
    gained.filter((each) => !held.includes(each)),
  ];
  const command = 'diff <empty> <lake>';
  if (missing.length > 0) {
    disagree({ kind: 'diff gains less than access lists', command, expected: listed(missing), got: 'no gain' });
  }
  if (extra.length > 0) {
    disagree({ kind: 'diff gains more than access lists', command, expected: 'no gain', got: listed(extra) });
  }

  const same = await commands.diffFrom('itself');
  const changes = [
    ...[...same.gained, ...same.lost].map(({ resource }) => resource.name),
    ...same.findings.map(({ rule }) => rule),
  ];
  if (changes.length > 0) {
    disagree({
      kind: 'diff finds a change in the same lake',
      command: 'diff <lake> <lake>',
      expected: 'none',
      got: listed(changes),
    });
  }
}

export async function disagreementsOn(lake: Lake, met: Comparison['met']): Promise<Disagreement[]> {
  const found: Disagreement[] = [];
  const comparison: Comparison = { lake, commands: new Commands(lake), met, disagree: (each) => found.push(each) };
  const comparisons = [
    compareExplain,
    compareAccess,
    compareFilters,
    compareGuardrails,
    compareCheck,
    compareGraph,
    compareDiff,
  ];
  for (const compare of comparisons) await compare(comparison);
  return found;
}
