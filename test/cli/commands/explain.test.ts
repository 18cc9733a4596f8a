import {
  allTables, columns, database, databaseLink, dataFilter, grant, location, ORGANIZATION, OWN, PRODUCER, resource, roleArn, table, tableLink,
  UNKNOWN, WIRED,
} from '../../support/cloudformation';
import { fileWith, HERE, lakelinks } from '../../support/command-line';

const allow = (Action: unknown, Resource: unknown = '*', more: object = {}) => ({ Effect: 'Allow', Action, Resource, ...more });
const role = (Statement: object[], more: object = {}) =>
  resource('IAM::Role', { RoleName: 'analyst', Policies: [{ PolicyName: 'p', PolicyDocument: { Statement } }], ...more });
const SHARE = { Share: grant(allTables('sales', PRODUCER), ['SELECT'], OWN, ['SELECT']) };
const SOUND = { ...WIRED, Role: role([allow(['glue:*', 'lakeformation:GetDataAccess'])]) };
const QUERY = ['--principal', 'analyst', '--name', 'sales_link.orders'];

const REGISTERED = {
  Db: resource('Glue::Database', { CatalogId: PRODUCER, DatabaseInput: { Name: 'sales', LocationUri: 's3://lake/sales', CreateTableDefaultPermissions: [] } }),
  Location: location('arn:aws:s3:::lake'),
};

const run = (Resources: object, args: string[], shares: object | null = SHARE) => lakelinks(['explain', fileWith('c.json', { Resources }), ...HERE, ...args,
  ...shares ? ['--env', `${PRODUCER}=${fileWith('p.json', { Resources: { ...REGISTERED, ...shares } })}`] : []]);

async function explained(Resources: object, args = QUERY, shares: object | null = SHARE) {
  const { stdout, stderr, exitCode } = await run(Resources, [...args, '--format', 'json'], shares);
  expect(stderr).toBe('');
  const { explanations } = JSON.parse(stdout);
  const open = explanations[0].steps.filter(({ answer }: any) => answer !== 'yes');
  expect(exitCode).toBe(explanations.some(({ answer }: any) => answer === 'no') ? 1 : 0);
  return { explanations, ...explanations[0], open: open.map((step: any) => `${step.answer} ${step.piece} ${step.account} ${step.region}`), text: open.map((step: any) => `${step.message} ${step.fix}`).join() };
}

test('walks a sound path in order, with what each piece rests on', async () => {
  const { answer, steps } = await explained(SOUND);

  expect(answer).toBe('yes');
  expect(steps.map(({ piece, because }: any) => `${piece} ${because.map((each: any) => each.logicalId)}`))
    .toEqual(['share Share', 'link Link', 'describe See', 'target-grant Read', 'iam Role', 'storage Location']);
});

test('says no Yes where no input shows where the files are', async () => {
  const { open, text } = await explained(SOUND, QUERY, { ...SHARE, Db: undefined });

  expect({ open, text }).toEqual({ open: [`cannot-tell storage ${PRODUCER} us-east-1`], text: expect.stringMatching(/where its files are/) });
});

const [HOME, THEIRS, IAM] = [`${OWN} us-east-1`, `${PRODUCER} us-east-1`, `iam ${OWN} undefined`];
const glueOnly = (arns: string[]) => role([allow('glue:GetTable', arns.map((arn) => `arn:aws:glue:us-east-1:${arn}`)), allow('lakeformation:*')]);

test.each<[string, object, object | null, string, RegExp]>([
  ['no share', {}, { Other: grant(table('sales', 'people', PRODUCER), ['SELECT'], OWN, ['SELECT']) }, `no share ${THEIRS}`, /does not share sales.orders.*grant option/],
  ['no grant option', {}, { Share: grant(allTables('sales', PRODUCER), ['SELECT'], OWN) }, `no share ${THEIRS}`, /cannot pass on/],
  ['no owner in view', {}, null, `cannot-tell share ${THEIRS}`, /--env 111122223333\/us-east-1=/],
  ['an organization', {}, { Share: grant(allTables('sales', PRODUCER), ['SELECT'], ORGANIZATION, ['SELECT']) }, `cannot-tell share ${THEIRS}`, /may or may not/],
  ['no DESCRIBE', { See: undefined }, SHARE, `no describe ${HOME}`, /\["DESCRIBE"\].*sales_link/],
  ['no target grant', { Read: undefined }, SHARE, `no target-grant ${HOME}`, /\["SELECT"\].*"Name":"orders".*us-east-1/],
  ['too little', { Read: grant(allTables('sales', PRODUCER), ['DESCRIBE']) }, SHARE, `no target-grant ${HOME}`, /holds only DESCRIBE/],
  ['the wrong catalog', { Read: grant(allTables('sales'), ['SELECT']) }, SHARE, `no target-grant ${HOME}`, /Read is on the one in 444455556666, us-east-1/],
  ['a grant through the link', { Read: grant(allTables('sales_link'), ['SELECT']) }, SHARE, `no target-grant ${HOME}`, /Read names the link/],
  ['columns through the link', { Read: grant(columns('sales_link', 'orders', ['id']), ['SELECT']) }, SHARE, `no target-grant ${HOME}`, /"DatabaseName":"sales".*"ColumnNames":\["id"\]/],
  ['a filter in the wrong catalog', { Read: grant(dataFilter('sales', 'orders', 'eu'), ['SELECT']) }, SHARE, `no target-grant ${HOME}`, /"TableCatalogId":"111122223333".*"Name":"eu"/],
  ['an unknown principal', { Read: grant(allTables('sales', PRODUCER), ['SELECT'], UNKNOWN) }, SHARE, `cannot-tell target-grant ${HOME}`, /may or may not/],
  ['no GetDataAccess', { Role: role([allow('glue:*')]) }, SHARE, `no ${IAM}`, /Allow lakeformation:GetDataAccess on \*/],
  ['IAM on the link alone', { Role: glueOnly([`${OWN}:*`]) }, SHARE, `no ${IAM}`, /111122223333:catalog, .*database\/sales, .*table\/sales\/orders/],
  ['a Deny', { Role: role([allow('*'), allow('glue:Get*', '*:table/sales/*', { Effect: 'Deny' })]) }, SHARE, `no ${IAM}`, /denies glue:GetTable/],
  ['NotAction', { Role: role([{ Effect: 'Allow', NotAction: 'glue:*', Resource: '*' }]) }, SHARE, `no ${IAM}`, /Allow glue:GetTable on [^ ]*catalog/],
  ['an IAM condition', { Role: role([allow('*', '*', { Condition: { Bool: {} } })]) }, SHARE, `cannot-tell ${IAM}`, /under a condition/],
  ['a boundary', { Role: role([allow('*')], { PermissionsBoundary: 'arn' }) }, SHARE, `cannot-tell ${IAM}`, /boundary/],
  ['a role from elsewhere', { Role: undefined }, SHARE, `cannot-tell ${IAM}`, /do not hold all/],
])('%s', async (_, change, shares, open, wording) => {
  expect(await explained({ ...SOUND, ...change }, QUERY, shares)).toMatchObject({ open: [open], text: expect.stringMatching(wording) });
});

test.each<[string, object, string[]]>([
  ['no location grant', {}, [`cannot-tell location ${HOME}`]],
  ['one on a prefix', { Use: grant({ DataLocation: { CatalogId: OWN, ResourceArn: 'arn:aws:s3:::lake/marts' } }, ['DATA_LOCATION_ACCESS']) }, []],
  ['a database in the location', { Db: resource('Glue::Database', { CatalogId: OWN, DatabaseInput: { Name: 'marts', LocationUri: 's3://lake/marts' } }) }, []],
  ['no registered location', { Location: undefined }, []],
])('creating a table, with %s', async (_, change, open) => {
  const resources = { Role: SOUND.Role, Location: location('arn:aws:s3:::lake'), Create: grant(database('marts'), ['CREATE_TABLE']), ...change };

  expect(await explained(resources, ['--principal', 'analyst', '--name', 'marts', '--call', 'CreateTable'], null)).toMatchObject({ open });
});

test('a direct share needs no grant of the consumer', async () => {
  expect((await explained({ ...SOUND, Read: undefined }, QUERY, { Share: WIRED.Read })).answer).toBe('yes');
});

test.each([
  [{}, ['--name', 'sales.orders'], /Use the name of the link that leads there: sales_link.orders/],
  [{ Link: undefined, See: undefined }, ['--name', 'sales.orders'], /add an AWS::Glue::Database named 'sales'/],
  [{}, ['--name', 'sales_link.orders', '--query-region', 'eu-west-1'], /No database or link here has that name/],
  [{ Next: tableLink('links', { CatalogId: OWN, DatabaseName: 'sales_link' }) }, ['--name', 'links.orders_link'], /follows only the first/],
])('a missing or broken link: %j %j', async (change, args, wording) => {
  expect(await explained({ ...SOUND, ...change }, ['--principal', 'analyst', ...args])).toMatchObject({ open: [expect.stringMatching(/^no link/)], text: expect.stringMatching(wording) });
});

test('a listing comes back empty where a read fails', async () => {
  const outcome = async (call: string) => (await explained({ ...SOUND, Read: undefined }, [...QUERY, '--call', call])).outcome;

  expect([await outcome('get-tables'), await outcome('glue:GetTable')]).toEqual(['empty', 'fails']);
});

test.each([
  'arn:aws:sts::444455556666:assumed-role/Analyst/session@example.com', roleArn('team/analyst'), 'ANALYST', 'Role',
])('knows the principal as %s', async (name) => {
  expect((await explained(SOUND, ['--principal', name, '--name', 'AwsDataCatalog."sales_link".`Orders`'])).answer).toBe('yes');
});

test('knows a role whose name holds a parameter', async () => {
  const resources = { Link: WIRED.Link, See: grant(database('sales_link'), ['DESCRIBE'], { 'Fn::Sub': roleArn('${Env}-analyst') }) };

  expect((await explained(resources, ['--principal', 'prod-analyst', '--name', 'sales_link'])).principal.label).toBe('role ${Env}-analyst');
});

test('knows a role by the name that CloudFormation made up', async () => {
  const arn = { 'Fn::GetAtt': ['Job', 'Arn'] };
  const resources = { Link: WIRED.Link, Job: resource('IAM::Role', {}), See: grant(database('sales_link'), ['DESCRIBE'], arn) };
  const session = 'arn:aws:sts::444455556666:assumed-role/my-stack-Job-AbC123dEf456/GlueJobRunnerSession';

  expect((await explained(resources, ['--principal', session, '--name', 'sales_link.*'])).principal.label).toBe('role Job');
});

test.each([
  ['An error occurred (AccessDeniedException) when calling the GetPartitions operation: Insufficient Lake Formation permission(s) on orders', 'GetPartitions sales_link.orders'],
  ['MetaException(message:Insufficient Lake Formation\n permission(s) on sales.orders (Service: AWSGlue; Status Code: 400))', 'query sales_link.orders'],
  ['Insufficient Lake Formation permission(s): Required Describe on sales_link.', 'GetDatabase sales_link'],
  ['{"Message":"Insufficient Lake Formation permission(s): Required Alter on orders"}', 'UpdateTable sales_link.orders'],
  ['Insufficient Lake Formation permission(s): Required Create Table on sales', 'CreateTable sales_link.*'],
  ['Insufficient Lake Formation permission(s): Required Create Database on Catalog', 'CreateDatabase *'],
  ['Insufficient Lake Formation permission(s) on s3://bucket/sales/', "use location 'arn:aws:s3:::bucket/sales/'"],
])('reads the message %j', async (message, expected) => {
  const resources = { ...SOUND, Named: grant(table('sales', 'orders', PRODUCER), ['SELECT'], roleArn('other')) };
  const { explanations } = await explained(resources, ['--error', `User: arn:aws:sts::${OWN}:assumed-role/analyst/me. ${message}`]);

  expect(explanations.map(({ call, name }: any) => `${call} ${name}`)).toEqual([expected]);
});

test('a grant on a location covers what is below it', async () => {
  const resources = { Use: grant({ DataLocation: { CatalogId: OWN, ResourceArn: 'arn:aws:s3:::bucket/sales' } }, ['DATA_LOCATION_ACCESS']) };
  const answer = async (url: string) => (await explained(resources, ['--principal', 'analyst', '--error', `Insufficient Lake Formation permission(s) on ${url}`])).answer;

  expect([await answer('s3://bucket/sales/orders/'), await answer('s3://bucket/salesforce')]).toEqual(['yes', 'no']);
});

test.each([
  [['--principal', 'analist', '--name', 'sales_link.orders'], /principal 'analist'. Did you mean 'analyst'/],
  [['--principal', roleArn('analyst', PRODUCER), '--name', 'sales_link'], /Did you mean 'arn:aws:iam::444455556666:role\/analyst'/],
  [['--principal', 'analyst', '--name', 'sales_lnk.orders'], /database 'sales_lnk'. Did you mean 'sales_link'/],
  [['--principal', 'analyst', '--name', 'sales_link.order'], /table 'order' in 'sales'. Did you mean 'orders'/],
  [['--principal', 'analyst', '--name', 'orders'], /Did you mean 'sales.orders'/],
  [['--principal', 'analyst', '--name', 'a..b'], /'a..b' is not a name/],
  [['--principal', 'analyst', '--name', 'sales_link', '--call', 'GetTable'], /takes a table/],
  [['--principal', OWN, '--name', 'sales_link'], /whole account/],
  [[...QUERY, '--call', 'GetPartitons'], /Did you mean GetPartitions/],
  [[...QUERY, '--query-region', 'Ireland'], /--query-region is not valid/],
  [['--principal', 'analyst', '--error', 'Insufficient Lake Formation permission(s): Illegal combination'], /making a grant/],
  [['--principal', 'analyst', '--error', 'Insufficient Lake Formation permission(s) on ordrs'], /Did you mean 'orders'/],
  [['--name', 'sales_link'], /needs a principal/],
  [['--principal', 'analyst'], /needs a name/],
])('refuses %j', async (args, wording) => {
  const resources = { ...SOUND, Orders: tableLink(), Other: databaseLink('other') };

  expect(await run(resources, args)).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringMatching(wording) });
});

test('--strict fails on "cannot tell"', async () => {
  expect(await run(SOUND, [...QUERY, '--strict'], null)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Cannot tell: the templates do not settle the share') });
});
