import {
  ColumnLimit, display, isLiteral, isNone, listOf, Located, nearest, NearMisses, NO_COLUMNS, quote, TagCondition,
  topColumn,
} from '../../catalog';
import { AccessModel, Cells, cellsOf, isTable, Subject } from '../access';
import { asTable } from '../model';
import { nameOfSubject, placeOf } from '../wording';

/** Why a name is likely not the one that was meant, so that finding no reader of it would prove nothing. */
export function mistakeIn(model: AccessModel, located: Located): string | undefined {
  const { object } = located;
  if (object.tags) return isCarried(model, located) ? undefined : 'nothing in the templates carries those tags';
  if (!model.subjects.find(model.subjects.databaseOf(located))) {
    const databases = [...model.subjects.all].filter((subject) => subject.object.kind === 'database');
    const namesakes = databases.filter((subject) => subject.object.database === object.database);
    if (namesakes.length > 0) return `the templates know that database only in ${listOf(namesakes.map(placeOf))}`;
    const hint = meant(new NearMisses(databases.map(nameOfSubject)).meantBy(object.database ?? ''));
    return hint ? `no template names that database${hint}` : undefined;
  }
  if (object.table === undefined) return undefined;

  const [{ subject }] = cellsOf(model, located);
  if (!model.subjects.find(subject)) {
    const siblings = model.subjects.tablesIn(model.subjects.databaseOf(subject));
    const names = siblings.map((table) => display(table.object.table ?? ''));
    const hint = meant(new NearMisses(names).meantBy(object.table));
    return hint ? `no template names that table${hint}` : undefined;
  }
  const columns = asTable(subject.definition)?.columns;
  const stranger = columns && object.columns?.names.filter(isLiteral)
    .find((name) => !columns.includes(topColumn(name)));
  return stranger && `the table has no column ${quote(stranger)}${meant(nearest(stranger, columns))}`;
}

function meant(near: string | undefined): string {
  return near === undefined ? '' : `; did you mean ${quote(near)}`;
}

function isCarried(model: AccessModel, expression: Located): boolean {
  const [, ...cells] = cellsOf(model, expression);
  const mayCarry = ({ subject, ifTagged }: Cells): boolean =>
    !ifTagged || (isTable(subject) && !isNone(doubtfulByAssociation(model, subject, ifTagged)));
  return model.subjects.find(expression) !== undefined || cells.some(mayCarry);
}

/** The columns that an association among the inputs may give these tags, under a condition or by an unknown value. */
function doubtfulByAssociation(model: AccessModel, table: Subject, tags: readonly TagCondition[]): ColumnLimit {
  const { possible, because } = model.tagging.match(table, tags, false);
  return because.length > 0 ? possible : NO_COLUMNS;
}
