// What Lake Formation's grants give, one cell at a time.
// https://docs.aws.amazon.com/lake-formation/latest/dg/lf-permissions-reference.html
import { accountOf, catalogOf, columnsOf, Grant, IAM_ALLOWED_PRINCIPALS, Lake, PRODUCER, TableName } from './lake';

/** One permission on a database, a table or a link. For SELECT, on one column of one row. */
export interface Cell {
  readonly permission: string;
  /** The producer's, unless it is given. */
  readonly catalog?: string;
  readonly database: string;
  readonly table?: string;
  readonly column?: string;
  readonly row?: string;
}

export function cellOn({ catalog, database, name }: TableName, permission: string): Cell {
  return { permission, catalog, database, table: name };
}

/** Whether one grant, read on its own, gives a cell. */
export function gives(lake: Lake, grant: Grant, cell: Cell): boolean {
  const { permission, catalog = PRODUCER, database, table, column, row } = cell;
  if (catalogOf(grant) !== catalog) return false;
  // Any permission implies DESCRIBE.
  const isListed = permission === 'DESCRIBE' || [permission, 'ALL'].some((each) => grant.permissions.includes(each));
  const isTagged = (...path: string[]): boolean =>
    Object.entries(grant.expression!).every(([key, values]) => {
      const nearestFirst = path.map((_, depth) => path.slice(0, path.length - depth).join('.'));
      const tag = nearestFirst.map((at) => lake.tags.find((each) => each.at === at && each.key === key)).find(Boolean);
      return tag !== undefined && (values.includes('*') || values.includes(tag.value));
    });
  if (!table) {
    if (grant.kind === 'tagged-databases') return isListed && isTagged(database);
    if (grant.database !== database) return false;
    return grant.kind === 'database' ? isListed : grant.kind === 'wildcard' && permission === 'DESCRIBE';
  }

  const defined = lake.tables.find(
    (each) => each.catalog === catalog && each.database === database && each.name === table,
  );
  // Whoever reads any column reads the partition keys.
  const isPartitionKey = defined?.partitionKeys.includes(column!) ?? false;
  if (grant.kind === 'tagged-tables') {
    if (!defined) return isListed && isTagged(database, table);
    const tagged = columnsOf(defined).filter((each) => isTagged(database, table, each));
    if (permission === 'SELECT') return isListed && (tagged.includes(column!) || (isPartitionKey && tagged.length > 0));
    return isListed && tagged.length >= (permission === 'DESCRIBE' ? 1 : columnsOf(defined).length);
  }
  if (grant.kind.includes('database') || grant.database !== database) return false;
  if (grant.kind !== 'wildcard' && grant.table !== table) return false;
  const { limit, rows } =
    grant.kind === 'filter'
      ? lake.filters[grant.filter!]
      : { limit: grant.kind === 'columns' ? grant.limit : null, rows: null };
  const showsColumn = !limit || isPartitionKey || limit.names.includes(column!) === (limit.mode === 'include');
  return isListed && (permission !== 'SELECT' || (showsColumn && (!rows || rows.includes(row!))));
}

/** The names under which a principal is granted things: its own, and those of the groups that it is in. */
export function granteesFor(principal: string, owner: string): string[] {
  if (!principal.startsWith('arn:')) return [principal];
  const account = accountOf(principal);
  return [principal, `${account}:IAMPrincipals`, ...(account === owner ? [IAM_ALLOWED_PRINCIPALS] : [])];
}

/** Whether grants to any of these names give a cell. A consumer's grant gives only what the owner lets it pass on. */
export function isGranted(lake: Lake, grantees: readonly string[], cell: Cell, isConditionOn: () => boolean): boolean {
  const owner = accountOf(cell.catalog ?? PRODUCER);
  const counts = (grant: Grant): boolean => gives(lake, grant, cell) && (!grant.isConditional || isConditionOn());
  const filterOf = (grant: Grant): number | undefined =>
    cell.permission === 'SELECT' && grant.kind === 'filter' ? grant.filter : undefined;
  const isShared = (grant: Grant): boolean =>
    lake.grants.some(
      (share) => share.to === grant.by && share.isGrantable && filterOf(share) === filterOf(grant) && counts(share),
    );
  return lake.grants.some(
    (grant) => grantees.includes(grant.to) && counts(grant) && (grant.by === owner || isShared(grant)),
  );
}

/** Whether a principal has a cell, by a grant or as an administrator. */
export function holds(lake: Lake, principal: string, cell: Cell, isConditionOn: () => boolean): boolean {
  const [account, owner] = [accountOf(principal), accountOf(cell.catalog ?? PRODUCER)];
  const describesAll = lake.administrator === principal && cell.permission === 'DESCRIBE';
  if (describesAll && (account === owner || isGranted(lake, [account], cell, isConditionOn))) return true;
  return isGranted(lake, granteesFor(principal, owner), cell, isConditionOn);
}

/** The same, in the deployment where the condition is on or off. */
export function has(lake: Lake, principal: string, cell: Cell, isOn: boolean): boolean {
  return holds(lake, principal, cell, () => isOn);
}
