import { Lazy, Stack, Token } from 'aws-cdk-lib';
import { Construct, IConstruct } from 'constructs';
import { LakeDatabase } from './lake-database';
import { LakeFormationChecks } from './lake-formation-checks';
import {
  atSynth, carryInto, checkNowAndAtSynth, followConditions, recordRequest, sortedSet, Symbols,
} from './private/cdk';
import { waitForObject } from './private/definitions/definition';
import { resourcesBehind } from './private/definitions/prerequisites';
import { watchCopiedNames } from './private/definitions/renamed-definitions';
import { Input } from './private/input';
import { EnforcementOrder } from './private/migration/enforcement-order';
import { Provider } from './private/migration/provider';
import { bindTo, BoundResource, checkRegion, specOf, tableOf } from './private/resources';
import { ASSUMED_ENFORCED } from '../analysis/template';
import { compare, describeObject, EnforcementProperties, locateObject, uniqueBy } from '../catalog';

/** The names go into a Lambda event, twice in an update. */
const MAX_TABLES = 1000;

/**
 * Properties of a `LakeEnforcement`.
 */
export interface LakeEnforcementProps {
  /** A database of this stack's account and Region. */
  readonly database: LakeDatabase;

  /**
   * The tables to enforce, at most 1,000. The database itself, its other tables and its new ones then stay as they are.
   *
   * @default - the database, all of its tables, and those created later
   */
  readonly tables?: string[];
}

/**
 * Options of `LakeEnforcement.assumeEnforced()`.
 */
export interface AssumeEnforcedOptions {
  /**
   * A database of the stack's account and Region.
   *
   * @default - every database there
   */
  readonly database?: LakeDatabase;
}

/**
 * Ends IAM-only control of a database or of some tables, so that only Lake Formation's grants give access to them.
 *
 * It clears the database's default for new tables, and then revokes `IAM_ALLOWED_PRINCIPALS` from the database and
 * from each table that is not a link. Whoever has no grant loses access. It runs after the Stage's grants there and
 * before its shares. Neither removing it nor a rollback restores anything, so if the database is in use, deploy its
 * grants first and add this in the next deploy.
 *
 * It adds a Lambda function whose role becomes a data lake administrator: see `LakeFormationProvider`.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/upgrade-glue-lake-formation.html
 * @example
 * const marts = LakeDatabase.named('marts');
 * marts.grants.read(analyst, { scope: eu });
 * // In a later deploy than the grants:
 * new LakeEnforcement(eu, 'Enforce', { database: marts });
 */
export class LakeEnforcement extends Construct {
  /**
   * Says that IAM-only control is off already in a stack's account and Region: `IAM_ALLOWED_PRINCIPALS` holds no table
   * there, and no default gives it a new one.
   *
   * It deploys nothing. The checks take your word for it, and `lakelinks verify` compares it with the account.
   *
   * @param scope the stack, or a construct in it
   */
  public static assumeEnforced(scope: IConstruct, options: AssumeEnforcedOptions = {}): void {
    const input = new Input('LakeEnforcement.assumeEnforced()');
    input.options(options, ['database']);
    const stack = input.stackOf('scope', scope, scope);
    const database = options.database !== undefined ? bindTo(stack, specOf(input, 'database', options.database, 'database')) : undefined;
    if (database) checkNowAndAtSynth(stack, () => checkIsOwn(input, stack, database));
    stack.node.addMetadata(ASSUMED_ENFORCED, { database: database?.database });
    LakeFormationChecks._register(stack);
  }

  constructor(scope: Construct, id: string, props: LakeEnforcementProps) {
    super(scope, id);
    const input = new Input(this.node.path);
    input.options(props, ['database', 'tables']);
    const stack = Stack.of(this);
    const database = bindTo(stack, specOf(input, 'database', props.database, 'database'));
    checkNowAndAtSynth(this, () => checkIsOwn(input, stack, database));
    const tables = props.tables === undefined ? undefined : tablesOf(input, database, props.tables);

    let order: EnforcementOrder | undefined;
    const provider = Provider.of(this);
    const resource = provider.resource<EnforcementProperties>(this, 'Resource', 'enforcement', {
      CatalogId: stack.account,
      DatabaseName: carryInto(stack, database.database ?? ''),
      TableNames: tables && sortedSet(tables.map(({ table = '' }) => carryInto(stack, table))),
      Fingerprint: Lazy.uncachedString({ produce: () => order?.fingerprint ?? '' }),
    });
    provider.allowEnforcing(resource, database, tables === undefined);
    waitForObject(resource, database);
    followConditions(resource, this, () => resourcesBehind(stack, database));
    watchCopiedNames(resource, ['DatabaseName'], this, database);
    atSynth(this, () => (order = new EnforcementOrder(this, resource, tables ?? [database])).arrange());
    recordRequest(resource, this);
    LakeFormationChecks._register(this);
  }
}

function checkIsOwn(input: Input, stack: Stack, database: BoundResource): void {
  const symbols = Symbols.inApp(stack);
  const object = symbols.object(database);
  if (database.isLink) {
    input.refuse(`a link holds no tables of its own, received ${describeObject(object)}. `
      + "Enforce its target, in a stack of the target's account.");
  }
  if (compare(object.catalogId, symbols.account) === 'different') {
    input.refuse(`it can enforce only in its own account's default catalog, received ${locateObject(object)}. `
      + 'Put it in a stack of the account that owns the database. For S3 Tables, use a LakeRegisteredTableBucket.');
  }
  checkRegion(input, stack, database);
}

function tablesOf(input: Input, database: BoundResource, names: readonly string[]): BoundResource[] {
  const list = input.list('tables', names, 'remove the enforcement. With no list at all, the whole database is enforced');
  if (Token.isUnresolved(list)) input.refuse('tables is a list token. Pass a plain list, whose items may be tokens.');
  if (list.length > MAX_TABLES) {
    input.refuse(`tables takes at most ${MAX_TABLES} names, received ${list.length}. Split them among several `
      + 'enforcements, or leave tables out to enforce the whole database.');
  }
  return uniqueBy(list.map((name, index) => tableOf(input, `tables[${index}]`, database, name)), ({ table }) => table);
}
