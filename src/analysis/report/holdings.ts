import { Audience, Holding, Piece } from './data';
import { Pool } from './pool';
import {
  compare, describeObject, display, isAccountOrWider, isAll, isOutside, listOf, Match, overlap, ownerOf, Principal,
  principalId, remember,
} from '../../catalog';
import { answerOf, Basis, GrantClasses, grantOf, isTable, linkOf, Right, Subject } from '../access';
import { Site } from '../model';
import { describeAssumption, describeDoubts, describeReasons, describeRight } from '../wording';

const WITHOUT_GRANT: Partial<Record<Basis, string>> = {
  administrator: 'Is a data lake administrator',
  creator: 'Is its creator',
  default: 'The default permissions hand it to IAM',
  link: 'A link says that this is granted elsewhere',
  location: 'Its data may be in a hybrid location',
  bucket: 'Its table bucket is not registered',
};

/** Words the model's rights for the page, each distinct one once. */
export class Holdings {
  public readonly all = new Pool<Holding>();
  public readonly lists = new Pool<number[]>();
  public readonly audiences: Audience[] = [];
  private readonly audienceOf = new Map<unknown, number>();
  private readonly accounts: readonly string[];

  constructor(
    private readonly alike: GrantClasses,
    private readonly principals: Pool<Principal>,
    private readonly columnLists: Pool<string[]>,
  ) {
    const { declared, grants } = alike.model.lake;
    this.accounts = [...new Set([...declared, ...grants].map(({ place }) => place.account))];
  }

  /** The rights that name a table are listed apart from the rest, which other tables then share. */
  public listsOf(subject: Subject, rights: readonly Right[], columns: readonly string[]): number[] {
    const isOwn = (right: Right): boolean => !grantOf(right) || grantOf(right)?.object?.table !== undefined;
    return [rights.filter(isOwn), rights.filter((right) => !isOwn(right))].filter(({ length }) => length > 0)
      .map((some) => this.lists.add([...new Set(some.map((right) => this.add(subject, right, columns)))]));
  }

  private add(subject: Subject, right: Right, columns: readonly string[]): number {
    const reads = right.permissions.includes('SELECT') && (isTable(subject) || subject.object.kind === 'tagged-tables');
    const where = (match: Match): number | undefined => {
      if (!reads || isAll(right.columns)) return undefined;
      const names = columns.filter((name) => overlap(right.columns, { mode: 'include', names: [name] }) === match);
      return names.length === 0 ? undefined : this.columnLists.add(names.map(display));
    };
    const isData = isTable(subject) && !linkOf(subject) && !isAccountOrWider(right.principal);
    return this.all.add({
      audience: this.audienceFor(right),
      access: describeRight(right),
      reads,
      hides: where('different'),
      mayHide: where('unknown'),
      how: howOf(right, subject),
      grant: grantPiece(right),
      share: sharePiece(right, subject),
      noLink: isData ? this.noLinkPiece(right, subject) : undefined,
    });
  }

  private audienceFor(right: Right): number {
    const grants = this.alike.grantsBehind(right);
    const [reason] = right.because;
    // Naming the table that a creator made would give it a new audience for each one.
    const source = reason.basis === 'creator' ? '' : describeReasons([reason]);
    const key = grants.length > 0 && reason.basis !== 'link' ? grants : `${principalId(right.principal)}\n${source}`;
    return remember(this.audienceOf, key, () => this.audiences.push(grants.length === 0
      ? { members: [this.principals.add(right.principal)], sources: [source] }
      : {
        members: grants.map(({ principal }) => this.principals.add(principal)),
        sources: grants.map((site) => describeReasons([{ basis: 'grant', site }])),
      }) - 1);
  }

  private noLinkPiece(right: Right, { object }: Subject): Piece | undefined {
    const grant = grantOf(right);
    // One who signs in with no account of its own queries where it has its grant.
    const account = right.principal.account ?? grant?.place.account;
    if (account === undefined || compare(account, ownerOf(object)) !== 'different' || grant?.isDirect) return undefined;
    return this.accounts.some((each) => compare(each, account) === 'same')
      ? { answer: 'no', text: `No link in account ${display(account)} leads to it, and Athena needs one.` }
      : { answer: 'cannot-tell', text: `The inputs do not show the links of account ${display(account)}.` };
  }
}

function howOf(right: Right, subject: Subject): string {
  const grant = grantOf(right);
  if (!grant) return WITHOUT_GRANT[right.because[0].basis] ?? describeReasons(right.because);
  const { object } = grant;
  if (!object) return 'Grant on a resource that cannot be told';
  const verb = isAccountOrWider(right.principal) ? 'Share of' : 'Grant on';
  if (linkOf(subject) && object.kind === subject.object.kind) return `${verb} this link`;
  if (object.kind === 'table') return `${verb} this table`;
  return object.kind === 'columns' ? `${verb} some columns` : `${verb} ${describeObject(object)}`;
}

function grantPiece(right: Right): Piece {
  if (right.obstacle === 'names-link') {
    return { answer: 'no', text: 'The grant names the link, where it must name the target.' };
  }
  // The right stands for other grants than its own, so its doubts must not name that one.
  const [{ site }] = right.because;
  const unnamed: Site = { ...site, origin: { kind: 'account', file: '', describe: () => 'its grant' } };
  const doubts = describeDoubts(right.doubts.map((doubt) =>
    'site' in doubt && doubt.site === grantOf(right) ? { ...doubt, site: unnamed } as typeof doubt : doubt));
  // A grant that lacks only its share is in place.
  const answer = answerOf({ ...right, obstacle: undefined });
  const access = describeRight(right);
  return { answer, text: answer === 'yes' ? `It holds ${access}.` : `It may hold ${access}, but ${listOf(doubts)}.` };
}

function sharePiece(right: Right, { object }: Subject): Piece | undefined {
  const { obstacle, assumes, because, principal } = right;
  const owner = `account ${display(ownerOf(object))}`;
  const account = `account ${display(because[0].site.place.account)}`;
  const piece = (answer: Piece['answer'], text: string): Piece => ({ answer, text });
  if (obstacle === 'not-shared') return piece('no', `No share from ${owner} to ${account} covers this grant.`);
  if (assumes) return piece('cannot-tell', `The inputs do not show whether ${describeAssumption(assumes)}.`);
  const shares = describeReasons(because.filter(({ basis }) => basis === 'share')
    .map(({ site }) => ({ basis: 'grant', site })));
  if (shares !== '') return piece('yes', `The owner shares it with ${account}, in ${shares}.`);
  const isDirect = !isAccountOrWider(principal) && isOutside(principal, ownerOf(object)) && grantOf(right);
  return isDirect && !obstacle ? piece('yes', 'The owner shares it with this principal directly.') : undefined;
}
