import { rightsByAnyTags } from './any-tags';
import { DeployState, History, historyOf } from './history';
import { AssociationItem, Item, keyOfPart, partsOf, physicalIdOfObject } from './items';
import { grantsByTag, tagIdOf } from './tag-grants';
import { Timeline } from './timeline';
import { append, groupBy, isKnown, tableOf } from '../../../catalog';
import { AccessModel, grantOf, heldBy, Holders, Right, Subject, subjectId } from '../../access';
import { Declared, Grant, KnownGrant, Lake, Site, TagAssociation } from '../../model';

/** The history of one tag on one database, table or column. */
export interface TagHistory extends History {
  readonly part: TagAssociation;
}

/** What a deploy does to one subject's definition and tags. */
export interface SubjectHistory {
  /** Undefined if the deploy does not touch it. */
  readonly definition?: History;
  /** The changing tags on the subject, its columns and its database. Tags that no grant uses are left out. */
  readonly tags: readonly TagHistory[];
}

type StateEvaluator = (state: DeployState, definition?: Declared) => Right[];

/** The id of the database or table that an association tags. For a tag on columns, that is their table. */
export function taggedSubjectId({ object, region }: TagAssociation): string | undefined {
  return object && subjectId({ object: object.table === undefined ? object : tableOf(object), region });
}

export function tagIdOfPart({ tags: [object], region }: TagAssociation): string {
  return tagIdOf({ object, region });
}

/** Finds each subject's history, and evaluates grants in one of its deploy states. */
export class SubjectHistories {
  private readonly definitions = new Map<string, History>();
  private readonly tags = new Map<string, TagHistory[]>();
  private readonly tagGrants: Map<string, KnownGrant[]>;
  private readonly tagDefinitions: Map<string, Declared[]>;

  constructor(timeline: Timeline, private readonly after: AccessModel) {
    this.tagGrants = grantsByTag(after.lake);
    for (const [id, grants] of grantsByTag(timeline.before.lake)) {
      for (const grant of grants) if (timeline.plan.changeOf(grant)) append(this.tagGrants, id, grant);
    }
    const declared = [...after.lake.declared, ...timeline.before.lake.declared];
    this.tagDefinitions = groupBy(declared.filter(({ type }) => type === 'tag'), (tag) => tagIdOf(tag));

    const [olds, news] = [timeline.before, timeline.after].map(({ touched }) => groupBy(
      [...touched.values()].flat().filter(({ kind }) => kind === 'association' || kind === 'object'),
      ({ physicalId }) => physicalId,
    ));
    for (const physicalId of new Set([...olds.keys(), ...news.keys()])) {
      const own = historyOf(timeline, olds.get(physicalId) ?? [], news.get(physicalId) ?? []);
      const first = own?.items[0];
      if (!own || !first) continue;
      if (first.kind !== 'association') {
        this.definitions.set(physicalId, own);
      } else if (this.tagGrants.has(tagIdOfPart(first.part))) {
        append(this.tags, taggedSubjectId(first.part) ?? '', { ...own, part: first.part });
      }
    }
  }

  public of(subject: Subject): SubjectHistory {
    const { kind } = subject.object;
    if (kind !== 'database' && kind !== 'table' && kind !== 'all-tables') return { tags: [] };
    const levels = this.tags.size === 0 ? [] : new Set([subject.id, this.after.subjects.databaseOf(subject).id]);
    return {
      definition: this.definitions.size === 0 ? undefined : this.definitions.get(physicalIdOfObject(subject)),
      tags: [...levels].flatMap((id) => this.tags.get(id) ?? []),
    };
  }

  /** The old and new grants whose LF-Tag expression uses a tag that changes on the subject. */
  public grantsByChangingTags({ tags }: SubjectHistory, holders?: Holders): Grant[] {
    return [...new Set(tags.map(({ part }) => tagIdOfPart(part)))]
      .flatMap((id) => heldBy(this.tagGrants.get(id) ?? [], holders));
  }

  /**
   * Returns a function that tells what some grants would give on the subject in a deploy state, if all of them existed
   * at once. It builds a small lake from the grants and the state's tags, and asks the access model about that.
   */
  public evaluatorFor(subject: Subject, history: SubjectHistory, sites: readonly Site[]): StateEvaluator {
    const changing = new Set(history.tags.map(({ part }) => keyOfPart(part).join()));
    const unchanged = this.after.tagging.associationsOf(subject).flatMap(partsOf)
      .filter((part) => !changing.has(keyOfPart(part).join()));
    const grants = sites.filter((site): site is Grant => 'principal' in site);
    const database = subject.object.kind === 'database' ? undefined : this.databaseOf(subject);
    const tagIds = new Set(
      grants.filter(isKnown).flatMap((grant) => grant.object.tags?.map(({ key }) => tagIdOf(grant, key)) ?? []),
    );
    const definitions = [
      ...sites.filter((site): site is Declared => 'type' in site),
      ...[...tagIds].flatMap((id) => this.tagDefinitions.get(id)?.[0] ?? []),
      ...database ? [database] : [],
    ];
    return ({ items }, definition) => {
      const associations = [...unchanged, ...items.filter(isAssociation).map(({ part }) => part)];
      const declared = definition ? [definition, ...definitions] : definitions;
      const lake = new Lake([{ declared, grants, associations, settings: [], administrators: [] }]);
      // Two versions of one grant are never there together, so neither overrides the other's limit.
      return rightsByAnyTags(AccessModel.withOwnTags(lake), { ...subject, definition })
        .filter((right) => grantOf(right) && !right.doubts.some(({ kind }) => kind === 'overridden-limit'));
    };
  }

  private databaseOf(subject: Subject): Declared | undefined {
    const database = this.after.subjects.databaseOf(subject);
    const item = database.definition ? undefined : this.definitions.get(physicalIdOfObject(database))?.items[0];
    return item?.kind === 'object' ? item.site : database.definition;
  }
}

function isAssociation(item: Item): item is AssociationItem {
  return item.kind === 'association';
}
