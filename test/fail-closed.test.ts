// Random CDK apps, and an evaluator of their plans that shares nothing with src. FAIL_CLOSED_RUNS asks for a longer run.
import { Aspects, CfnCondition, CfnParameter, CfnResource, Fn, Lazy, Stack, Stage, Validations } from 'aws-cdk-lib';
import * as glue from 'aws-cdk-lib/aws-glue';
import * as iam from 'aws-cdk-lib/aws-iam';
import { CfnTagAssociation } from 'aws-cdk-lib/aws-lakeformation';
import fc from 'fast-check';
import { LakeDatabase, LakeEnforcement, LakeFormationChecks, LakeGuardrail, LakeTagDefinition, LakeTagExpression } from '../src';
import { CONSUMER, grant, newApp, newRole, newStack, reportedIn } from './support/apps';
import { PASSES, verdictOf } from './support/own-lake';

const TABLES = ['people', 'teams'];
const COLUMNS = ['id', 'email', 'phone'];
const one = <const T>(...values: T[]) => fc.constantFrom(...values);
const rarely = one(false, false, false, true);

const randomPlan = fc.record({
  layout: one('flat', 'one Stage', 'two Stages'),
  makesTables: fc.boolean(),
  definesTag: fc.boolean(),
  renamesRoles: fc.boolean(),
  tags: fc.uniqueArray(
    fc.record({ at: one('', 'people', 'teams', 'people.email', 'people.id'), value: one('open', 'pii'), isConditional: rarely }),
    { selector: ({ at }) => at, maxLength: 3 },
  ),
  grants: fc.uniqueArray(fc.record({
    to: one('intern', 'intern', 'officer'),
    on: one('table', 'all', 'include', 'exclude', 'open', 'pii'),
    table: one(...TABLES),
    names: fc.subarray(COLUMNS, { minLength: 1, maxLength: 2 }),
    permission: one('SELECT', 'SELECT', 'INSERT', 'DESCRIBE'),
    isLazy: fc.boolean(),
    isConditional: rarely,
  }), { selector: ({ to, on, table }) => `${to} ${['open', 'pii'].includes(on) ? on : table}`, minLength: 1, maxLength: 3 }),
  guarded: one('email', 'people', 'database', 'pii'),
  promise: one('guardrail', 'cannotRead'),
});
type Plan = typeof randomPlan extends fc.Arbitrary<infer T> ? T : never;

/** Whether the app's promise, that the intern reads nothing that is guarded, passes. */
function passes(plan: Plan) {
  const app = newApp();
  for (const rule of new LakeFormationChecks().ruleIds!.filter((id) => !/guardrail|unfinished/.test(id))) {
    Validations.of(app).acknowledge({ id: `LakeFormation::${rule}`, reason: 'Only the promise is under test.' });
  }
  const first = plan.layout === 'flat' ? app : new Stage(app, 'First');
  const [data, team] = [newStack(first, 'Data'), newStack(plan.layout === 'two Stages' ? new Stage(app, 'Second') : first, 'Team')];
  LakeEnforcement.assumeEnforced(data);
  const makeConditional = (resource: CfnResource) => {
    const stack = Stack.of(resource);
    resource.cfnOptions.condition = stack.node.tryFindChild('On') as CfnCondition
      ?? new CfnCondition(stack, 'On', { expression: Fn.conditionEquals(new CfnParameter(stack, 'Switch').valueAsString, 'on') });
  };

  const hr = LakeDatabase.named('hr');
  if (plan.makesTables) {
    new glue.CfnDatabase(data, 'Hr', { catalogId: CONSUMER, databaseInput: { name: 'hr', createTableDefaultPermissions: [] } });
    const storageDescriptor = { columns: COLUMNS.map((name) => ({ name })) };
    for (const name of TABLES) new glue.CfnTable(data, name, { catalogId: CONSUMER, databaseName: 'hr', tableInput: { name, storageDescriptor } });
  }
  if (plan.definesTag) new LakeTagDefinition(data, 'Tier', { tagKey: 'tier', tagValues: ['open', 'pii'] });
  for (const { at, value, isConditional } of plan.tags) {
    const [name, column] = at.split('.');
    const table = { catalogId: CONSUMER, databaseName: 'hr', name };
    const resource = column ? { tableWithColumns: { ...table, columnNames: [column] } } : name ? { table } : { database: { ...table, name: 'hr' } };
    const lfTags = [{ catalogId: CONSUMER, tagKey: 'tier', tagValues: [value] }];
    const association = new CfnTagAssociation(data, `Tag ${at}`, { resource, lfTags });
    if (isConditional) makeConditional(association);
  }

  const roles = { intern: newRole(team, 'Intern', { roleName: 'intern' }), officer: newRole(team, 'Officer', { roleName: 'officer' }) };
  if (plan.renamesRoles) {
    Aspects.of(team).add({ visit: (node) => node instanceof iam.CfnRole && node.addPropertyOverride('RoleName', `corp-${node.roleName}`) });
  }
  const tagged = (value: string) => LakeTagExpression.tables({ tier: [value] });
  for (const { to, on, table, names, permission, isLazy, isConditional } of plan.grants) {
    const early = names.slice(0, 1);
    const list = isLazy ? Lazy.list({ produce: () => [...early] }) : names;
    const limited = { include: () => hr.table(table).columns(list), exclude: () => hr.table(table).excludeColumns(list) }[on as string];
    const resource = limited?.() ?? (on === 'table' ? hr.table(table) : on === 'all' ? hr.allTables() : tagged(on));
    const made = grant(team, roles[to], resource, limited ? 'SELECT' : permission);
    if (isConditional) makeConditional(made.cfnResourceFor(resource));
    early.push(...names.slice(1));
  }

  const resource = { email: hr.table('people').columns(['email']), people: hr.table('people'), database: hr, pii: tagged('pii') }[plan.guarded];
  if (plan.promise === 'cannotRead') return PASSES.test(verdictOf('cannotRead', team, roles.intern, resource));
  new LakeGuardrail(team, 'Guard', { resource, allowedReaders: [roles.officer] });
  return !reportedIn(app).some((line) => line.startsWith('error'));
}

/** The values that a column's tag can have, where other apps attach what docs/access.md says that they may. */
function possibleTags(plan: Plan, table: string, column: string, isOn: boolean): Array<string | undefined> {
  const tags = plan.tags.filter(({ isConditional }) => isOn || !isConditional);
  const nearest = [`${table}.${column}`, table, ''].map((at) => tags.find((tag) => tag.at === at)).find(Boolean);
  const isOpen = nearest ? nearest.at === '' && !plan.makesTables && !plan.definesTag : !plan.makesTables || plan.tags.length === 0;
  return isOpen ? [nearest?.value, 'open', 'pii'] : [nearest?.value];
}

/** Whether the intern reads a guarded column in some deployment. Each stack's condition is decided apart. */
function hasReader(plan: Plan) {
  return TABLES.some((table) => [true, false].some((areTagsOn) => {
    const fillings = COLUMNS.reduce<Array<Record<string, string | undefined>>>((partial, column) => partial.flatMap((each) =>
      possibleTags(plan, table, column, areTagsOn).map((value) => ({ ...each, [column]: value }))), [{}]);
    return fillings.some((tagOf) => COLUMNS.some((column) => {
      const isGuarded = { email: table === 'people' && column === 'email', people: table === 'people', database: true, pii: tagOf[column] === 'pii' };
      return isGuarded[plan.guarded] && plan.grants.some(({ to, on, table: named, names, permission }) => {
        if (to !== 'intern') return false;
        if (on === 'include' || on === 'exclude') return named === table && names.includes(column) === (on === 'include');
        if (permission === 'DESCRIBE') return false;
        if (on === 'table' || on === 'all') return on === 'all' || named === table;
        return (permission === 'SELECT' ? [column] : COLUMNS).every((each) => tagOf[each] === on);
      });
    }));
  }));
}

test('whenever a guardrail or cannotRead passes, no way of filling in the unknowns gives a reader', () => {
  const seen = { passed: 0, caught: 0, doubted: 0, refused: 0 };
  const numRuns = Number(process.env.FAIL_CLOSED_RUNS ?? 150);
  fc.assert(fc.property(randomPlan, (plan) => {
    let hasPassed: boolean;
    try {
      hasPassed = passes(plan);
    } catch (error) {
      if (!String(error).includes('restriction-overridden')) throw error;
      seen.refused++;
      return;
    }
    expect({ hasPassed, hasReader: hasReader(plan) }).not.toEqual({ hasPassed: true, hasReader: true });
    seen[hasPassed ? 'passed' : hasReader(plan) ? 'caught' : 'doubted']++;
  }), { seed: 12, numRuns });

  // A promise that always failed would be sound too.
  expect(Math.min(seen.passed, seen.caught)).toBeGreaterThan(numRuns / 4);
  expect(seen.doubted).toBeLessThan(numRuns / 5);
}, 1_800_000);
