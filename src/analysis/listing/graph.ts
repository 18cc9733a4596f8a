import { AccessFilter, isImplied } from './listing';
import {
  Answer, bestAnswer, isAccountOrWider, isGroup, Principal, principalId, remember, uniqueBy,
} from '../../catalog';
import {
  AccessModel, answerOfSteps, bestOf, gapsIn, grantOf, HeldSubject, isOnlyDescribe, isStated, isTable, linkOf, Links,
  passesTo, Queries, Right, rightsInBrief, Step, Subject, Way,
} from '../access';
import { Link, Site } from '../model';

/** A database, or a table that a link leads to, or a link. */
export type GraphNode = { readonly subject: Subject } | { readonly principal: Principal };

export interface Edge {
  readonly from: GraphNode;
  readonly to: GraphNode;
  readonly answer: Answer;
  readonly label?: string;
}

type Verdict = Pick<Edge, 'answer' | 'label'>;

/** A principal's rights in one database that no link of its own leads to. */
interface Unlinked {
  readonly principal: Principal;
  readonly database: Subject;
  readonly rights: Right[];
  hasTables: boolean;
}

/** What an edge says of the first piece that is missing, and of the first that is in doubt. */
const GAPS: Record<Step['piece'], readonly [missing: string, doubtful: string]> = {
  'share': ['target not shared', 'cannot tell of the share'],
  'link': ['leads to a link', 'cannot tell of the link'],
  'describe': ['sees no link', 'may see the link'],
  'object': ['target is gone', 'cannot tell of the target'],
  'target-grant': ['no grant on the target', 'cannot tell of the target'],
  'column': ['column is hidden', 'cannot tell of the columns'],
  'iam': ['IAM does not allow it', 'cannot tell of IAM'],
  'key': ["cannot use the catalog's key", "cannot tell of the catalog's key"],
  'storage': ['no way to the files', 'cannot tell of the files'],
  'location': ['no grant on the location', 'cannot tell of the location'],
  'view': ["cannot query a view's table", "cannot tell of a view's tables"],
};

/** Readers, the links that they see, and where those lead. An edge whose answer is no is a broken path. */
export function graphOf(model: AccessModel, filter: Pick<AccessFilter, 'principals' | 'subjects'> = {}): Edge[] {
  const { subjects, lake } = model;
  const nodes = new Map<string, GraphNode>();
  const node = (of: Subject | Principal): GraphNode => 'id' in of
    ? remember(nodes, of.id, () => ({ subject: of })) : remember(nodes, principalId(of), () => ({ principal: of }));
  const wanted = filter.subjects && new Set(filter.subjects.flatMap((subject) => [subject.id, subjects.databaseOf(subject).id]));
  const isDrawn = (right: Right, subject: Subject): boolean =>
    isStated(right) && !isImplied(right, subject) && right.because[0].basis !== 'default';
  const isWanted = ({ principal }: Right, subject: Subject): boolean =>
    filter.principals?.some((each) => passesTo(principal, each, subject) !== 'different') ?? true;
  const links = Links.of(model);

  const edgesOf = (link: Link): Edge[] => {
    const [subject, target] = [subjects.at(link), subjects.at(link.target)];
    const readers = new Set<Site>(lake.grantsOnLink(link));
    // A wildcard or a tag that also shows a link does not say that its holder means to query through it.
    const viewers = links.rightsOn(link).filter((right) => isDrawn(right, subject) && isWanted(right, subject)
      && grantOf(right)?.permissions.join() !== 'DROP'
      && (readers.has(right.because[0].site) || !grantOf(right) || Queries.of(model).mayHoldTarget(link, right.principal)));
    if ((wanted && !wanted.has(target.id)) || (filter.principals && viewers.length === 0)) return [];
    const isChain = linkOf(target) ?? linkOf(subjects.databaseOf(target));
    const problem = isChain ? 'leads to a link' : links.isSeen(link) ? undefined : 'nobody sees the link';
    return [
      { from: node(subject), to: node(target), answer: problem ? 'no' : 'yes', label: problem },
      ...viewers.map(({ principal }) => ({ from: node(principal), to: node(subject), ...throughLink(model, principal, link) })),
    ];
  };

  const unlinked = new Map<string, Unlinked>();
  const drawn = [...subjects.all].filter((subject) => !linkOf(subject) && (wanted?.has(subject.id) ?? true)
    && (isTable(subject) || subject.object.kind === 'database'));
  const reading = new Set<string>();
  for (const { subject, rights } of rightsInBrief(model, drawn, { onlyPermissions: true })) {
    const database = subjects.databaseOf(subject);
    for (const right of rights.filter((each) => isDrawn(each, subject) && isWanted(each, subject))) {
      const { principal } = right;
      const key = `${principalId(principal)} ${database.id}`;
      if (isTable(subject)) reading.add(key);
      if (links.seenBy(principal, subject).length > 0) continue;
      const held = remember(unlinked, key, () => ({ principal, database, rights: [], hasTables: false }));
      held.rights.push(right);
      held.hasTables ||= isTable(subject);
    }
  }

  const edges = [
    ...lake.usableLinks.flatMap(edgesOf),
    ...[...unlinked].filter(([key, { hasTables }]) => hasTables || !reading.has(key))
      .map(([, held]) => ({ from: node(held.principal), to: node(held.database), ...withoutLink(model, held) })),
  ];
  const keys = new Map([...nodes].map(([key, each]) => [each, key]));
  return uniqueBy(edges, ({ from, to }) => `${keys.get(from)}\n${keys.get(to)}`);
}

function throughLink(model: AccessModel, principal: Principal, link: Link): Verdict {
  const held = [...Queries.of(model).heldIn(principal, model.subjects.at(link.target))];
  if (held.length === 0) {
    // The members of a group may be granted in another app.
    return verdictOn({ piece: 'target-grant', answer: isGroup(principal) ? 'cannot-tell' : 'no' });
  }
  const verdict = ofQueries(model, principal, held, (way) => way.link === link);
  if (verdict) return verdict;
  const isOnlySeen = held.every(({ rights }) => rights.every(isOnlyDescribe));
  return isOnlySeen ? { answer: 'no', label: 'only DESCRIBE on the target' } : withoutQuery(held.flatMap(({ rights }) => rights));
}

function withoutLink(model: AccessModel, { principal, database, rights, hasTables }: Unlinked): Verdict {
  if (!hasTables) return withoutQuery(rights, 'database only');
  if (isAccountOrWider(principal)) return withoutQuery(rights, 'share');
  const held = [...Queries.of(model).heldIn(principal, database)]
    .filter(({ table }) => Links.of(model).seenBy(principal, table).length === 0);
  return ofQueries(model, principal, held, () => true) ?? withoutQuery(rights);
}

function withoutQuery(rights: readonly Right[], label: string = 'no SELECT'): Verdict {
  const { answer } = bestOf(rights);
  return { answer, label: { 'yes': label, 'no': 'not shared', 'cannot-tell': 'cannot tell' }[answer] };
}

/** The worst of the tables that a principal is granted, each by its best path. Undefined where it may query none. */
function ofQueries(
  model: AccessModel, principal: Principal, held: readonly HeldSubject[], isOnEdge: (way: Way) => boolean,
): Verdict | undefined {
  const verdicts = held.filter(({ table }) => isTable(table)).flatMap((granted) => {
    const rights = granted.rights.filter(({ permissions }) => permissions.includes('SELECT'));
    const paths = rights.flatMap((right) => Queries.of(model).pathsBy(right, principal, granted).filter(isOnEdge));
    const all = paths.map(({ steps }) => verdictOn(gapsIn(steps)[0]));
    const best = all.find(({ answer }) => answer === bestAnswer(all.map((each) => each.answer)));
    return best ? { ...best, isGranted: rights.some(({ doubts }) => doubts.every(({ kind }) => kind === 'condition')) } : [];
  });
  // What it only may be granted, such as the tables that it creates, takes nothing from what it surely is.
  const deciding = verdicts.some(({ isGranted }) => isGranted) ? verdicts.filter(({ isGranted }) => isGranted) : verdicts;
  const worst = deciding.find(({ answer }) => answer === answerOfSteps(deciding));
  return worst && { answer: worst.answer, label: worst.label };
}

function verdictOn(gap: (Pick<Step, 'piece' | 'answer'> & { cause?: string }) | undefined): Verdict {
  if (!gap) return { answer: 'yes' };
  const { piece, answer, cause } = gap;
  return { answer, label: cause === 'no-link' ? 'no link' : GAPS[piece][answer === 'no' ? 0 : 1] };
}
