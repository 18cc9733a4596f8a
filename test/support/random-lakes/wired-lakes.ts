// Lakes in which people are wired to tables. Grants picked at random would seldom make a whole path, so a lake is built
// from a plan in which each piece is usually right. Each choice shrinks to its first value, which is the plain one.
import fc from 'fast-check';
import { COLUMNS, randomFilter, randomLimit, withoutDisputedLimits } from './generators';
import {
  accountOf,
  Bucket,
  bucketArn,
  catalogOf,
  CONSUMER,
  Database,
  glueArns,
  Grant,
  IAM_ALLOWED_PRINCIPALS,
  Identity,
  Lake,
  Link,
  Location,
  PRODUCER,
  Statement,
  Table,
  tableBucketOf,
  TableName,
} from './lake';

const iamArn = (account: string, resource: string): string => `arn:aws:iam::${account}:${resource}`;
const CREATED = [
  iamArn(PRODUCER, 'role/ann'),
  iamArn(CONSUMER, 'role/cat'),
  iamArn(PRODUCER, 'user/bob'),
  iamArn(CONSUMER, 'user/dan'),
];
const IMPORTED = iamArn(PRODUCER, 'role/eve');
const LOCATION_ROLE = iamArn(PRODUCER, 'role/registrar');
const STRANGER = '999988887777';

const ORDERS: TableName = { catalog: PRODUCER, database: 'sales', name: 'orders' };
const REFUNDS: TableName = { catalog: PRODUCER, database: 'sales', name: 'refunds' };
const PEOPLE: TableName = { catalog: PRODUCER, database: 'hr', name: 'people' };
const VIEW: TableName = { catalog: PRODUCER, database: 'hr', name: 'report' };
const CLICKS: TableName = { catalog: `${PRODUCER}:s3tablescatalog/events`, database: 'web', name: 'clicks' };
const BUCKET = 'arn:aws:s3:::lake';
const TABLE_BUCKET = bucketArn({ kind: 'table-bucket', account: PRODUCER, name: 'events' });

const TABLE_CALLS = ['glue:GetCatalog', 'glue:GetDatabase', 'glue:GetDatabases', 'glue:GetTable', 'glue:GetTables'];
const PARTITION_CALLS = ['glue:GetPartition', 'glue:GetPartitions', 'glue:BatchGetPartition'];
const GET_DATA_ACCESS = 'lakeformation:GetDataAccess';

const allow = (actions: string[], ...resources: string[]): Statement => ({
  effect: 'Allow',
  actions,
  resources: resources.length > 0 ? [...new Set(resources)] : ['*'],
});
const deny = (actions: string[], ...resources: string[]): Statement => ({
  ...allow(actions, ...resources),
  effect: 'Deny',
});
const readOf = (prefix: string): Statement => allow(['s3:GetObject', 's3:ListBucket'], BUCKET, `${BUCKET}/${prefix}*`);
const READ_TABLE_BUCKET = allow(['s3tables:Get*'], TABLE_BUCKET, `${TABLE_BUCKET}/table/*`);

/** One of the keys, each as often as its weight says. */
function weighted<T extends string>(weights: Record<T, number>): fc.Arbitrary<T> {
  return fc.constantFrom(
    ...Object.entries<number>(weights).flatMap(([key, weight]) => Array<T>(weight).fill(key as T)),
  );
}
const oneIn = (count: number): fc.Arbitrary<boolean> => fc.constantFrom(...Array<boolean>(count - 1).fill(false), true);
const upTo = <T>(maxLength: number, item: fc.Arbitrary<T>): fc.Arbitrary<T[]> => fc.array(item, { maxLength });

const FILE_STATEMENTS: Statement[] = [
  readOf(''),
  readOf(''),
  readOf('sales/orders/'),
  readOf('sales/orders_old/'),
  allow(['s3:GetObject'], `${BUCKET}/hr/*`),
  allow(['s3:*']),
  { ...allow(['s3:Get*', 's3:List*'], `${BUCKET}/sales/*`), isNotResource: true },
  READ_TABLE_BUCKET,
  allow(['s3tables:GetTableData']),
];
const DENIALS: Statement[] = [
  deny([GET_DATA_ACCESS]),
  deny(['glue:GetTable'], glueArns(ORDERS).at(-1)!),
  deny(['glue:GetPartition*']),
  { ...deny(['glue:*'], 'arn:aws:glue:*:*:catalog', 'arn:aws:glue:*:*:*/sales*'), isNotResource: true },
  deny(['s3:GetObject'], `${BUCKET}/sales/orders/*`),
  deny(['s3:*', 's3tables:*']),
];
const BOUNDARIES: Record<string, Identity['boundary']> = {
  none: undefined,
  wide: [allow(['*'])],
  noFiles: [allow(['glue:*', 'lakeformation:*'])],
  noDataAccess: [allow(['glue:*', 's3:*', 's3tables:*'])],
  denying: [allow(['*']), deny(['s3:GetObject', 'glue:GetPartitions'])],
  unread: 'unread',
};

const sometimesConditional = (statements: Statement[]): fc.Arbitrary<Statement> =>
  fc
    .tuple(fc.constantFrom(...statements), fc.constantFrom(undefined, undefined, 'vpc-1', 'vpc-2'))
    .map(([statement, condition]) => ({ ...statement, condition }));
const seldom = <T>(count: number, item: fc.Arbitrary<T>): fc.Arbitrary<T[]> =>
  fc.tuple(oneIn(count), item).map(([isThere, value]) => (isThere ? [value] : []));

const personPlan = fc.record({
  glue: weighted({
    wildcard: 12,
    listed: 6,
    noPartitions: 3,
    targetsOnly: 2,
    linksOnly: 1,
    ordersOnly: 1,
    notOrders: 1,
    none: 1,
  }),
  dataAccess: weighted({ allowed: 18, none: 2, onTables: 1, conditional: 1 }),
  files: seldom(2, sometimesConditional(FILE_STATEMENTS)),
  /** A Deny under a condition must not hide that someone may read the files. */
  hasConditionalFileDenial: oneIn(5),
  denials: seldom(4, sometimesConditional(DENIALS)),
  boundary: weighted({ none: 14, wide: 1, noFiles: 1, noDataAccess: 1, denying: 1, unread: 1 }),
  managed: weighted({ none: 10, ReadOnlyAccess: 1, unread: 1 }),
  attachedAs: weighted({ 'inline': 1, 'policy': 1, 'managed-policy': 1 }),
  /** For a user: whether its statements are its group's. */
  group: weighted({ none: 3, created: 3, imported: 1 }),
});

const wiringPlan = fc.record({
  person: fc.constantFrom(...CREATED, ...CREATED, IMPORTED),
  table: fc.constantFrom(ORDERS, ORDERS, ORDERS, REFUNDS, PEOPLE, VIEW, VIEW, VIEW, CLICKS, CLICKS),
  kind: weighted({
    'table': 8,
    'wildcard': 4,
    'columns': 3,
    'filter': 1,
    'tagged-tables': 2,
    'database': 1,
    'none': 1,
  }),
  permission: weighted({ SELECT: 12, ALL: 1, INSERT: 1, DELETE: 1, DESCRIBE: 1 }),
  limit: randomLimit,
  share: weighted({ same: 8, direct: 2, twoColumns: 1, notGrantable: 1, none: 1 }),
  link: weighted({ usual: 4, database: 2, table: 3, none: 1 }),
  isLinkUnseen: oneIn(6),
  isToEveryone: oneIn(12),
  conditional: weighted({ none: 9, grant: 1, share: 1, link: 1 }),
});

const tablePlan = fc.record({ isPartitioned: fc.boolean(), hasNoLocation: oneIn(6) });
const defaultsPlan = weighted({ 'none': 8, 'iam-only': 1, 'unstated': 1 });
const policyPlan = (statements: Statement[]): fc.Arbitrary<Statement[]> =>
  seldom(
    2,
    fc.array(
      fc
        .tuple(sometimesConditional(statements), fc.constantFrom(...CREATED, CONSUMER, PRODUCER, STRANGER))
        .map(([statement, principal]) => ({ ...statement, principal })),
      { minLength: 1, maxLength: 2 },
    ),
  ).map((lists) => lists.flat());

const lakePlan = fc.record({
  /** Without this, the plan's unknowns are left out. */
  hasUnknowns: fc.boolean(),
  wirings: fc.array(wiringPlan, { minLength: 1, maxLength: 4 }),
  people: fc.tuple(...CREATED.map(() => personPlan)),
  tables: fc.tuple(tablePlan, tablePlan, tablePlan),
  defaults: fc.tuple(defaultsPlan, defaultsPlan),
  isOrdersLeftToIam: oneIn(15),
  view: weighted({ athena: 1, definer: 1 }),
  /** A shared Athena view works only if the link has its target's name. */
  isLinkNamedAsTarget: fc.boolean(),
  tags: upTo(
    2,
    fc.record({
      at: fc.constantFrom('sales.orders.email', 'sales.refunds', 'hr', 'hr.people'),
      value: fc.constantFrom('a', 'b'),
    }),
  ),
  filter: randomFilter,
  isBucketImported: oneIn(3),
  bucketPolicy: policyPlan([readOf(''), readOf(''), readOf('sales/orders/'), deny(['s3:GetObject'], `${BUCKET}/*`)]),
  registered: weighted({ bucket: 6, sales: 1, none: 2 }),
  locationRole: weighted({ serviceLinked: 4, own: 2, ownWithoutRights: 1 }),
  /** Hybrid mode makes a difference only to a table that IAM_ALLOWED_PRINCIPALS holds. */
  hybrid: weighted({ none: 4, alone: 1, withIamOnly: 1 }),
  tableBucket: weighted({ registered: 2, allRegistered: 1, unregistered: 2 }),
  isTableBucketImported: oneIn(4),
  tableBucketPolicy: policyPlan([READ_TABLE_BUCKET]),
  hasSupportGroup: oneIn(8),
});

type ValueOf<T> = T extends fc.Arbitrary<infer Value> ? Value : never;
type Plan = ValueOf<typeof lakePlan>;
type Wiring = ValueOf<typeof wiringPlan>;
type Person = ValueOf<typeof personPlan>;

const unique = <T>(items: T[], keyOf: (item: T) => unknown): T[] =>
  items.filter((item, index) => items.findIndex((other) => keyOf(other) === keyOf(item)) === index);

function withoutUnknowns(plan: Plan): Plan {
  const always = (statements: Statement[]): Statement[] =>
    statements.map((each) => ({ ...each, condition: undefined }));
  const but = <T extends string>(value: T, unknown: T, known: T): T => (value === unknown ? known : value);
  return {
    ...plan,
    wirings: plan.wirings.map((each) => ({
      ...each,
      person: but(each.person, IMPORTED, CREATED[0]),
      conditional: 'none',
    })),
    people: plan.people.map((each) => ({
      ...each,
      dataAccess: but(each.dataAccess, 'conditional', 'allowed'),
      files: always(each.files),
      hasConditionalFileDenial: false,
      denials: always(each.denials),
      boundary: but(each.boundary, 'unread', 'none'),
      managed: but(each.managed, 'unread', 'none'),
      group: but(each.group, 'imported', 'none'),
    })),
    tables: plan.tables.map((each) => ({ ...each, hasNoLocation: false })) as Plan['tables'],
    defaults: plan.defaults.map((each) => but(each, 'unstated', 'none')) as Plan['defaults'],
    isBucketImported: false,
    bucketPolicy: always(plan.bucketPolicy),
    hybrid: 'none',
    tableBucket: but(plan.tableBucket, 'unregistered', 'registered'),
    isTableBucketImported: false,
    tableBucketPolicy: always(plan.tableBucketPolicy),
  };
}

/** AWS makes a definer view only of registered data, and only in a database that IAM alone does not control. */
function fitForItsView(plan: Plan): Plan {
  if (plan.view !== 'definer' || !plan.wirings.some(({ table }) => table === VIEW)) return plan;
  return {
    ...plan,
    registered: plan.registered === 'none' ? 'bucket' : plan.registered,
    defaults: [plan.defaults[0], 'none'],
  };
}

function linkOf(plan: Plan, { person, table, link }: Wiring): Link | undefined {
  const account = accountOf(person);
  const target = { catalog: table.catalog, database: table.database };
  if (link === 'none' || (link === 'usual' && account === PRODUCER)) return undefined;
  if (link === 'table') {
    return { account, database: 'links', table: `${table.name}_link`, target: { ...target, table: table.name } };
  }
  return {
    account,
    database: `${table.database}${plan.isLinkNamedAsTarget && account === CONSUMER ? '' : '_link'}`,
    target,
  };
}

function grantsOf(plan: Plan, wiring: Wiring): Grant[] {
  const { person, table, share, conditional } = wiring;
  const account = accountOf(person);
  const to = wiring.isToEveryone ? `${account}:IAMPrincipals` : person;
  const link = linkOf(plan, wiring);
  const onLink: Grant[] =
    !link || wiring.isLinkUnseen
      ? []
      : [
        {
          kind: link.table ? 'table' : 'database',
          catalog: account,
          database: link.database,
          table: link.table,
          permissions: ['DESCRIBE'],
          by: account,
          to,
          isConditional: conditional === 'link',
        },
      ];
  if (wiring.kind === 'none') return onLink;

  // Views take no column limit, filter or write, and CloudFormation has no filter or tag for S3 Tables.
  const isPlain = table !== VIEW && table !== CLICKS;
  const kind = isPlain || ['wildcard', 'database'].includes(wiring.kind) ? wiring.kind : 'table';
  const isOnlySelect = kind === 'columns' || kind === 'filter' || table === VIEW;
  const onTarget: Grant = {
    kind,
    catalog: table.catalog,
    ...(kind === 'tagged-tables' ? { expression: { tier: ['a'] } } : { database: table.database }),
    ...(['table', 'columns', 'filter'].includes(kind) && { table: table.name }),
    ...(kind === 'columns' && { limit: wiring.limit }),
    ...(kind === 'filter' && { filter: 0 }),
    permissions: [kind === 'database' ? 'DESCRIBE' : isOnlySelect ? 'SELECT' : wiring.permission],
    by: account,
    to,
    isConditional: conditional === 'grant',
  };
  if (account === PRODUCER || share === 'none') return [...onLink, onTarget];
  // Another account cannot be given an exclude list.
  if (share === 'direct' && onTarget.limit?.mode !== 'exclude') {
    return [...onLink, { ...onTarget, by: PRODUCER, to: person }];
  }
  const isByColumns = share === 'twoColumns' && kind === 'columns';
  return [
    ...onLink,
    onTarget,
    {
      ...onTarget,
      ...(kind === 'columns' &&
        (isByColumns ? { limit: { mode: 'include', names: ['id', 'email'] } } : { kind: 'table', limit: undefined })),
      by: PRODUCER,
      to: CONSUMER,
      isGrantable: share !== 'notGrantable',
      isConditional: conditional === 'share',
    },
  ];
}

function glueStatements(glue: Person['glue'], tables: readonly Table[], links: readonly Link[]): Statement[] {
  const calls = [...TABLE_CALLS, ...PARTITION_CALLS];
  const onLinks = links.flatMap(({ account, database, table }) =>
    glueArns({ catalog: account, database, name: table ?? '*' }),
  );
  const onTargets = tables.flatMap(glueArns);
  return {
    wildcard: [allow(['glue:Get*', 'glue:BatchGet*'])],
    listed: [allow(calls, ...onLinks, ...onTargets)],
    noPartitions: [allow(TABLE_CALLS)],
    targetsOnly: [allow(calls, ...onTargets)],
    linksOnly: onLinks.length > 0 ? [allow(calls, ...onLinks)] : [],
    ordersOnly: [allow(calls, ...onLinks, ...glueArns(ORDERS))],
    notOrders: [{ ...allow(calls, glueArns(ORDERS).at(-1)!), isNotResource: true }],
    none: [],
  }[glue];
}

function identitiesOf(arn: string, person: Person, tables: readonly Table[], links: readonly Link[]): Identity[] {
  const account = accountOf(arn);
  const statements = [
    ...glueStatements(
      person.glue,
      tables,
      links.filter((link) => link.account === account),
    ),
    ...{
      allowed: [allow([GET_DATA_ACCESS])],
      none: [],
      onTables: [allow([GET_DATA_ACCESS], 'arn:aws:glue:*:*:table/*')],
      conditional: [{ ...allow([GET_DATA_ACCESS]), condition: 'vpc-1' }],
    }[person.dataAccess],
    ...person.files,
    ...(person.hasConditionalFileDenial ? [{ ...deny(['s3:*', 's3tables:*']), condition: 'vpc-3' }] : []),
  ];
  const own = {
    arn,
    attachedAs: person.attachedAs,
    boundary: BOUNDARIES[person.boundary],
    managedPolicies: person.managed === 'none' ? [] : [person.managed],
  };
  const group = iamArn(account, `group/${person.group === 'created' ? 'team' : 'staff'}${account.slice(0, 1)}`);
  const groups = arn.includes(':user/') && person.group !== 'none' ? [group] : [];
  return groups.length > 0 && person.group === 'created'
    ? [
      { ...own, groups, statements: person.denials },
      { arn: group, statements, attachedAs: person.attachedAs },
    ]
    : [{ ...own, groups, statements: [...statements, ...person.denials] }];
}

function storageOf(plan: Plan, hasTableBucket: boolean): Pick<Lake, 'buckets' | 'locations' | 'identities'> {
  const account = PRODUCER;
  const buckets: Bucket[] = [
    { kind: 'bucket', account, name: 'lake', isImported: plan.isBucketImported, policy: plan.bucketPolicy },
  ];
  const locations: Location[] = [];
  const rights: Statement[] = [];
  if (plan.registered !== 'none') {
    const role = plan.locationRole === 'serviceLinked' ? undefined : LOCATION_ROLE;
    locations.push({
      account,
      arn: plan.registered === 'sales' ? `${BUCKET}/sales` : BUCKET,
      role,
      isHybrid: plan.hybrid !== 'none',
    });
    if (role) rights.push(readOf(plan.registered === 'sales' ? 'sales/' : ''));
  }
  if (hasTableBucket) {
    buckets.push({
      kind: 'table-bucket',
      account,
      name: 'events',
      isImported: plan.isTableBucketImported,
      policy: plan.tableBucketPolicy,
    });
  }
  if (hasTableBucket && plan.tableBucket !== 'unregistered') {
    const arn = plan.tableBucket === 'registered' ? TABLE_BUCKET : TABLE_BUCKET.replace('events', '*');
    locations.push({ account, arn, role: LOCATION_ROLE });
    rights.push(allow(['s3tables:*'], arn, `${arn}/table/*`));
  }
  const statements = plan.locationRole === 'ownWithoutRights' ? [] : rights;
  return { buckets, locations, identities: rights.length > 0 ? [{ arn: LOCATION_ROLE, statements }] : [] };
}

/** Leaves out what AWS would refuse: a second grant on one object, and a share of what IAM alone controls. */
function deployable(grants: Grant[], databases: readonly Database[]): Grant[] {
  const leftToIam = [
    ...databases.filter(({ defaults }) => defaults === 'iam-only').map(({ name }) => name),
    ...grants.filter(({ to }) => to === IAM_ALLOWED_PRINCIPALS).map(({ database }) => database),
  ];
  const isRefused = (grant: Grant): boolean =>
    catalogOf(grant) === PRODUCER &&
    accountOf(grant.to) === CONSUMER &&
    leftToIam.some((database) => grant.kind === 'tagged-tables' || database === grant.database);
  const keyOf = (grant: Grant): string =>
    [grant.to, grant.kind.replace('columns', 'table'), catalogOf(grant), grant.database, grant.table].join();
  return withoutDisputedLimits(
    unique(
      grants.filter((grant) => !isRefused(grant)),
      keyOf,
    ),
  );
}

function lakeOf(plan: Plan): Lake {
  const isWired = (table: TableName): boolean => plan.wirings.some((wiring) => wiring.table === table);
  const tables: Table[] = [
    ...[ORDERS, REFUNDS, PEOPLE].map((table, index) => ({
      ...table,
      columns: COLUMNS,
      partitionKeys: plan.tables[index].isPartitioned ? ['day'] : [],
      location: plan.tables[index].hasNoLocation ? undefined : `lake/${table.database}/${table.name}`,
    })),
    ...(isWired(VIEW)
      ? [{ ...VIEW, columns: COLUMNS, partitionKeys: [], view: { kind: plan.view, of: [ORDERS] } }]
      : []),
    ...(isWired(CLICKS) ? [{ ...CLICKS, columns: COLUMNS, partitionKeys: [] }] : []),
  ];
  // The reader of an Athena view needs its table too, and is usually given it.
  const wirings = plan.wirings.flatMap((wiring): Wiring[] =>
    wiring.table === VIEW && plan.view === 'athena' && wiring.permission === 'SELECT'
      ? [wiring, { ...wiring, table: ORDERS }]
      : [wiring],
  );
  const links = unique(
    wirings.flatMap((wiring) => linkOf(plan, wiring) ?? []),
    (link) => JSON.stringify(link),
  );
  const databases: Database[] = [
    ...['sales', 'hr'].map((name, index) => ({ catalog: PRODUCER, name, defaults: plan.defaults[index] })),
    ...tables
      .filter(({ catalog }) => tableBucketOf(catalog))
      .map(({ catalog, database }): Database => ({ catalog, name: database, defaults: 'unstated' })),
    ...unique(
      links.filter(({ table }) => table),
      ({ account }) => account,
    ).map(({ account }): Database => ({ catalog: account, name: 'links', defaults: 'none' })),
  ];
  const toIam: Grant = {
    kind: 'table',
    database: 'sales',
    table: 'orders',
    permissions: ['ALL'],
    by: PRODUCER,
    to: IAM_ALLOWED_PRINCIPALS,
  };
  const grants = [
    ...(plan.isOrdersLeftToIam || plan.hybrid === 'withIamOnly' ? [toIam] : []),
    ...wirings.flatMap((wiring) => grantsOf(plan, wiring)),
  ];
  const storage = storageOf(plan, isWired(CLICKS));
  return {
    ...storage,
    databases,
    tables,
    links,
    grants: deployable(grants, databases),
    tags: unique([{ at: ORDERS.database, value: 'a' }, ...plan.tags], ({ at }) => at).map((tag) => ({
      ...tag,
      key: 'tier',
    })),
    filters: [plan.filter],
    administrator: null,
    identities: [
      ...storage.identities,
      ...CREATED.flatMap((arn, index) => identitiesOf(arn, plan.people[index], tables, links)),
      ...(plan.hasSupportGroup ? [{ arn: iamArn(PRODUCER, 'group/support'), statements: [readOf('')] }] : []),
    ],
  };
}

export const wiredLake: fc.Arbitrary<Lake> = lakePlan.map((plan) =>
  lakeOf(fitForItsView(plan.hasUnknowns ? plan : withoutUnknowns(plan))),
);
