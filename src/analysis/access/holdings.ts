import { TableClasses } from './classes/tables';
import { Holders } from './holders';
import { AccessModel } from './model';
import { grantOf, isDeployers, isPermission, Right } from './right';
import { rightsOn, routesKeyOf } from './rights';
import { Subject } from './subjects';
import { groupBy, principalId } from '../../catalog';

/** Tables that are alike. The list is shared by every right that is held on them. */
export interface Alike {
  readonly tables: readonly Subject[];
  /** Those of them that a right is not about. */
  readonly except?: ReadonlySet<Subject>;
}

/** A right on one subject, or on each of some tables, of which the subject is the first. */
export interface Holding {
  readonly subject: Subject;
  readonly right: Right;
  readonly alike?: Alike;
}

/** The subjects that a holding is on, or the first few. */
export function subjectsIn({ subject, alike }: Omit<Holding, 'right'>, limit: number = Infinity): Subject[] {
  if (!alike) return [subject];
  const { tables, except } = alike;
  return tables.slice(0, limit + (except?.size ?? 0)).filter((table) => !except?.has(table)).slice(0, limit);
}

/** How many rights some holdings stand for. */
export function countRights(holdings: readonly Holding[]): number {
  return holdings.reduce((sum, { alike }) => sum + (alike ? alike.tables.length - (alike.except?.size ?? 0) : 1), 0);
}

/** Whether a right comes from something about its one table, and not from a wildcard, a tag or a standing. */
export function isParticular(right: Right): boolean {
  const namesTable = grantOf(right)?.object?.table !== undefined;
  return isPermission(right) && (namesTable || isDeployers(right) || right.route === 'iam-only');
}

/** The rights of some principals on one subject, or on each of some tables. */
export interface RightsOn extends Omit<Holding, 'right'> {
  readonly rights: readonly Right[];
  /** Set where they are all the rights of those who hold something particular on a table. */
  readonly isSingledOut?: boolean;
}

/**
 * Equal for tables on which everyone holds the same permissions, but for those whom the model singles out on each.
 * Undefined for a subject that has to be asked about by itself.
 */
export function classOf(model: AccessModel, table: Subject, isWide: boolean): string | undefined {
  return TableClasses.of(model).keyOf(table, isWide);
}

/** The columns that a grant by tags may treat otherwise than the rest of their table. */
export function columnsSetApart(model: AccessModel, table: Subject): string[] {
  return TableClasses.of(model).columnsSetApart(table);
}

export interface BriefSearch {
  readonly isWide?: boolean;
  /** Whether to leave out the routes that pass by Lake Formation's permissions. */
  readonly onlyPermissions?: boolean;
  /** What else two tables must agree in. */
  detailOf?(table: Subject): string;
}

/**
 * The rights on some subjects, in time that grows with the readers plus the tables. What wildcards and tags give comes
 * once for tables that are alike. Whoever holds more on one table comes again for that table, with all that they hold.
 */
export function* rightsInBrief(
  model: AccessModel, subjects: Iterable<Subject>, { isWide = false, onlyPermissions, detailOf }: BriefSearch = {},
): Generator<RightsOn> {
  const ask = (subject: Subject, holders?: Holders): Right[] =>
    onlyPermissions ? model.permissionsOn(subject, { isWide, holders }) : rightsOn(model, subject, { isWide, holders });
  const groups = groupBy(subjects, (subject) => {
    const key = classOf(model, subject, isWide);
    return key === undefined ? subject : [key, onlyPermissions || routesKeyOf(model, subject), detailOf?.(subject)].join();
  });
  for (const tables of groups.values()) {
    const [first] = tables;
    if (first.object.kind !== 'table') {
      yield { subject: first, rights: ask(first) };
      continue;
    }
    const alike = tables.length > 1 ? { tables } : undefined;
    const onFirst = ask(first, alike && 'common');
    yield { subject: first, alike, rights: onFirst.filter((right) => !isParticular(right)) };
    for (const subject of tables) {
      const rights = alike ? ask(subject, model.singledOutOn(subject)) : onFirst;
      const holders = new Set(rights.filter(isParticular).map(({ principal }) => principalId(principal)));
      const theirs = rights.filter(({ principal }) => holders.has(principalId(principal)));
      yield { subject, isSingledOut: true, rights: theirs };
    }
  }
}
