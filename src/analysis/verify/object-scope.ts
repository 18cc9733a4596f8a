import { CatalogObject, definitionKey, remember } from '../../catalog';
import { Site } from '../model';

const [ANY_PART, EVERY_TABLE] = ['any part', 'every table'];

/** The objects of one Region that some resources define or name, as opposed to other teams' objects there. */
export class ObjectScope {
  private readonly sites = new Map<string, Site>();

  /** @param withTables whether a database stands for all of its tables too */
  public add(object: CatalogObject, site: Site, withTables: boolean = false): void {
    const parts = object.table === undefined ? [] : [`table ${object.table}`];
    if (object.kind === 'all-tables' || (withTables && object.kind === 'database')) parts.push(EVERY_TABLE);
    // Athena needs every reader to see the default database, so naming it does not bring it into scope.
    if (object.database === 'default' && parts.length === 0) return;
    for (const key of keysOf(object, [ANY_PART, ...parts])) remember(this.sites, key, () => site);
  }

  /** The first resource that is about the object, a part of it, or what holds it. */
  public siteOf(object: CatalogObject | undefined): Site | undefined {
    const parts = object?.table === undefined ? [ANY_PART] : [`table ${object.table}`, EVERY_TABLE];
    return object && keysOf(object, parts).map((key) => this.sites.get(key)).find(Boolean);
  }
}

function keysOf(object: CatalogObject, parts: readonly string[]): string[] {
  const keys = object.tags?.map(({ key }) => [object.catalogId, key])
    ?? (object.database === undefined ? [[object.kind, ...definitionKey(object)]] : parts.map((part) => [object.catalogId, 'database', object.database, part]));
  return keys.map((key) => JSON.stringify(key));
}
