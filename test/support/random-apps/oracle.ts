// Compares what a plan's calls ask for with what the evaluator says that they get. It imports nothing from src.
import { tableAt } from './deployed';
import { Call, COLUMNS, isOnOneTable, Plan, READERS, RESULT_FOLDERS, roleArn } from './plans';
import {
  Cell, fullName, Grant, has, inEveryWorld, Lake, outcomeOf, PRODUCER, readsOf, ROWS, Table, World,
} from '../random-lakes';
import { isAllowed } from '../random-lakes/iam';
import { cellOn, gives } from '../random-lakes/permissions';

export interface Excess {
  readonly way: string;
  readonly who: string;
  readonly table: string;
}

const KINDS: Record<Call['kind'], Grant['kind']> =
  { table: 'table', database: 'wildcard', columns: 'columns', filter: 'filter', tags: 'tagged-tables' };

const readCellsOf = (table: Table): Cell[] =>
  COLUMNS.flatMap((column) => ROWS.map((row) => ({ ...cellOn(table, 'SELECT'), column, row })));
const cellsOf = (table: Table): Cell[] => [...readCellsOf(table), cellOn(table, 'INSERT'), cellOn(table, 'DELETE')];

function asks(lake: Lake, call: Call, cell: Cell): boolean {
  const grant: Grant = {
    ...call,
    kind: KINDS[call.kind],
    by: PRODUCER,
    to: roleArn(call.who),
    permissions: call.writes ? ['SELECT', 'INSERT', 'DELETE'] : ['SELECT'],
    expression: { tier: call.values },
  };
  return (call.anyDatabase || call.database === cell.database) && gives(lake, grant, cell);
}

/**
 * An exclusion holds against every other call. Lists of columns and filters add up with each other. A call by tags
 * hides whatever in its database no call asks for.
 */
function isHidden(lake: Lake, calls: readonly Call[], cell: Cell): boolean {
  const here = calls.filter((call) => call.database === cell.database);
  const limits = here.filter((call) => isOnOneTable(call) && call.kind !== 'table' && call.table === cell.table);
  const isAskedBy = (some: readonly Call[]): boolean => some.some((call) => asks(lake, call, cell));
  return limits.some((call) => call.kind === 'columns' && call.limit.mode === 'exclude' && !isAskedBy([call]))
    || (limits.length > 0 && !isAskedBy(limits))
    || (here.some(({ kind }) => kind === 'tags') && !isAskedBy(calls));
}

/** The others whose query results a reader can fetch. */
function writersFor(lake: Lake, world: World, who: string): string[] {
  const may = (name: string, action: string, folder: string): boolean =>
    isAllowed(lake, world, { principal: roleArn(name), action, resource: `arn:aws:s3:::results/${folder}/1.csv` });
  return READERS.filter((other) => other !== who
    && RESULT_FOLDERS.some((folder) => may(other, 's3:PutObject', folder) && may(who, 's3:GetObject', folder)));
}

/** Each way in which a reader gets a cell of a table. */
function waysTo(lake: Lake, world: World, who: string, table: Table): (cell: Cell) => string[] {
  const wholeTable = (name: string): string[] =>
    readsOf(lake, world, roleArn(name), table).map(({ route }) => route).filter((route) => route !== 'grant');
  const own = wholeTable(who);
  const writers = writersFor(lake, world, who);
  const forEveryone = { ...lake, grants: lake.grants.filter(({ to }) => to.endsWith(':IAMPrincipals')) };
  return (cell) => [
    ...own,
    ...has(lake, roleArn(who), cell, true) ? [has(forEveryone, roleArn(who), cell, true) ? 'everyone' : 'grant'] : [],
    ...writers.some((other) => has(lake, roleArn(other), cell, true) || wholeTable(other).includes('write'))
      ? ['results'] : [],
  ];
}

function excessIn(plan: Plan, lake: Lake, meant: Lake): Excess[] {
  return READERS.flatMap((who) => lake.tables.flatMap((table) => {
    const calls = plan.calls.filter((call) => call.who === who);
    const hidden = readCellsOf(table).filter((cell) => isHidden(meant, calls, cell));
    const undone = inEveryWorld((world) => hidden.flatMap(waysTo(lake, world, who, table)), { outside: false }).flat();
    const byTags = lake.grants.filter(({ to, kind }) => to === roleArn(who) && kind === 'tagged-tables');
    const reaches = cellsOf(table).some((cell) =>
      byTags.some((grant) => gives(lake, grant, cell)) && !calls.some((call) => asks(lake, call, cell)));
    return [...new Set([...undone, ...reaches ? ['another database'] : []])]
      .map((way) => ({ way, who, table: fullName(table) }));
  }));
}

/** What a reader gets although a limit hides it or no call by tags named its database, now or after the jobs. */
export function excessOf(plan: Plan, deployed: Lake): Excess[] {
  // A job is given the whole bucket, so its table may lie anywhere in that.
  const created = plan.databases.filter(({ job }) => job !== 'none')
    .map(({ name }) => ({ ...tableAt(name, 'created'), location: undefined }));
  const lake = { ...deployed, tables: [...deployed.tables, ...created] };
  const excess = excessIn(plan, lake, lake);
  // A table that is dropped and made again keeps only its database's tags.
  const tags = lake.tags
    .filter(({ at }) => !plan.databases.some(({ name, job }) => job === 'all' && at.startsWith(`${name}.`)));
  const later = (tags.length < lake.tags.length ? excessIn(plan, { ...lake, tags }, lake) : [])
    .filter(({ who, table }) => !excess.some((each) => each.who === who && each.table === table));
  return [...excess, ...later.map((each) => ({ ...each, way: 'made again' }))];
}

/** What a call asks for and does not get: a permission, or a query that works in the database that it was made on. */
export function gapsOf(plan: Plan, lake: Lake): string[] {
  return [...new Set(plan.calls.flatMap((call) => lake.tables.flatMap((table) =>
    cellsOf(table).filter((cell) => asks(lake, call, cell)).flatMap((cell) => {
      const query = { principal: roleArn(call.who), name: fullName(table), column: cell.column };
      if (!has(lake, query.principal, cell, true)) return `${call.who} lacks ${cell.permission} on ${query.name}`;
      if (cell.permission !== 'SELECT' || table.database !== call.database) return [];
      return inEveryWorld((world) => outcomeOf(lake, world, query), { outside: false })
        .filter((outcome) => outcome !== 'works').map((outcome) => `${call.who} on ${query.name}: ${outcome}`);
    }))))];
}
