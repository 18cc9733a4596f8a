import { heldBy, Holders, mayReceiveShares } from './holders';
import { doubted, grantOf, newRight, Right } from './right';
import { isTable, linkOf, objectsOf, Subject, subjectId, Subjects } from './subjects';
import {
  ALL_COLUMNS, allTablesOf, append, CatalogObject, ColumnLimit, compare, display, groupBy, impliedPermissions, isAll,
  isKnown, isOpaque, LINK_PERMISSIONS, locationsAbove, opaque, permissionsOn, principalId, remember, shows, tableOf,
  union, VIEW_PERMISSIONS,
} from '../../catalog';
import { asTable, Grant, KnownGrant, Lake, Link } from '../model';

export function permissionsOf(subject: Subject): readonly string[] {
  if (linkOf(subject)) return LINK_PERMISSIONS;
  return asTable(subject.definition)?.isView ? VIEW_PERMISSIONS : permissionsOn(subject.object);
}

/** A grant's rights on a subject that it reaches in full. An unknown permission may be any. */
export function rightsFrom(grant: Grant, subject: Subject, more: Partial<Right> = {}): Right[] {
  const valid = permissionsOf(subject);
  const right = (held: readonly string[], grantable: readonly string[]): Right =>
    newRight(grant.principal, impliedPermissions(held, valid), { basis: 'grant', site: grant },
      { grantable: impliedPermissions(grantable, valid), ...more, isImplicit: grant.isImplicit || more.isImplicit });
  const rights = [right(grant.permissions, grant.grantable)];
  if (grant.permissions.some(isOpaque) || grant.grantable.some(isOpaque)) {
    const held = grant.permissions.some(isOpaque) ? ['ALL'] : grant.permissions;
    const atMost = right(held, grant.grantable.some(isOpaque) ? held : grant.grantable);
    rights.push(doubted(atMost, { kind: 'unknown-permission', site: grant }));
  }
  return rights.filter(({ permissions }) => permissions.length > 0);
}

/** The same right, as reading some columns or rows and no more. Partition keys cannot be hidden. */
export function limitedTo(right: Right, subject: Subject, columns: ColumnLimit): Right {
  const reading = (permissions: readonly string[]): string[] => permissions.filter((each) => each === 'SELECT' || each === 'DESCRIBE');
  const keys = right.permissions.includes('SELECT') ? asTable(subject.definition)?.partitionKeys ?? [] : [];
  return { ...right, permissions: reading(right.permissions), grantable: reading(right.grantable), columns: union(columns, { mode: 'include', names: keys }) };
}

/** The rights that some of a lake's grants give by naming their objects. */
export class GrantedRights {
  private readonly bySubject = new Map<string, Grant[]>();
  /** The database links that a table grant names, by their targets. */
  private readonly misusedLinks: Map<string, Link[]>;
  private readonly possibleByDatabase = new Map<string, Grant[]>();

  constructor(private readonly lake: Lake, private readonly subjects: Subjects, private readonly grants: Set<Grant>) {
    for (const grant of grants) {
      for (const object of objectsOf(grant)) append(this.bySubject, subjectId({ object, region: grant.region }), grant);
    }
    const inLinks = [...subjects.all].flatMap((subject) => isTable(subject) ? linkOf(subjects.databaseOf(subject)) ?? [] : []);
    this.misusedLinks = groupBy(new Set(inLinks), ({ target }) => subjectId(target));
  }

  /** From the grants that are spelled with the subject's own names. */
  public on(subject: Subject, holders?: Holders): Right[] {
    if (subject.object.kind !== 'database' && subject.object.database !== undefined && linkOf(this.subjects.databaseOf(subject))) return [];
    return [
      ...this.writtenOn(subject.object, subject, holders).flatMap((grant) => this.read(grant, subject)),
      ...this.fromAround(subject, holders),
      ...isTable(subject) ? this.namingLinks(subject, holders) : [],
    ];
  }

  /** The grants that name one table, in its own database or in a link to that. */
  public naming(table: Subject): Grant[] {
    const links = this.misusedLinks.get(this.subjects.databaseOf(table).id) ?? [];
    return [
      ...this.writtenOn(table.object, table),
      ...links.flatMap((link) => this.writtenOn(tableOf({ ...link.object, table: table.object.table }), link)),
    ];
  }

  /** From the grants whose unknown names may turn out to be the subject's. */
  public possiblyOn(subject: Subject, holders?: Holders): Right[] {
    if (subject.object.database === undefined) return [];
    // Some holders alone are asked about only where no such grant names one table, so the database decides.
    const grants = holders === undefined
      ? this.possiblyNaming(subject)
      : remember(this.possibleByDatabase, this.subjects.databaseOf(subject).id, () => this.possiblyNaming(subject));
    return heldBy(grants, holders)
      .flatMap((site) => this.read(site, subject).map((right) => doubted(right, { kind: 'other-object', site })));
  }

  private possiblyNaming(subject: Subject): Grant[] {
    const link = linkOf(subject);
    const mayName = (grant: Grant): boolean => {
      if (!isKnown(grant)) return compare(grant.region, subject.region) !== 'different';
      const database = this.subjects.databaseOf(grant).id;
      // What the subject's own database holds is listed under its own name, and a link is not its target.
      const isWildcard = subject.object.kind === 'all-tables' || grant.object.kind === 'all-tables';
      if (isWildcard && database === this.subjects.databaseOf(subject).id) return false;
      if (link && database === this.subjects.databaseOf(link.target).id) return false;
      return !grant.object.tags && !this.lake.linkNamedBy(grant, grant) && shows(grant, subject) === 'unknown';
    };
    return [...this.lake.grantsNear(subject.object), ...this.lake.scriptedGrants]
      .filter((grant) => this.grants.has(grant) && mayName(grant));
  }

  private writtenOn(object: CatalogObject, { region }: { region: string }, holders?: Holders): readonly Grant[] {
    const grants = this.bySubject.get(subjectId({ object, region })) ?? [];
    const isLeftOut = holders === 'common' && object.kind === 'table';
    return isLeftOut ? grants.filter(({ principal }) => mayReceiveShares(principal)) : heldBy(grants, holders);
  }

  /** One grant's rights on a subject that it reaches. */
  public read(grant: Grant, subject: Subject): Right[] {
    const rights = rightsFrom(grant, subject);
    if (!isKnown(grant)) return rights.map((right) => doubted(right, { kind: 'unknown-object', site: grant }));
    if (subject.object.kind === 'data-filter') return rights.map((right) => ({ ...right, permissions: right.permissions.filter((each) => each !== 'SELECT') }));
    if (grant.object.kind !== 'columns' && grant.object.kind !== 'data-filter') return rights;
    const reading = rights.filter(({ permissions }) => permissions.includes('SELECT'));
    const { columns } = grant.object;
    return reading.flatMap((right) =>
      columns ? limitedTo(right, subject, columns) : this.throughFilter(right, grant, subject));
  }

  private throughFilter(right: Right, grant: KnownGrant, subject: Subject): Right[] {
    const { filter = '' } = grant.object;
    const forms = this.subjects.formsOf(this.lake.definitionOf(grant, grant))
      .filter((form) => form.type === 'data-filter');
    if (forms.length === 0) {
      const unknown = (part: string): string =>
        opaque(`${subjectId(grant)} ${part}`, `${part} of filter ${display(filter)}`);
      const columns: ColumnLimit = { mode: 'include', names: [unknown('columns')] };
      return [{ ...limitedTo(right, subject, columns), filter, rows: unknown('rows') }];
    }
    return forms.map((site) => {
      const filtered: Right = {
        ...limitedTo(right, subject, site.object.columns ?? ALL_COLUMNS),
        filter,
        rows: site.rows === undefined || /^\s*(true)?\s*$/i.test(site.rows) ? undefined : site.rows,
        because: [...right.because, { basis: 'data-filter', site }],
      };
      return forms.length > 1 ? doubted(filtered, { kind: 'condition', site }) : filtered;
    });
  }

  /** From grants on something wider: all tables, a location above, or every value of a tag. */
  private fromAround(subject: Subject, holders?: Holders): Right[] {
    const { object } = subject;
    const from = (wider: CatalogObject, more?: Partial<Right>): Right[] =>
      this.writtenOn(wider, subject, holders).flatMap((grant) => rightsFrom(grant, subject, more));
    const allTables = allTablesOf(object);
    switch (object.kind) {
      case 'table': return linkOf(subject) ? this.writtenOn(allTables, subject).flatMap((grant) => seeing(grant, false)) : from(allTables);
      case 'database': return linkOf(subject) ? [] : this.writtenOn(allTables, subject).flatMap((grant) => seeing(grant, true));
      case 'location': return locationsAbove(object).flatMap((above) => from(above, { isImplicit: true }));
      case 'tag': return (object.tags ?? []).filter(({ values }) => values[0] !== '*')
        .flatMap(({ key }) => from({ ...object, tags: [{ key, values: ['*'] }] }, { isImplicit: true }));
      default: return [];
    }

    function seeing(grant: Grant, isImplicit: boolean): Right[] {
      const kept = (permissions: readonly string[]): string[] => permissions.filter((each) => each === 'DESCRIBE' || (each === 'DROP' && !isImplicit));
      return rightsFrom(grant, { id: '', object: allTables, region: subject.region }, { isImplicit })
        .map((right) => ({ ...right, permissions: kept(right.permissions), grantable: kept(right.grantable) }));
    }
  }

  /** AWS does not say what a table grant does that names a database link, only not to write one. */
  private namingLinks(subject: Subject, holders?: Holders): Right[] {
    const { table } = subject.object;
    return (this.misusedLinks.get(this.subjects.databaseOf(subject).id) ?? [])
      .flatMap((link) => [
        ...table === undefined ? [] : this.writtenOn(tableOf({ ...link.object, table }), link, holders),
        ...this.writtenOn(allTablesOf(link.object), link, holders),
      ])
      .flatMap((grant) => this.read(grant, subject)).map((right) => ({ ...right, obstacle: 'names-link' }));
  }
}

/**
 * AWS's pages disagree on a column limit beside another permission on the whole table: it is refused, or it has no effect.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/data-filtering-notes.html
 */
export function doubtOverriddenLimits(rights: Right[]): Right[] {
  const idOf = ({ principal }: Right): string => principalId(principal);
  const objectOf = (right: Right): CatalogObject | undefined => grantOf(right)?.object;
  if (!rights.some((right) => objectOf(right)?.kind === 'columns')) return rights;
  const whole = new Set(rights.filter((right) => !right.obstacle && ['table', 'all-tables'].includes(objectOf(right)?.kind ?? '')
    && !right.permissions.includes('SELECT')).map(idOf));
  return rights.map((right) => objectOf(right)?.kind === 'columns' && !isAll(right.columns) && whole.has(idOf(right))
    ? doubted({ ...right, columns: ALL_COLUMNS }, { kind: 'overridden-limit' })
    : right);
}
