import { CatalogId, splitCatalogId } from './names';
import { Located } from './objects';
import { OTHER_FILE } from './s3-addresses';
import { display, generated, opaque } from './symbolic';

/** In an ARN, stand for a table of which nothing is known, and for one that no policy names. */
export const ANY_TABLE = opaque('any table', '*');
export const OTHER_TABLE = generated('other table', '*');

/** An ARN for a person to read, with a wildcard for any table or file. */
export function displayArn(arn: string): string {
  return display(arn.replace(ANY_TABLE, '*').replace(OTHER_TABLE, '*').replace(OTHER_FILE, '*'));
}

/** The ARNs that a Glue call on an object needs. `anyTable` names the table where it is all of them. */
export function arnsOf(
  { object, region }: Located, partition: string, anyTable: string, otherTables: readonly string[] = [],
): string[] {
  const arns = new GlueArns(partition, region, splitCatalogId(object.catalogId));
  const table = object.kind === 'all-tables' ? anyTable : object.table;
  return object.database === undefined ? arns.catalogs : arns.database(object.database, table ? [table, ...otherTables] : []);
}

/**
 * The ARNs of one catalog and what it holds. A Glue call needs its object's ARN and those of all its ancestors.
 * A nested catalog, such as an S3 table bucket, is a path within its account's ARNs.
 *
 * @see https://docs.aws.amazon.com/glue/latest/dg/glue-specifying-resource-arns.html
 */
export class GlueArns {
  private readonly prefix: string;
  private readonly path: readonly string[];

  constructor(partition: string, region: string, { account, nested }: CatalogId) {
    this.prefix = `arn:${partition}:glue:${region}:${account}`;
    this.path = nested?.split('/') ?? [];
  }

  public get catalogs(): string[] {
    const nested = this.path.map((_, depth) => `${this.prefix}:catalog/${this.path.slice(0, depth + 1).join('/')}`);
    return [`${this.prefix}:catalog`, ...nested];
  }

  /** A database and the given tables of it, with its catalogs. */
  public database(name: string, tables: readonly string[] = []): string[] {
    return [...this.catalogs, this.arn('database', name), ...tables.map((table) => this.arn('table', name, table))];
  }

  public arn(type: 'database' | 'table' | 'userDefinedFunction', ...names: string[]): string {
    return `${this.prefix}:${type}/${(this.path.length === 0 ? names : [...this.path, ...names]).join('/')}`;
  }
}
