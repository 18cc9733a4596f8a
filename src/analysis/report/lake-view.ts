import { tagName, tagsOn } from './carried-tags';
import { CarriedTag, LakeView, LinkDetail, PrincipalRow, ResourceRow, TagRow } from './data';
import { Doors } from './doors';
import { Holdings } from './holdings';
import { Pool } from './pool';
import {
  append, display, groupBy, isAccountOrWider, isAll, isGroup, isLiteral, mayOverlap, Principal, principalId,
} from '../../catalog';
import {
  AccessModel, GrantClasses, grantOf, isPermission, isTable, linkOf, Queries, Right, Subject, subjectId,
} from '../access';
import { asTable, Lake, Link } from '../model';
import { describeDoubts, labelOf, nameOfSubject, placeOf } from '../wording';

/** Who holds what in a lake, in a form whose size follows the number of grants and tables, and not their product. */
export class LakeViewer {
  public readonly view: LakeView;
  public readonly model: AccessModel;
  public readonly principals = new Pool<Principal>(principalId);
  public readonly subjects = new Pool<Subject>(({ id }) => id);
  private readonly columnLists = new Pool<string[]>();
  private readonly tags = new Pool<string>(String);
  private readonly alike: GrantClasses;
  private readonly holdings: Holdings;

  constructor(private readonly lake: Lake) {
    this.alike = new GrantClasses(lake);
    this.model = this.alike.model;
    this.holdings = new Holdings(this.alike, this.principals, this.columnLists);
    const { subjects } = this.model;
    for (const subject of inOrder([...subjects.all], (each) => `${nameOfSubject(each)} ${placeOf(each)}`)) {
      this.subjects.add(subject);
    }
    for (const { principal } of lake.grants) this.principals.add(principal);
    const administrators = lake.administrators.map(({ principal, isReadOnly, place: { account, region } }) => ({
      principal: this.principals.add(principal),
      role: display(`${isReadOnly ? 'Read-only administrator' : 'Administrator'} in ${account}, ${region}`),
    }));

    const rows = this.subjects.items.map((subject) => this.resourceRow(subject));
    const doors = new Doors(this.model);
    const principals = this.principals.items.map((principal) => principalRow(principal, doors.profileOf(principal)));
    const linksTo = groupBy(lake.usableLinks, ({ target }) => subjectId(target));
    const resources = this.subjects.items.map((subject, index) => {
      const link = linkOf(subject);
      const links = linksTo.get(subject.id)?.map((each) => this.subjects.add(subjects.at(each)));
      return { ...rows[index], links: links && [...new Set(links)], link: link && this.linkDetail(link, doors) };
    });
    const groups = this.principals.items.filter(isGroup);
    this.view = {
      principals,
      profiles: doors.profiles.items.map((member) => ({
        groups: groups.filter((group) => mayOverlap(group, member)).map((group) => this.principals.add(group)),
      })),
      audiences: this.holdings.audiences,
      holdings: this.holdings.all.items,
      holdingLists: this.holdings.lists.items,
      columnLists: this.columnLists.items,
      resources,
      tags: this.tagRows(),
      administrators,
      blindSpots: describeDoubts(lake.blindSpots.map((site) => ({ kind: 'blind-spot', site }))),
    };
  }

  private resourceRow(subject: Subject): ResourceRow {
    const rights = this.alike.rightsOn(subject).filter((right) => isShown(right, subject));
    const tags = tagsOn(this.model, subject);
    // Where no input lists a table's columns, those that grants and tags name are all that is known of them.
    const named = (): string[] => [...rights, ...tags].flatMap(({ columns }) => columns.names).filter(isLiteral);
    const columns = isTable(subject) ? [...new Set(asTable(subject.definition)?.columns ?? named())] : [];
    const carried = tags.map(({ name, columns: on, isSure }): CarriedTag => ({
      tag: this.tags.add(name),
      isSure,
      columns: isAll(on) ? undefined : this.columnLists.add(on.names.map(display)),
      isOnOtherColumns: (on.mode === 'exclude' && !isAll(on)) || undefined,
    }));
    return {
      name: nameOfSubject(subject),
      kind: kindOf(subject),
      place: placeOf(subject),
      database: isTable(subject) ? this.subjects.find(this.model.subjects.databaseOf(subject)) : undefined,
      columns: columns.length > 0 ? this.columnLists.add(columns.map(display)) : undefined,
      tags: carried.length > 0 ? carried : undefined,
      holdings: this.holdings.listsOf(subject, rights, columns),
    };
  }

  private linkDetail(link: Link, doors: Doors): LinkDetail {
    const { lake } = this;
    const readers = link.marker?.targetGrantsManagedElsewhere ? [] : lake.grantsOnLink(link);
    const deadEnds = readers.filter(({ principal, isImplicit }) =>
      !isImplicit && !isGroup(principal) && !isAccountOrWider(principal) && !Queries.of(lake).mayHoldTarget(link, principal));
    return {
      target: this.subjects.add(this.model.subjects.at(link.target)),
      doors: doors.of(link),
      deadEnds: [...new Set(deadEnds.map(({ principal }) => this.principals.add(principal)))],
    };
  }

  private tagRows(): TagRow[] {
    const expressions = new Map<number, number[]>();
    for (const [index, { object }] of this.subjects.items.entries()) {
      if (!object.kind.startsWith('tagged-')) continue;
      for (const { key, values } of object.tags ?? []) {
        values.forEach((value) => append(expressions, this.tags.add(tagName(key, value)), index));
      }
    }
    return this.tags.items.map((name, index) => ({ name, expressions: expressions.get(index) ?? [] }));
  }
}

/** What comes with another role or grant is noise, unless it reads data or opens a link. */
function isShown(right: Right, subject: Subject): boolean {
  if (right.obstacle === 'other-columns' || !isPermission(right)) return false;
  const isOnLink = linkOf(subject) !== undefined && !right.obstacle;
  const reads = isTable(subject) && right.permissions.includes('SELECT');
  return !right.isImplicit || isOnLink || reads || grantOf(right)?.isImplicit === true;
}

function kindOf(subject: Subject): ResourceRow['kind'] {
  const { kind } = subject.object;
  if (linkOf(subject)) return 'link';
  if (kind === 'database' || kind === 'table') return kind;
  return kind === 'all-tables' ? 'other-tables' : kind.startsWith('tagged-') ? 'expression' : 'other';
}

function principalRow(principal: Principal, profile: number): PrincipalRow {
  return {
    name: labelOf(principal),
    identifier: display(principal.identifier),
    account: principal.account && display(principal.account),
    isRecipient: isAccountOrWider(principal) || undefined,
    profile,
  };
}

function inOrder<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return items.map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => a.key < b.key ? -1 : a.key > b.key ? 1 : 0).map(({ item }) => item);
}
