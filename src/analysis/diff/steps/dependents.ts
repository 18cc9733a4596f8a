import { append } from '../../../catalog';
import { AccessModel } from '../../access';
import { KnownGrant } from '../../model';
import { Inventory } from '../simulation/inventory';
import { Item } from '../simulation/items';
import { regrantsOf } from '../simulation/shares';
import { tagIdOfPart } from '../simulation/subject-history';
import { grantsByTag } from '../simulation/tag-grants';

/** Tells what, on one side, must be out of the account while an item comes or goes. */
export class Dependents {
  private byTag?: Map<string, KnownGrant[]>;

  constructor(private readonly side: Inventory) {}

  /** What names the item or passes it on. */
  public of(item: Item): readonly Item[] {
    return [...this.side.needing(item.physicalId), ...this.indirect(item)];
  }

  /** The grants that test an association's tag. While its value comes or goes, they can match what they should not. */
  public grantsByTagOf(item: Item): readonly Item[] {
    if (item.kind !== 'association') return [];
    this.byTag ??= grantsByTag(this.side.lake);
    return (this.byTag.get(tagIdOfPart(item.part)) ?? []).flatMap((grant) => this.side.at(grant));
  }

  /** Each of some items, with its dependents among them. */
  public among(items: ReadonlySet<Item>): Map<Item, Item[]> {
    const byNeed = new Map<string, Item[]>();
    for (const item of items) for (const physicalId of item.needs) append(byNeed, physicalId, item);
    return new Map([...items].map((item) =>
      [item, [...byNeed.get(item.physicalId) ?? [], ...this.indirect(item).filter((other) => items.has(other))]]));
  }

  private indirect(item: Item): readonly Item[] {
    if (item.kind !== 'grant') return this.grantsByTagOf(item);
    return regrantsOf(AccessModel.withOwnTags(this.side.lake), item.site).flatMap((grant) => this.side.at(grant));
  }
}
