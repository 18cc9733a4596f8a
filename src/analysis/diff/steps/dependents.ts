import { append } from '../../../catalog';
import { AccessModel } from '../../access';
import { KnownGrant } from '../../model';
import { Inventory } from '../simulation/inventory';
import { Item } from '../simulation/items';
import { regrantsOf } from '../simulation/shares';
import { tagIdOfPart } from '../simulation/subject-history';
import { grantsByTag } from '../simulation/tag-grants';

/** Finds, on one side, the items that must not be in the account while another is created or deleted. */
export class Dependents {
  private byTag?: Map<string, KnownGrant[]>;

  constructor(private readonly side: Inventory) {}

  /** The items that name this one, that re-grant it if it is a share, or that grant by its tag. */
  public of(item: Item): readonly Item[] {
    return [...this.side.needing(item.physicalId), ...this.indirect(item)];
  }

  /** The grants by an association's tag. While its value changes, they can match data that they should not. */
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
