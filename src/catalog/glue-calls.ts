/**
 * What a call does where its name passes through links.
 * - `target`: it follows the link, and acts on the target.
 * - `link`: it acts on the link itself. Where both are links, that is the table link in the target database.
 * - `fails`, `empty`: it is refused, or returns nothing.
 */
type LinkHandling = 'target' | 'link' | 'fails' | 'empty';

export interface GlueCall {
  readonly name: string;
  /** What its name is of. */
  readonly takes: 'database' | 'table';
  /** The Lake Formation permission that it needs. Several, where AWS does not say which of them. */
  readonly needs: readonly string[];
  /** Set where it needs that on what would hold the named object. */
  readonly needsOn?: 'container';
  /** Whether it leaves out what the caller may not see, and so never fails for a missing Lake Formation permission. */
  readonly filters?: boolean;
  /** Whether it answers with the link's own properties where the caller holds nothing on the target. */
  readonly fallsBackToLink?: boolean;
  readonly databaseLink: LinkHandling;
  readonly tableLink?: LinkHandling;
  readonly bothLinks?: LinkHandling;
  readonly note?: string;
}

type Row = Omit<GlueCall, 'name'>;

/** No Glue call: what an engine does to read a table's data. */
export const QUERY = 'query';

const LIST_SHARED = 'Pass ResourceShareType ALL to list what other accounts share with this one.';

const database = (needs: string[], databaseLink: LinkHandling, more: Partial<Row> = {}): Row => ({ takes: 'database', needs, databaseLink, ...more });
const table = (needs: string[], tableLink: LinkHandling, bothLinks: LinkHandling, more: Partial<Row> = {}): Row =>
  ({ takes: 'table', needs, databaseLink: 'target', tableLink, bothLinks, ...more });

// https://docs.aws.amazon.com/lake-formation/latest/dg/resource-links-glue-apis.html
const ROWS: ReadonlyArray<[names: string[], row: Row]> = [
  [[QUERY], table(['SELECT'], 'target', 'empty')],

  [['CreateDatabase'], database(['CREATE_DATABASE'], 'link', { needsOn: 'container' })],
  [['UpdateDatabase'], database(['ALTER'], 'target', { note: 'To point a link elsewhere, delete it and create another.' })],
  [['DeleteDatabase'], database(['DROP'], 'link')],
  [['GetDatabase'], database(['DESCRIBE'], 'target', {
    fallsBackToLink: true,
    note: "Through a link, a caller with nothing on the target gets the link's own properties.",
  })],
  [['GetDatabases'], database(['DESCRIBE'], 'target', { filters: true, note: LIST_SHARED })],

  [['CreateTable'], table(['CREATE_TABLE'], 'link', 'fails', { needsOn: 'container' })],
  [['UpdateTable'], table(['ALTER'], 'target', 'fails')],
  [['DeleteTable', 'BatchDeleteTable'], table(['DROP'], 'link', 'link')],
  [['DeleteTableVersion', 'BatchDeleteTableVersion'], table(['ALTER', 'DROP'], 'link', 'link')],
  [['GetTable', 'GetTableVersion', 'GetTableVersions'], table(['DESCRIBE'], 'target', 'link')],
  [['GetTables'], table(['DESCRIBE'], 'target', 'link', { filters: true, note: "Of another account's database it lists only the shared tables." })],
  [['SearchTables'], table(['DESCRIBE'], 'link', 'empty', { databaseLink: 'empty', filters: true, note: LIST_SHARED })],

  [['CreatePartition', 'BatchCreatePartition', 'UpdatePartition'], table(['ALTER', 'INSERT'], 'target', 'fails')],
  [['DeletePartition', 'BatchDeletePartition'], table(['ALTER', 'DELETE'], 'target', 'fails')],
  [['GetPartition', 'GetPartitions', 'BatchGetPartition'], table(['DESCRIBE', 'SELECT'], 'target', 'empty')],

  [['GetUserDefinedFunction', 'GetUserDefinedFunctions'], database(['DESCRIBE'], 'target')],
  [['CreateUserDefinedFunction', 'UpdateUserDefinedFunction', 'DeleteUserDefinedFunction'], database(['ALTER', 'DESCRIBE'], 'target')],
];

export const GLUE_CALLS: readonly GlueCall[] = ROWS.flatMap(([names, row]) => names.map((name) => ({ name, ...row })));
