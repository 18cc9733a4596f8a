import { groupBy, isKnown, keyText, Principal, principalId, remember, shows } from '../../../catalog';
import { Lake, Link } from '../../model';

/** Up to this many links are asked about one by one. */
const FEW = 4;

/** Links of one class differ only in their own names, and so in who can see them. */
function classOf({ object, region, place, target, marker }: Link): string {
  const { catalogId, database = '', table = '' } = target.object;
  const flags = marker ? `${marker.linkGrantsManagedElsewhere} ${marker.targetGrantsManagedElsewhere}` : '';
  return keyText([object.catalogId, region, place.account, flags], [catalogId, database, table, target.region]);
}

/** Picks a few of the links to one target, so that a question about each grant on it need not try every link. */
export class LinkClasses {
  private readonly byList = new Map<readonly Link[], Map<string, Link[]>>();
  private readonly classes = new Map<Link, string>();
  private readonly named = new Map<string, Map<string, Link[]>>();

  /** @param seenBy the links to a link's target that a principal sees */
  constructor(private readonly lake: Lake, private readonly seenBy: (principal: Principal, link: Link) => Link[]) {}

  /** Of each class: the first, the last, and one that the principal sees, or else one that a grant to it may name. */
  public samplesOf(links: readonly Link[], principal?: Principal): readonly Link[] {
    if (links.length <= FEW) return links;
    const classes = remember(this.byList, links, () => groupBy(links, (link) => this.classOf(link)));
    return [...classes].flatMap(([key, members]) => {
      const seen = principal && (this.seenBy(principal, members[0]).find((link) => this.classOf(link) === key)
        ?? this.namedFor(principal).get(key)?.[0]);
      return [...new Set([members[0], seen ?? members[0], members[members.length - 1]])];
    });
  }

  private classOf(link: Link): string {
    return remember(this.classes, link, () => classOf(link));
  }

  private namedFor(principal: Principal): Map<string, Link[]> {
    const { lake } = this;
    return remember(this.named, principalId(principal), () => groupBy(
      [...lake.grantsTo(principal)].flatMap((grant) => !isKnown(grant) ? []
        : lake.linksWithNamesOf(grant.object).filter((link) => shows(grant, link) !== 'different')),
      (link) => this.classOf(link),
    ));
  }
}
