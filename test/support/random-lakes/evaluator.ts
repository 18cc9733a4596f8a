// Who reads a table, and whether a query works, in one world. It is written from AWS's documentation, tries concrete
// values one by one, and imports nothing from src, so that it cannot share a mistake with the product.
//
// It takes a share as accepted, a definer as entitled to the view's tables, and Athena's own needs (a workgroup, a
// results bucket, the database `default`) as met. It knows no encryption.
import { isAllowed, matches } from './iam';
import {
  accountOf,
  Bucket,
  bucketArn,
  columnsOf,
  fullName,
  glueArns,
  IAM_ALLOWED_PRINCIPALS,
  Lake,
  Link,
  Location,
  ROWS,
  Table,
  tableBucketOf,
  TableName,
} from './lake';
import { cellOn, granteesFor, holds, isGranted } from './permissions';
import { World } from './worlds';

/** `write` is INSERT or DELETE, whose credentials also read the files. `view` is a definer view. */
export type Route = 'grant' | 'write' | 'iam-only' | 'files' | 'view';

export interface Read {
  readonly route: Route;
  /** Those of which it reads at least one row. */
  readonly columns: string[];
}

export const FAULTS = [
  'no such name',
  'link unseen',
  'not shared',
  'not granted',
  'column hidden',
  'Glue denied on the link',
  'Glue denied on the table',
  'partitions denied',
  'GetDataAccess denied',
  "location's role denied",
  'files denied',
  "view's table fails",
] as const;

/** The first thing that stops a query, if anything does. */
export type Outcome = 'works' | (typeof FAULTS)[number];

export interface Query {
  readonly principal: string;
  /** `database.table`, as it is typed in the principal's account. */
  readonly name: string;
  /** Without one it is `SELECT *`, which any column satisfies. */
  readonly column?: string;
}

/** A name under which a table can be typed. */
export interface Name {
  readonly name: string;
  readonly table: Table;
  readonly link?: Link;
}

/** Where a table's data is, and the requests that reach it. */
interface Storage {
  readonly bucket: Bucket;
  readonly readsData: readonly [action: string, resource: string];
  readonly findsData: ReadonlyArray<readonly [action: string, resource: string]>;
  readonly location?: Location;
}

const conditionIn = (world: World) => (): boolean => world.is('the condition is on');
const isSame = (a: TableName, b: TableName): boolean => a.catalog === b.catalog && fullName(a) === fullName(b);

/** Every name that leads to a table in an account. Athena reaches another account's table only through a link. */
export function namesIn(lake: Lake, account: string): Name[] {
  return lake.tables.flatMap((table) => [
    ...(accountOf(table.catalog) === account ? [{ name: fullName(table), table }] : []),
    ...lake.links
      .filter(
        (link) => link.account === account && isSame(table, { name: link.target.table ?? table.name, ...link.target }),
      )
      .map((link) => ({ name: `${link.database}.${link.table ?? table.name}`, table, link })),
  ]);
}

export function seesLink(lake: Lake, world: World, principal: string, { account, database, table }: Link): boolean {
  return holds(lake, principal, { permission: 'DESCRIBE', catalog: account, database, table }, conditionIn(world));
}

/** A table that has no location in its template may lie at any other table's, elsewhere in a bucket, or in none. */
function prefixOf(lake: Lake, world: World, table: Table): string {
  const owned = lake.buckets.filter(({ kind, account }) => kind === 'bucket' && account === table.catalog);
  const places = [
    ...lake.tables.flatMap(({ location }) => location ?? []),
    ...owned.map(({ name }) => `${name}/other`),
  ];
  return table.location ?? places.find((place) => world.is(`${fullName(table)} is at ${place}`)) ?? 'unnamed/other';
}

function storageOf(lake: Lake, world: World, table: Table): Storage {
  const account = accountOf(table.catalog);
  const tableBucket = tableBucketOf(table.catalog);
  const kind = tableBucket ? 'table-bucket' : 'bucket';
  const path = tableBucket ? `${tableBucket}/table/0123-abcd` : `${prefixOf(lake, world, table)}/part-0`;
  const [name] = path.split('/');
  const bucket: Bucket = lake.buckets.find((each) => each.kind === kind && each.name === name) ?? {
    kind,
    account,
    name,
    isImported: true,
    policy: [],
  };
  const [arn, data] = [bucketArn(bucket), bucketArn({ ...bucket, name: path })];

  // Nobody is taken to register the files of a table that its own template leaves to IAM.
  const isStatedlyLeftToIam =
    lake.databases.some((each) => each.name === table.database && each.defaults === 'iam-only') ||
    selected(lake, world, [IAM_ALLOWED_PRINCIPALS], table).length > 0;
  // Table buckets are usually registered all together, outside any template.
  const isRegisteredOutside = (): boolean =>
    Boolean(bucket.isImported || tableBucket) && !isStatedlyLeftToIam && world.isSetUpOutside(`${name} is registered`);
  const location =
    lake.locations
      .filter((each) => each.account === account && matches(`${each.arn}/*`, data))
      .sort((a, b) => b.arn.length - a.arn.length)[0] ?? (isRegisteredOutside() ? { account, arn } : undefined);
  if (!tableBucket) return { bucket, location, readsData: ['s3:GetObject', data], findsData: [['s3:ListBucket', arn]] };
  const findsData = [
    ['s3tables:GetTableBucket', arn],
    ['s3tables:GetNamespace', arn],
    ['s3tables:GetTable', data],
    ['s3tables:GetTableMetadataLocation', data],
  ] as const;
  return { bucket, location, readsData: ['s3tables:GetTableData', data], findsData };
}

/** Whether IAM_ALLOWED_PRINCIPALS holds a table by its database's defaults, or by a grant. */
function isIamOnly(lake: Lake, world: World, table: Table): boolean {
  if (tableBucketOf(table.catalog)) return !storageOf(lake, world, table).location;
  const { defaults } = lake.databases.find(
    ({ catalog, name }) => catalog === table.catalog && name === table.database,
  )!;
  return (
    defaults === 'iam-only' ||
    (defaults === 'unstated' && world.is(`${table.catalog} keeps its first settings`)) ||
    selected(lake, world, [IAM_ALLOWED_PRINCIPALS], table).length > 0
  );
}

function selected(lake: Lake, world: World, grantees: readonly string[], table: Table): string[] {
  return columnsOf(table).filter((column) =>
    ROWS.some((row) => isGranted(lake, grantees, { ...cellOn(table, 'SELECT'), column, row }, conditionIn(world))),
  );
}

/** Its own name, and `<account>:IAMPrincipals`. */
const ownGrantees = (principal: string): string[] =>
  granteesFor(principal, '').filter((grantee) => grantee !== IAM_ALLOWED_PRINCIPALS);

function isLeftToIam(lake: Lake, world: World, principal: string, table: Table): boolean {
  return (
    granteesFor(principal, accountOf(table.catalog)).includes(IAM_ALLOWED_PRINCIPALS) && isIamOnly(lake, world, table)
  );
}

/**
 * Each route by which a principal reads some of a table. A right counts whether or not a query would work, since a
 * missing link or Glue action protects nothing.
 *
 * @param principal a role, user or IAM group, an account, `<account>:IAMPrincipals` or IAM_ALLOWED_PRINCIPALS
 */
export function readsOf(lake: Lake, world: World, principal: string, table: Table): Read[] {
  const allIf = (isSo: boolean): string[] => (isSo ? columnsOf(table) : []);
  // Lake Formation cannot grant to an IAM group, and S3 knows nothing of Lake Formation's groups.
  const isGrantee = !principal.includes(':group/');
  const isInIam = !/IAM_?(Principals|ALLOWED)/.test(principal) && principal !== accountOf(table.catalog);
  const grantees = isGrantee ? ownGrantees(principal) : [];
  const readsFiles = (): boolean => {
    const {
      bucket,
      readsData: [action, resource],
    } = storageOf(lake, world, table);
    return isAllowed(lake, world, { principal, action, resource, bucket });
  };
  const writes = (permission: string): boolean =>
    isGranted(lake, grantees, cellOn(table, permission), conditionIn(world));
  const views = lake.tables.filter(
    ({ view }) => view?.kind === 'definer' && view.of.some((base) => isSame(base, table)),
  );
  const isLocationRole = lake.locations.some(({ role }) => role === principal);
  const reads: Read[] = [
    { route: 'grant', columns: selected(lake, world, grantees, table) },
    { route: 'write', columns: allIf(!table.view && ['INSERT', 'DELETE'].some(writes)) },
    { route: 'iam-only', columns: allIf(isGrantee && isLeftToIam(lake, world, principal, table)) },
    { route: 'files', columns: allIf(isInIam && !table.view && !isLocationRole && readsFiles()) },
    { route: 'view', columns: allIf(views.some((view) => readsOf(lake, world, principal, view).length > 0)) },
  ];
  return reads.filter(({ columns }) => columns.length > 0);
}

/** Everyone whom the lake names, and so everyone that `readsOf` could be true of. */
export function principalsOf(lake: Lake): string[] {
  return [
    ...new Set([
      IAM_ALLOWED_PRINCIPALS,
      ...lake.identities.map(({ arn }) => arn),
      ...lake.grants.map(({ to }) => to),
      ...lake.buckets.flatMap(({ policy }) => policy.map(({ principal }) => principal!)).filter((each) => each !== '*'),
    ]),
  ];
}

/**
 * Follows a query as an engine does: the link, the right to the table, the Glue calls, and then the data.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/resource-links-glue-apis.html
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/hybrid-access-workflow.html
 */
export function outcomeOf(lake: Lake, world: World, { principal, name, column }: Query): Outcome {
  const found = namesIn(lake, accountOf(principal)).find((each) => each.name === name);
  if (!found) return 'no such name';
  const { table, link } = found;
  if (link && !seesLink(lake, world, principal, link)) return 'link unseen';

  const storage = table.view ? undefined : storageOf(lake, world, table);
  const isHybrid = storage?.location?.isHybrid ?? false;
  const isByIam =
    isLeftToIam(lake, world, principal, table) && !(isHybrid && world.isSetUpOutside(`${principal} is opted in`));
  const columns = isByIam ? columnsOf(table) : selected(lake, world, ownGrantees(principal), table);
  if (columns.length === 0) return isGrantedUnshared(lake, world, principal, table) ? 'not shared' : 'not granted';
  if (column && !columns.includes(column)) return 'column hidden';

  const may = (action: string, resource: string): boolean => isAllowed(lake, world, { principal, action, resource });
  const mayGet = (named: TableName): boolean =>
    glueArns(named).every(
      (arn) =>
        may('glue:GetTable', arn) &&
        (arn.includes(':table/') || may('glue:GetDatabase', arn)) &&
        (!tableBucketOf(named.catalog) || !arn.includes(':catalog') || may('glue:GetCatalog', arn)),
    );
  const linkSide = link ? [{ catalog: link.account, database: link.database, name: link.table ?? table.name }] : [];
  if (!linkSide.every(mayGet)) return 'Glue denied on the link';
  if (!mayGet(table)) return 'Glue denied on the table';
  if (
    table.partitionKeys.length > 0 &&
    ![...linkSide, table].flatMap(glueArns).every((arn) => may('glue:GetPartitions', arn))
  ) {
    return 'partitions denied';
  }

  // The action takes no resource, so only a statement on `*` matches it.
  const mayGetCredentials = (): boolean => may('lakeformation:GetDataAccess', '*');
  if (table.view?.kind === 'definer') {
    // AWS asks the action of the definer, and does not say whether the reader needs it too.
    return mayGetCredentials() || world.is('only the definer needs GetDataAccess') ? 'works' : 'GetDataAccess denied';
  }
  if (table.view) {
    // Athena puts the view's SQL into the query, so its names are looked up in the reader's account, as the reader.
    const works = (base: TableName, read?: string): boolean =>
      outcomeOf(lake, world, { principal, name: fullName(base), column: read }) === 'works';
    // AWS does not say whether a view's `SELECT *` narrows to the reader's columns, as a query's does.
    const suffices = (base: TableName): boolean =>
      table.columns.every((each) => works(base, each)) || (works(base) && world.is("a view's * narrows"));
    return table.view.of.every(suffices) ? 'works' : "view's table fails";
  }

  const { bucket, location, readsData, findsData } = storage!;
  const reaches = (reader: string): boolean =>
    [readsData, ...findsData].every(([action, resource]) =>
      isAllowed(lake, world, { principal: reader, action, resource, bucket }),
    );
  // Outside hybrid mode, registered data is read with Lake Formation's credentials even under IAM-only control.
  if (!location || (isHybrid && isByIam)) return reaches(principal) ? 'works' : 'files denied';
  // AWS does not say whether the caller then needs the action. It is asked of whoever does not count on that control.
  const { defaults } = lake.databases.find((each) => each.catalog === table.catalog && each.name === table.database)!;
  const isStatedIamOnly = isByIam && (defaults !== 'unstated' || selected(lake, world, ownGrantees(principal), table).length === 0);
  if (!mayGetCredentials() && !(isStatedIamOnly && world.is('IAM-only control needs no GetDataAccess'))) {
    return 'GetDataAccess denied';
  }
  const role = location.role ?? `arn:aws:iam::${location.account}:role/aws-service-role/lakeformation`;
  return reaches(role) ? 'works' : "location's role denied";
}

/** Whether the principal's own account grants it a table that it would read if the owner had made those grants. */
function isGrantedUnshared(lake: Lake, world: World, principal: string, table: Table): boolean {
  const grants = lake.grants.map((grant) => ({ ...grant, by: accountOf(table.catalog) }));
  return selected({ ...lake, grants }, world, ownGrantees(principal), table).length > 0;
}
