import { AccessModel } from './model';
import { isTable, linkOf, Subject } from './subjects';
import {
  ALL_COLUMNS, allOf, areDisjoint, CatalogObject, ColumnLimit, compare, isLiteral, isNone, isPlaceholder, Located,
  TagCondition,
} from '../../catalog';
import { Declared, isLink } from '../model';

/** Some columns of one table. */
export interface Cells {
  readonly subject: Subject;
  readonly columns: ColumnLimit;
  /** Set where they are what was asked about only if they carry these tags, which the inputs do not settle. */
  readonly ifTagged?: readonly TagCondition[];
}

/** The data that a database, table, column list, link or tag expression stands for. */
export function cellsOf(model: AccessModel, located: Located): Cells[] {
  const { object } = located;
  if (object.kind === 'tagged-tables') return taggedCells(model, located);
  const { subjects } = model;
  const targetOf = (form: Declared): Subject => subjects.at(isLink(form) ? form.target : form);
  const allBehind = (subject: Subject): Subject[] =>
    linkOf(subject) ? subjects.formsOf(subject.definition).map(targetOf) : [subject];
  const tables = allBehind(subjects.databaseOf(located)).flatMap((database) => {
    const named = (parts: Partial<CatalogObject>): Subject =>
      subjects.at({ object: { ...database.object, ...parts }, region: database.region });
    if (object.table !== undefined) return named({ kind: 'table', table: object.table });
    return [...model.subjects.tablesIn(database), named({ kind: 'all-tables' })];
  });
  return tables.flatMap(allBehind).map((subject) => ({ subject, columns: object.columns ?? ALL_COLUMNS }));
}

/** The expression itself comes first. It and the other expressions stand for tables that no input names. */
function taggedCells(model: AccessModel, located: Located): Cells[] {
  const { subjects, tagging } = model;
  const { tags: ifTagged = [], catalogId } = located.object;
  const own = subjects.at(located);
  const isOpen = ifTagged.every(({ key }) => !tagging.isOwned(located, key));
  const cells: Cells[] = [{ subject: own, columns: ALL_COLUMNS }];

  for (const subject of subjects.all) {
    const { object, region } = subject;
    // A grant on an unknown object is filed under its stack's catalog, and may be on any.
    const inCatalog = isPlaceholder(object.table ?? '') ? 'unknown' : compare(object.catalogId, catalogId);
    const isHere = allOf(inCatalog, compare(region, located.region));
    if (isHere === 'different' || subject === own || linkOf(subject)) continue;

    if (object.kind === 'tagged-tables') {
      const { tags = [] } = object;
      const isOwned = !isOpen && tags.every(({ key }) => tagging.isOwned(subject, key));
      if (isHere === 'same' && namesValuesOf(tags, ifTagged)) cells.push({ subject, columns: ALL_COLUMNS });
      else if (!isOwned && !areDisjoint(tags, ifTagged)) cells.push({ subject, columns: ALL_COLUMNS, ifTagged });
    } else if (isTable(subject) && (isOpen || model.mayExist(subject) || tagging.associationsOf(subject).length > 0)) {
      const { certain, possible } = tagging.match(subject, ifTagged, true);
      cells.push({ subject, columns: certain }, { subject, columns: possible, ifTagged });
    }
  }
  return cells.filter(({ columns }) => !isNone(columns));
}

function namesValuesOf(expression: readonly TagCondition[], wanted: readonly TagCondition[]): boolean {
  const meet = (a: TagCondition, b: TagCondition): boolean =>
    a.key === b.key && [...a.values, ...b.values].every(isLiteral) && !areDisjoint([a], [b]);
  return wanted.every((condition) => expression.some((other) => meet(other, condition)));
}
