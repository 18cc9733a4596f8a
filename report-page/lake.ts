import { CarriedTag, Found, Holding, HoldingLists, LakeView, PathStep, ResourceRow } from '../src/analysis/report/data';

/** One principal's part in a holding, on one resource. */
export interface Held {
  readonly principal: number;
  readonly resource: number;
  readonly holding: Holding;
  /** Its position in the holding's audience. */
  readonly member: number;
}

/** One way from a principal to a resource. */
export interface Path {
  readonly principal: number;
  readonly resource: number;
  readonly link?: number;
  readonly steps: readonly PathStep[];
}

/** The path of a principal who sees a link and cannot use its target. */
export interface DeadEndPath extends Path {
  readonly why: string;
}

/** Which of a resource's rights are meant. */
export type Part = 'readers' | 'others' | 'ineffective';

export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

export function grouped<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export const isTable = ({ kind }: ResourceRow): boolean => kind === 'table' || kind === 'other-tables';

/** "Prod: 111122223333, eu-west-1". */
export function withStage({ stage, place, account }: { stage?: string; place?: string; account?: string }): string {
  return [stage, place ?? (account && `account ${account}`)].filter(Boolean).join(': ');
}

/** Looks up what the command worked out. It decides nothing about access itself. */
export class Lake {
  /** Each distinct column name, with the tables that have it. */
  public readonly columns: ReadonlyArray<readonly [string, number[]]>;
  public readonly stages: readonly string[];
  /** The Stage that the reader has picked. */
  public stage?: string;
  private readonly places = new Map<number, Map<number, number>>();

  constructor(public readonly view: LakeView) {
    const tables = new Map<string, number[]>();
    view.resources.forEach(({ columns }, index) => this.names(columns).forEach((name) => append(tables, name, index)));
    this.columns = [...tables];
    this.stages = [...new Set([...view.resources, ...view.principals].flatMap(({ stage }) => stage ?? []))].sort();
  }

  /** What is in no Stage is never hidden. */
  public isInStage({ stage }: { stage?: string }): boolean {
    return !this.stage || !stage || stage === this.stage;
  }

  public inStage(resources: readonly number[]): number[] {
    return resources.filter((resource) => this.isInStage(this.view.resources[resource]));
  }

  /** The picked Stage limits the data and never its readers, who may be in another. */
  public foundInStage(found: readonly Found[]): Found[] {
    return found.filter(({ resource }) => this.isInStage(this.view.resources[resource]));
  }

  /** A column's own tags, and those that it inherits. */
  public tagsOfColumn(table: number, name: string): CarriedTag[] {
    return (this.view.resources[table].tags ?? []).filter(({ columns, isOnOtherColumns = false }) =>
      columns === undefined || this.names(columns).includes(name) !== isOnOtherColumns)
      .map(({ tag, isSure }) => ({ tag, isSure }));
  }

  public names(list: number | undefined): readonly string[] {
    return list === undefined ? [] : this.view.columnLists[list];
  }

  public resourcesWhere(isWanted: (resource: ResourceRow) => boolean): number[] {
    return this.view.resources.flatMap((resource, index) => isWanted(resource) ? index : []);
  }

  /** The links to a resource or to its database. */
  public linksTo(resource: number): number[] {
    const { links = [], database } = this.view.resources[resource];
    return database === undefined ? [...links] : [...links, ...this.linksTo(database)];
  }

  /** One part of the rights on some resources, or on all. */
  public rightsOn(part: Part, resources: Iterable<number> = this.view.resources.keys()): Found[] {
    return [...resources].map((resource) => ({ resource, readers: this.view.resources[resource][part] ?? [] }));
  }

  /** Who reads a column of some name, in some tables or in any that may have it. */
  public readersOfColumn(name: string, tables: Iterable<number> = this.view.resources.keys()): Found[] {
    return [...tables].flatMap((resource) => {
      const { columns, named, listed, unlisted } = this.view.resources[resource];
      const readers = named?.find((each) => this.names(each.columns).includes(name))?.readers
        ?? (this.names(columns).includes(name) ? listed : unlisted);
      return readers ? { resource, readers } : [];
    });
  }

  public readersOfTag(tag: number): Found[] {
    return this.view.tags[tag].found.flatMap((list) => this.view.foundLists[list]);
  }

  /** Each distinct holding of some lists. */
  public holdingsIn(lists: HoldingLists): Holding[] {
    const { holdingLists, holdings } = this.view;
    return [...new Set([...new Set(lists)].flatMap((list) => holdingLists[list]))].map((index) => holdings[index]);
  }

  /** Everyone's part in what was found. */
  public heldIn(found: readonly Found[]): Held[] {
    return found.flatMap(({ resource, readers }) => this.holdingsIn(readers).flatMap((holding) =>
      this.view.audiences[holding.audience].members
        .map((principal, member) => ({ principal, resource, holding, member }))));
  }

  /** One principal's part in it, in its own name. */
  public heldBy(principal: number, found: readonly Found[]): Held[] {
    const byList = new Map<number, Array<Pick<Held, 'holding' | 'member'>>>();
    const ownIn = (list: number): Array<Pick<Held, 'holding' | 'member'>> => {
      const own = byList.get(list) ?? this.holdingsIn([list]).flatMap((holding) => {
        const member = this.positionIn(holding, principal);
        return member === undefined ? [] : { holding, member };
      });
      byList.set(list, own);
      return own;
    };
    return found.flatMap(({ resource, readers }) =>
      readers.flatMap(ownIn).map((own) => ({ ...own, principal, resource })));
  }

  /** The stored steps of a holding, set into each of the principal's stored ways. The best comes first. */
  public pathsOf({ principal, resource, holding, member }: Held): Path[] {
    const { sources, ways } = this.view.audiences[holding.audience];
    const [first, ...rest] = this.steps(holding.steps);
    const own = [{ ...first, source: sources[member] }, ...rest];
    if (!ways) return [{ principal, resource, steps: own }];
    return this.view.wayLists[ways[member]].map(({ link, before, after }) =>
      ({ principal, resource, link, steps: [...this.steps(before), ...own, ...this.steps(after)] }));
  }

  public deadEndsOf(link: number): DeadEndPath[] {
    const detail = this.view.resources[link].link;
    return detail?.deadEnds
      .map((each) => ({ ...each, resource: detail.target, link, steps: this.steps(each.steps) })) ?? [];
  }

  private steps(positions: readonly number[]): PathStep[] {
    return positions.map((position) => this.view.steps[position]);
  }

  /** Undefined where the principal has no part in the holding. */
  private positionIn({ audience }: Holding, principal: number): number | undefined {
    const { members } = this.view.audiences[audience];
    const places = this.places.get(audience) ?? new Map(members.map((member, place) => [member, place]));
    this.places.set(audience, places);
    return places.get(principal);
  }
}
