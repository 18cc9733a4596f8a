import { Item, itemSourcesOf } from './items';
import { append, groupBy, remember } from '../../../catalog';
import { fileOf, idOf, Lake, Site } from '../../model';

/** The items of one side. A large lake has too many to keep in memory, so only those that a change touches are kept. */
export class Inventory {
  private readonly byPhysicalId = new Map<string, Item[]>();
  private readonly byNeed = new Map<string, Item[]>();
  private readonly kept = new Map<Site, Item[]>();
  private readonly sources: ReturnType<typeof itemSourcesOf>;
  private readonly byLogicalId = new Map<string, Map<string | undefined, Array<() => Item[]>>>();
  private byFile?: Array<Map<string, Site[]>>;

  constructor(public readonly lake: Lake) {
    this.sources = itemSourcesOf(lake);
  }

  /** The items of the entities that pass a test. */
  public where(test: (site: Site) => boolean): Item[] {
    return this.sources.flatMap(([sites, read]) =>
      sites.filter(test).flatMap((site) => remember(this.kept, site, () => read(site))));
  }

  /** The items of the resource that has a site's stack and logical ID. The site may be of either side. */
  public at(site: Site): Item[] {
    const readers = remember(this.byLogicalId, fileOf(site), () => this.readersIn(fileOf(site))).get(idOf(site));
    return readers?.flatMap((read) => read()) ?? [];
  }

  /**
   * Indexes the items that have or need any of some physical IDs. `withPhysicalId` and `needing` know only those IDs.
   */
  public index(physicalIds: ReadonlySet<string>): void {
    if (physicalIds.size === 0) return;
    for (const [sites, read] of this.sources) {
      for (const site of sites) {
        const items = this.kept.get(site) ?? read(site);
        for (const item of items) {
          const needed = item.needs.filter((id) => physicalIds.has(id));
          if (physicalIds.has(item.physicalId)) append(this.byPhysicalId, item.physicalId, item);
          for (const physicalId of needed) append(this.byNeed, physicalId, item);
          if (needed.length > 0 || physicalIds.has(item.physicalId)) this.kept.set(site, items);
        }
      }
    }
  }

  public withPhysicalId(physicalId: string): readonly Item[] {
    return this.byPhysicalId.get(physicalId) ?? [];
  }

  public needing(physicalId: string): readonly Item[] {
    return this.byNeed.get(physicalId) ?? [];
  }

  /** Every item that has been looked up or indexed, by its entity. */
  public get touched(): ReadonlyMap<Site, readonly Item[]> {
    return this.kept;
  }

  private readersIn(file: string): Map<string | undefined, Array<() => Item[]>> {
    const byFile = this.byFile ??= this.sources.map(([sites]) => groupBy(sites, fileOf));
    const readers = new Map<string | undefined, Array<() => Item[]>>();
    this.sources.forEach(([, read], index) => {
      for (const site of byFile[index].get(file) ?? []) {
        append(readers, idOf(site), () => remember(this.kept, site, () => read(site)));
      }
    });
    return readers;
  }
}
