import {
  allTablesOf, CatalogObject, databaseOf, display, groupBy, isKnown, Located, objectKey, opaque, remember, tableOf,
  withoutLabels,
} from '../../catalog';
import { Declared, Grant, isLink, Lake, Link } from '../model';

/**
 * Something that rights are held on. The kind `all-tables` stands for each table of its database that the
 * templates do not name, and a tag expression for each such object that matches.
 */
export interface Subject extends Located {
  readonly id: string;
  /** What creates it, or lists it in an account. */
  readonly definition?: Declared;
}

export function subjectId({ object, region }: Located): string {
  const { kind, catalogId, database, table } = object;
  // Nearly every call is for one of these two, which need no list to be built.
  if (kind === 'database') return withoutLabels(`${region}\r${catalogId}\rdatabase\r${database}`);
  if (kind === 'table' && table !== undefined) return withoutLabels(`${region}\r${catalogId}\rtable\r${database}\r${table}`);
  return withoutLabels([region, ...objectKey(object)].join('\r'));
}

export function isTable({ object }: Located): boolean {
  return object.kind === 'table' || object.kind === 'all-tables';
}

export function linkOf(subject: Subject): Link | undefined {
  return subject.definition && isLink(subject.definition) ? subject.definition : undefined;
}

/** Whether a name is the one that a person typed, in lower case. */
export function isSpelled(name: string | undefined, typed: string): boolean {
  return display(name ?? '').toLowerCase() === typed;
}

/** What a grant is written on. A grant of several tag values is on each of them. */
export function objectsOf(grant: Grant): CatalogObject[] {
  if (!isKnown(grant)) {
    const database = opaque('unknown', 'unknown');
    return [{ kind: 'table', catalogId: grant.place.account, database, table: grant.unknownObject }];
  }
  const { object } = grant;
  if (object.kind === 'tag') return (object.tags ?? []).flatMap(({ key, values }) => values.map((value) => ({ ...object, tags: [{ key, values: [value] }] })));
  if (object.kind !== 'data-filter') return [object.kind === 'columns' ? tableOf(object) : object];
  return grant.permissions.every((permission) => permission === 'SELECT') ? [tableOf(object)] : [tableOf(object), object];
}

/** Every object that the templates create or mention. */
export class Subjects {
  private readonly byId = new Map<string, Subject>();

  /** One database of each name, which is nearly always the one that is wanted, and is found without building an id. */
  private readonly databasesByName = new Map<string | undefined, Subject>();
  private readonly mentioned = new Set<Subject>();
  private tablesByDatabase?: ReadonlyMap<string, Subject[]>;
  private readonly conditional: ReadonlyMap<string, Declared[]>;

  constructor(lake: Lake) {
    this.conditional = groupBy(lake.declared.filter(({ conditions }) => conditions.length > 0), subjectId);
    for (const definition of [...lake.declared, ...lake.usableLinks.filter(({ isImported }) => isImported)]) {
      if (definition.object.kind === 'database' || definition.object.kind === 'table') this.add(definition.object, definition.region, definition);
    }
    const targets = lake.usableLinks.map((link) => link.target);
    for (const { object, region } of [...lake.declared, ...targets, ...lake.associations.filter(isKnown)]) {
      if (object.database !== undefined) this.mention(object.table === undefined ? object : tableOf(object), region);
    }
    for (const grant of [...lake.grants, ...lake.scriptedGrants]) {
      for (const object of objectsOf(grant)) this.mention(object, grant.region);
    }
    for (const { place } of lake.administrators) {
      this.mention({ kind: 'catalog', catalogId: place.account }, place.region);
    }
  }

  public get all(): Iterable<Subject> {
    return this.byId.values();
  }

  public find(located: Located): Subject | undefined {
    return this.byId.get(subjectId(located));
  }

  public withId(id: string): Subject | undefined {
    return this.byId.get(id);
  }

  /** The subject of that name, whether or not the templates mention it. */
  public at({ object, region }: Located): Subject {
    const id = subjectId({ object, region });
    return this.byId.get(id) ?? { id, object, region };
  }

  /** The subject that something is, or is a part of. */
  public of({ object, region }: Located): Subject {
    return this.at({ object: object.table === undefined ? object : tableOf(object), region });
  }

  /** Each way in which something may be defined. Conditions can choose among several definitions of one name. */
  public formsOf(definition: Declared | undefined): readonly Declared[] {
    if (!definition) return [];
    return definition.conditions.length > 0 ? this.conditional.get(subjectId(definition)) ?? [] : [definition];
  }

  public databaseOf({ object, region }: Located): Subject {
    const known = this.databasesByName.get(object.database);
    if (known?.object.catalogId === object.catalogId && known.region === region) return known;
    return this.at({ object: databaseOf(object), region });
  }

  public catalogOf({ object: { catalogId }, region }: Located): Subject {
    return this.at({ object: { kind: 'catalog', catalogId }, region });
  }

  /** The subject that stands for the tables of a database which the inputs do not name. */
  public otherTablesOf({ object, region }: Located): Subject {
    return this.at({ object: allTablesOf(object), region });
  }

  /** The tables and table links that the inputs name in a database. */
  public tablesIn(database: Subject): readonly Subject[] {
    this.tablesByDatabase ??= groupBy([...this.all].filter(({ object }) => object.kind === 'table'), (table) =>
      this.databaseOf(table).id);
    return this.tablesByDatabase.get(database.id) ?? [];
  }

  /** A link's target. Anything else stands for itself. */
  public behind(subject: Subject): Subject {
    const link = linkOf(subject);
    return link ? this.at(link.target) : subject;
  }

  private mention(object: CatalogObject, region: string): void {
    this.add(object, region);
    if (object.database === undefined) return;
    if (this.mentioned.has(this.databaseOf({ object, region }))) return;
    const database = this.add(databaseOf(object), region);
    this.mentioned.add(database);
    this.databasesByName.set(object.database, database);
    if (!linkOf(database)) this.add(allTablesOf(object), region);
  }

  private add(object: CatalogObject, region: string, definition?: Declared): Subject {
    const id = subjectId({ object, region });
    return remember(this.byId, id, () => ({ id, object, region, definition }));
  }
}
