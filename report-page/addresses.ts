import { Lake } from './lake';

/** A page's kind, then its item's position in this report, then that of a table's column. */
export type Target = readonly [page?: string, position?: number, column?: number];

type Names = Record<string, string>;

/** Addresses hold names, so that a saved one leads to the same thing in a later report, or to nothing. */
export class Addresses {
  private readonly known = new Map<string, readonly Names[]>();

  constructor(private readonly lake: Lake) {}

  public of([page = '', position, column]: Target, more: Names = {}): string {
    const { lake } = this;
    const query = new URLSearchParams({ ...position !== undefined && this.nameOf(page, position), ...more });
    if (position !== undefined && column !== undefined) {
      query.set('column', lake.names(lake.view.resources[position].columns)[column]);
    }
    if (lake.stage) query.set('stage', lake.stage);
    return `#${page}${query.size > 0 ? `?${query}` : ''}`;
  }

  /** Undefined where this report has nothing of that name. */
  public find(page: string, query: URLSearchParams): { position: number; column?: number } | undefined {
    const { lake } = this;
    const isMeant = (names: Names): boolean =>
      ['name', 'kind', 'in', 'nth'].every((key) => (names[key] ?? null) === query.get(key));
    const wanted = query.get('name');
    const position = page === 'column' ? lake.columns.findIndex(([each]) => each === wanted)
      : this.namesOf(page).findIndex(isMeant);
    const name = query.get('column');
    if (position < 0) return undefined;
    if (name === null || page !== 'resource') return { position };
    const column = lake.names(lake.view.resources[position].columns).indexOf(name);
    return column < 0 ? undefined : { position, column };
  }

  /** Columns are many and their names are distinct, so they are not listed and numbered. */
  private nameOf(page: string, position: number): Names {
    return page === 'column' ? { name: this.lake.columns[position][0] } : this.namesOf(page)[position];
  }

  private namesOf(page: string): readonly Names[] {
    const names = this.known.get(page) ?? numbered(this.plainNamesOf(page));
    this.known.set(page, names);
    return names;
  }

  private plainNamesOf(page: string): Names[] {
    const { view } = this.lake;
    switch (page) {
      case 'resource': return view.resources.map(({ name, kind, place }) => ({ name, kind, in: place }));
      case 'principal': return view.principals.map(({ identifier }) => ({ name: identifier }));
      case 'tag': return view.tags.map(({ name }) => ({ name }));
      default: return [];
    }
  }
}

/** Two names that are partly unknown can read the same. */
function numbered(all: readonly Names[]): Names[] {
  const counts = new Map<string, number>();
  return all.map((names) => {
    const key = Object.values(names).join('\n');
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count > 1 ? { ...names, nth: String(count) } : names;
  });
}

export function parseAddress(hash: string): { page: string; query: URLSearchParams } {
  const [page, ...rest] = hash.slice(1).split('?');
  return { page, query: new URLSearchParams(rest.join('?')) };
}
