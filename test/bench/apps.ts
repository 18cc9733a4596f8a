// The apps whose synth is timed. Usage: apps <lake> <size> <outdir> <validator: on|off>
// The lake `l1:<folder>` is plain L1s that emit the resources of the templates in that folder.
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { App, CfnResource, Stack, Token } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lakeformation from 'aws-cdk-lib/aws-lakeformation';

const [lake, size, outdir, validator] = process.argv.slice(2);
const app = new App({ outdir, ...validator === 'off' ? { builtinCloudFormationValidation: false } : {} });
const range = (count: number, from = 0) => Array.from({ length: count }, (_, index) => from + index);
const newStack = (id: string) => new Stack(app, id, { env: { account: '444455556666', region: 'eu-west-1' } });
const newRole = (stack: Stack, id: string) => new iam.Role(stack, id, { assumedBy: new iam.ServicePrincipal('glue.amazonaws.com') });
const reader = (index: number) => new iam.ArnPrincipal(`arn:aws:iam::444455556666:role/reader${index}`);

/** Loaded late, so that the L1 side does not pay for it. */
const library = (): typeof import('../../src') => module.require('cdk-lakeformation-links');

/** 400 grants: 16 roles, each with three links, 15 shared tables (4 by columns), a wildcard, a table link's target, 3 local tables and 2 tag expressions. */
function addTeam(team: number) {
  const { LakeDatabase, LakeFormationGrantSet, LakeTagDefinition, LakePermission, LakeTagExpression } = library();
  const { SharedDatabaseLink, SharedTableLink, TableLinkDatabase } = library();
  const stack = newStack(`Team${team}`);
  const theirs = (name: string) => LakeDatabase.named(`${name}_${team}`, { catalogId: '111122223333' });
  const [sales, events] = ['sales', 'events'].map((name) => new SharedDatabaseLink(stack, name, { target: theirs(name) }));
  const own = new TableLinkDatabase(stack, 'Own', { databaseName: `own_${team}` }).database;
  const rates = new SharedTableLink(stack, 'Rates', { target: theirs('finance').table('rates'), database: own });
  const local = LakeDatabase.named(`local_${team}`);
  new LakeTagDefinition(stack, 'Tier', { tagKey: `tier_${team}`, tagValues: ['gold', 'silver'] }).attach(local, 'gold');
  const set = new LakeFormationGrantSet(stack, 'Grants');

  for (const index of range(16)) {
    const grantee = newRole(stack, `Reader${index}`);
    const tables = range(15, index).map((table) => `table_${table}`);
    sales.grants.read(grantee, { tables, columns: Object.fromEntries(tables.slice(0, 4).map((table) => [table, ['id', 'total']])) });
    events.grants.read(grantee);
    rates.grants.read(grantee);
    const onLocal = [':catalog', `:database/local_${team}`, `:table/local_${team}/*`].map((end) => `arn:aws:glue:*:*${end}`);
    grantee.addToPrincipalPolicy(new iam.PolicyStatement({ actions: ['glue:Get*'], resources: onLocal }));
    const byTags = ['gold', 'silver'].map((value) => LakeTagExpression.tables({ [`tier_${team}`]: [value] }));
    for (const resource of [...tables.slice(0, 3).map((table) => local.table(table)), ...byTags]) {
      set.add({ grantee, resource, permissions: [LakePermission.SELECT] });
    }
  }
}

/** `count` grants in stacks of `perStack`, each of which is one DependsOn chain. */
function addGrants(count: number, perStack: number, grantOf: (index: number) => [principal: number, table: number]) {
  const { LakeDatabase, LakeFormationGrantSet, LakePermission } = library();
  let set: InstanceType<typeof LakeFormationGrantSet>;
  for (const index of range(count)) {
    if (index % perStack === 0) set = new LakeFormationGrantSet(newStack(`Part${index}`), 'Grants');
    const [principal, table] = grantOf(index);
    set!.add({ grantee: reader(principal), resource: LakeDatabase.named('sales').table(`table_${table}`), permissions: [LakePermission.SELECT] });
  }
}

function addLinks(count: number) {
  const { LakeDatabase, SharedDatabaseLink } = library();
  let stack: Stack;
  for (const index of range(count)) {
    if (index % 100 === 0) stack = newStack(`Part${index}`);
    new SharedDatabaseLink(stack!, `Link${index}`, { target: LakeDatabase.named(`sales_${index}`, { catalogId: '111122223333' }) })
      .grants.read(reader(0), { attachIam: false });
  }
}

/** `count` roles that each read one table, and as many guardrails, each of which allows them all. */
function addGuardrails(count: number) {
  const { LakeDatabase, LakeEnforcement, LakeFormationGrantSet, LakeGuardrail, LakePermission } = library();
  const table = (index: number) => LakeDatabase.named('sales').table(`table_${index}`);
  const stacks = range(Math.ceil(count / 200)).map((index) => newStack(`Part${index}`));
  LakeEnforcement.assumeEnforced(stacks[0]);
  const sets = stacks.map((stack) => new LakeFormationGrantSet(stack, 'Grants'));
  const allowedReaders = range(count).map((index) => {
    const part = Math.floor(index / 200);
    const grantee = newRole(stacks[part], `Reader${index}`);
    sets[part].add({ grantee, resource: table(index), permissions: [LakePermission.SELECT] });
    return grantee;
  });
  for (const index of range(count)) new LakeGuardrail(stacks[0], `Guard${index}`, { resource: table(index), allowedReaders });
}

/** Writes a template's resources as a person would with L1s: roles by `roleArn` and `roleName`, and order by `addResourceDependency`. */
function addL1s(stack: Stack, resources: Array<[string, any]>) {
  const modules: Record<string, any> = { Glue: glue, IAM: iam, LakeFormation: lakeformation };
  const roles = new Map(resources.filter(([, { Type }]) => Type === 'AWS::IAM::Role').map(([id]) => [id, newRole(stack, id.slice(0, -8))]));
  const propName = (name: string) => name.replace(/^(LF|.)/, (start) => start.toLowerCase());
  const asProps = (value: any, key = ''): any => {
    if (typeof value !== 'object' || key === 'PolicyDocument') return value;
    if (Array.isArray(value)) return value.map((item) => asProps(item));
    if (value.Ref ?? value['Fn::GetAtt']) return value.Ref ? roles.get(value.Ref)!.roleName : roles.get(value['Fn::GetAtt'][0])!.roleArn;
    if (value['Fn::Join']) return Token.asString(value);
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [propName(name), asProps(item, name)]));
  };

  const made = new Map(resources.map(([id, { Type, Properties }]): [string, CfnResource] => {
    const [, service, type] = Type.split('::');
    return [id, roles.get(id)?.node.defaultChild ?? new modules[service][`Cfn${type}`](stack, id, asProps(Properties))];
  }));
  for (const [id, { Type, Properties, DependsOn = [], ...rest }] of resources) {
    for (const other of DependsOn) made.get(id)!.addResourceDependency(made.get(other)!);
    for (const [name, value] of Object.entries(rest)) made.get(id)!.addOverride(name, value);
  }
}

function copyAsL1s(folder: string) {
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.template.json'))) {
    addL1s(newStack(file.split('.')[0]), Object.entries(JSON.parse(readFileSync(path.join(folder, file), 'utf8')).Resources));
  }
}

const count = Number(size);
const LAKES: Record<string, () => void> = {
  teams: () => range(count / 400).forEach(addTeam),
  tables: () => addGrants(count, 400, (index) => [0, index]),
  principals: () => addGrants(count, 400, (index) => [index, 0]),
  chains: () => addGrants(count * 20, count, (index) => [index, index]),
  links: () => addLinks(count),
  guardrails: () => addGuardrails(count),
};
if (lake.startsWith('l1:')) copyAsL1s(lake.slice(3));
else LAKES[lake]();
app.synth();
