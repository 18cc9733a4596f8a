import { LinkClasses } from './classes/links';
import { heldBy } from './holders';
import { AccessModel } from './model';
import { isStated, isSure, passesTo, Right } from './right';
import { Subject, subjectId } from './subjects';
import { append, CatalogObject, groupBy, isGroup, Located, Principal, principalId, remember } from '../../catalog';
import { Lake, Link, Matches } from '../model';

/** The links to one target, by who can see them. */
interface Viewers {
  readonly byPrincipal: Map<string, Link[]>;
  readonly byGroup: Array<readonly [Principal, Link]>;
}

const instances = new WeakMap<AccessModel, Links>();

/** Who can see which link. */
export class Links {
  public static of(source: AccessModel | Lake): Links {
    const model = source instanceof Lake ? AccessModel.of(source) : source;
    return remember(instances, model, () => new Links(model));
  }

  private readonly byTarget: ReadonlyMap<string, Link[]>;
  private readonly viewers = new Map<string, Viewers>();
  private readonly rights = new Map<Link, Right[]>();
  private readonly seen = new Map<Link, boolean>();
  private readonly classes: LinkClasses;

  private constructor(private readonly model: AccessModel) {
    this.byTarget = groupBy(model.lake.usableLinks, ({ target }) => subjectId(target));
    this.classes = new LinkClasses(model.lake, (principal, link) => this.seenBy(principal, link.target));
  }

  /** The links to a subject, or to its database. */
  public to(located: Located): Link[] {
    return this.targetsOf(located).flatMap((id) => this.byTarget.get(id) ?? []);
  }

  /** Whether any link leads to this very subject, and not just to its database. */
  public leadTo(subject: Subject): boolean {
    return this.byTarget.has(subject.id);
  }

  /** Those of them that a principal can or may see, as far as exact names tell. */
  public seenBy(principal: Principal, located: Located): Link[] {
    const links = this.targetsOf(located).flatMap((id) => {
      const { byPrincipal, byGroup } = this.viewersOf(id);
      const ofGroups = byGroup.filter(([group, link]) => passesTo(group, principal, link) !== 'different');
      return [...byPrincipal.get(principalId(principal)) ?? [], ...ofGroups.map(([, link]) => link)];
    });
    return links.length > 1 ? [...new Set(links)] : links;
  }

  /** The rights on a link, by exact names. */
  public rightsOn(link: Link): readonly Right[] {
    const { model } = this;
    return remember(this.rights, link, () =>
      model.permissionsOn(model.subjects.at(link)).filter(({ obstacle }) => !obstacle));
  }

  /** The rights that do or may let a principal see a link. */
  public sightOf(principal: Principal, link: Link): readonly Right[] {
    const own = heldBy(this.rightsOn(link), new Set([principalId(principal)]));
    return own.some(isSure) ? own : this.model.permissionsOf(principal, this.model.subjects.at(link), isSure);
  }

  /** False only where nothing could let the principal see the link. Whoever deploys it is no reader. */
  public maySee(link: Link, principal: Principal): boolean {
    if (heldBy(this.rightsOn(link), new Set([principalId(principal)])).length > 0) return true;
    return this.isSeen(link) && this.model.permissionsOf(principal, this.model.subjects.at(link), isStated).some(isStated);
  }

  /** False only where nobody but administrators and its creator could see the link. */
  public isSeen(link: Link): boolean {
    const { model } = this;
    return remember(this.seen, link, () => this.rightsOn(link).some(isStated)
      || model.permissionsOn(model.subjects.at(link), { isWide: true }).some(isStated));
  }

  /**
   * The links whose target may have an object's names, in any catalog and Region. Of links that differ only in their own
   * names it gives a few, among them one that the principal sees if there is one.
   */
  public near(object: CatalogObject, principal?: Principal): Matches<Link> {
    return this.model.lake.linksToNamesOf(object, (links) => this.classes.samplesOf(links, principal));
  }

  private targetsOf(located: Located): string[] {
    if (this.byTarget.size === 0 || located.object.database === undefined) return [];
    const ids = [this.model.subjects.databaseOf(located).id];
    if (located.object.table !== undefined) ids.unshift(subjectId(located));
    return ids.filter((id) => this.byTarget.has(id));
  }

  private viewersOf(target: string): Viewers {
    return remember(this.viewers, target, () => {
      const viewers: Viewers = { byPrincipal: new Map(), byGroup: [] };
      for (const link of this.byTarget.get(target) ?? []) {
        for (const { principal } of this.rightsOn(link)) {
          if (isGroup(principal)) viewers.byGroup.push([principal, link]);
          append(viewers.byPrincipal, principalId(principal), link);
        }
      }
      return viewers;
    });
  }
}
