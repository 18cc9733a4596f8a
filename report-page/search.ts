import { isTable, Lake } from './lake';

export type Category = 'principal' | 'resource' | 'column' | 'tag';

export interface Results {
  /** The positions of what was found. A whole name comes first, and so does its category. */
  readonly found: ReadonlyArray<readonly [Category, number[]]>;
  /** Columns that were asked for with their table, as a table's position and the column's within it. */
  readonly tableColumns: ReadonlyArray<readonly [number, number]>;
  readonly count: number;
  /** Whether the first result is the only one, or the only whole name. */
  readonly isClear: boolean;
}

/** What comes before the part of a name that a person would type alone, such as `orders` of `sales.orders`. */
const SEPARATORS = ' .=/';

export class Search {
  /** For each item, all that it can be found by, with its name last. */
  private readonly texts: Readonly<Record<Category, string[]>>;

  constructor(private readonly lake: Lake) {
    const { view: { resources, tags, principals }, columns } = lake;
    this.texts = {
      resource: resources.map(({ name, place, stage = '' }) => `${stage} ${place} ${name}`.toLowerCase()),
      column: columns.map(([name]) => name.toLowerCase()),
      tag: tags.map(({ name }) => name.toLowerCase()),
      principal: principals.map(({ name, identifier, stage = '' }) => `${stage} ${identifier} ${name}`.toLowerCase()),
    };
  }

  /** All in the picked Stage that holds each of the words. */
  public find(query: string): Results {
    const { lake } = this;
    const wanted = query.toLowerCase().trim();
    const words = wanted.split(/\s+/);
    const all = (Object.keys(this.texts) as Category[]).map((category) => {
      const texts = this.texts[category];
      const rows = category === 'resource' ? lake.view.resources : category === 'principal' && lake.view.principals;
      const whole: number[] = [];
      const rest: number[] = [];
      // This runs over every column on each key press, so it makes no objects.
      for (let position = 0; position < texts.length; position++) {
        const text = texts[position];
        if (!holdsAll(text, words) || (rows && !lake.isInStage(rows[position]))) continue;
        const isWhole = text.endsWith(wanted) && SEPARATORS.includes(text.charAt(text.length - wanted.length - 1));
        (isWhole ? whole : rest).push(position);
      }
      return { category, wholes: whole.length, positions: whole.concat(rest) };
    });
    const tableColumns = this.tableColumns(wanted);
    const count = all.reduce((sum, { positions }) => sum + positions.length, tableColumns.length);
    return {
      found: all.filter(({ positions }) => positions.length > 0)
        .sort((a, b) => Math.sign(b.wholes) - Math.sign(a.wholes))
        .map(({ category, positions }) => [category, positions]),
      tableColumns,
      count,
      isClear: count === 1 || all.reduce((sum, { wholes }) => sum + wholes, 0) === 1,
    };
  }

  /** For `sales.customers.email` and `customers email`: some words are the table's, and the others its column's. */
  private tableColumns(wanted: string): Array<readonly [number, number]> {
    const { lake } = this;
    const words = wanted.split(/[\s.]+/).filter(Boolean);
    return words.length < 2 ? [] : lake.view.resources.flatMap((row, table) => {
      const left = words.filter((word) => !this.texts.resource[table].includes(word));
      if (left.length === words.length || !isTable(row) || !lake.isInStage(row)) return [];
      // The table's name may hold the column's, as `orders` holds `order`.
      const isMeant = (name: string): boolean => left.length > 0 ? holdsAll(name, left) : name === words.at(-1);
      return lake.names(row.columns)
        .flatMap((name, column) => isMeant(name.toLowerCase()) ? [[table, column] as const] : []);
    });
  }
}

function holdsAll(text: string, words: readonly string[]): boolean {
  for (const word of words) if (!text.includes(word)) return false;
  return true;
}
