// https://docs.aws.amazon.com/lake-formation/latest/dg/upgrade-glue-lake-formation.html
import { GetDatabaseCommand, PrincipalPermissions, Table, UpdateDatabaseCommand } from '@aws-sdk/client-glue';
import { GrantPermissionsRequest } from '@aws-sdk/client-lakeformation';
import { Job } from './job';
import { fewAtOnce, isAlreadyGone, Revocation } from './revocation';
import { glue, isNotFound, lake, OutOfTime, Session, unless } from './session';
import { IAM_GROUP, joinAdministrators, withoutIamGroup } from './settings';
import { Json, readVerbatim, withBody } from './verbatim';
import { EnforcementProperties } from '../../catalog/provider-format';
import { limited } from '../shared/calls';
import { ResourceEvent } from '../shared/cloudformation';

const PAGE_SIZE = 100;
/** CloudFormation waits for an hour, and an invocation that starts before this can last 15 minutes. */
const LAST_START_MS = 43 * 60000;
/** A table younger than this may have a grant that is not listed yet. */
const NEW_TABLE_MS = 15 * 60000;

/** How far the work has got. It is handed from one invocation to the next. */
interface Progress {
  readonly startedAt: number;
  /** The named tables that have been found, before anything is revoked. */
  checkedCount?: number;
  isDefaultCleared?: boolean;
  isDatabaseDone?: boolean;
  /** The tables before the page that is being worked on. */
  tableCount: number;
  nextToken?: string;
}

export interface EnforcementEvent extends ResourceEvent<EnforcementProperties> {
  readonly progress?: Progress;
}

/** Ends IAM-only control of a database, or of some of its tables. Deleting it restores nothing. */
export class Enforcement implements Job {
  /** It never changes, since there is nothing for CloudFormation to delete. */
  public readonly physicalId = 'enforcement';

  private readonly properties: EnforcementProperties;
  private readonly progress: Progress;
  private readonly revocation: Revocation;
  private readonly namedTables = new Map<string, Table | undefined>();
  private isRollback?: Promise<boolean>;
  private listing?: { readonly takenAt: number; readonly held?: Set<string> };

  constructor(private readonly event: EnforcementEvent, private readonly session: Session) {
    this.properties = event.ResourceProperties;
    this.progress = event.progress ?? { startedAt: Date.now(), tableCount: 0 };
    this.revocation = new Revocation(session);
  }

  public async run(): Promise<void | 'handed-over'> {
    if (this.event.RequestType === 'Delete') return undefined;
    const { RoleArn, TableNames } = this.properties;
    try {
      // Settings that were replaced since the stack was first deployed no longer list the role.
      await joinAdministrators(this.session, RoleArn);
      const database = await this.readDatabase();
      if (!database) return undefined;
      return await (TableNames ? this.enforceNamedTables(TableNames) : this.enforceDatabase(database));
    } catch (error) {
      if (!(error instanceof OutOfTime) || Date.now() - this.progress.startedAt > LAST_START_MS) throw error;
      await this.session.handOver({ ...this.event, progress: this.progress });
      return 'handed-over';
    }
  }

  public describeFailure(): string {
    const { DatabaseName, TableNames } = this.properties;
    const { isDefaultCleared, isDatabaseDone, tableCount } = this.progress;
    const steps: Array<[string, boolean | undefined]> = TableNames ? [] : [
      ['its default for new tables', isDefaultCleared],
      ['the database itself', isDatabaseDone],
    ];
    if (tableCount > 0) steps.push([`its first ${tableCount} tables`, true]);
    steps.push([`its ${tableCount > 0 ? 'other ' : ''}tables`, false]);
    const list = (isDone: boolean): string =>
      steps.filter(([, done = false]) => done === isDone).map(([what]) => what).join(', ') || 'nothing';
    return `Taking ${IAM_GROUP} off ${JSON.stringify(DatabaseName)} did not finish. Done: ${list(true)}. `
      + `Not known to be done: ${list(false)}. A rollback restores nothing, and the function's log lists what was `
      + 'revoked. Deploying again finishes the work.';
  }

  private async enforceDatabase(database: Json): Promise<void> {
    const { CatalogId, DatabaseName } = this.properties;
    const { progress } = this;
    if (!progress.isDatabaseDone) {
      // Nothing is revoked unless the tables can be listed.
      await this.listTables();
      // This comes first, or a table that is created meanwhile would slip through.
      await this.clearDefault(database);
      progress.isDefaultCleared = true;
      await this.revocation.from([{ Database: { CatalogId, Name: DatabaseName } }]);
      progress.isDatabaseDone = true;
    }
    do {
      const { TableList, NextToken } = await this.listTables();
      await this.enforceTables(TableList, Boolean(NextToken ?? progress.nextToken));
      progress.tableCount += TableList.length;
      progress.nextToken = NextToken;
    } while (progress.nextToken);
  }

  private listTables(): Promise<{ TableList: Table[]; NextToken?: string }> {
    const { CatalogId, DatabaseName } = this.properties;
    const request = { CatalogId, DatabaseName, NextToken: this.progress.nextToken, MaxResults: PAGE_SIZE };
    return this.session.call('list the tables', async () => {
      const { TableList, NextToken } = await glue.getTables(request, limited());
      if (!TableList) throw new Error('the reply holds no TableList');
      return { TableList, NextToken };
    });
  }

  private async enforceNamedTables(names: readonly string[]): Promise<void> {
    const { progress } = this;
    const pageAt = (start: number): readonly string[] => names.slice(start, start + PAGE_SIZE);
    // A rollback takes the deploy's new grants away, so a wrong name must stop it before any table is enforced.
    for (progress.checkedCount ??= 0; progress.checkedCount < names.length; progress.checkedCount += PAGE_SIZE) {
      await fewAtOnce(pageAt(progress.checkedCount), (name) => this.checkTable(name));
    }
    while (progress.tableCount < names.length) {
      const tables = await fewAtOnce(pageAt(progress.tableCount), (name) => this.readTable(name));
      await this.enforceTables(tables.filter((table) => table !== undefined), names.length > PAGE_SIZE);
      progress.tableCount += tables.length;
    }
  }

  private async checkTable(name: string): Promise<void> {
    const { CatalogId, DatabaseName } = this.properties;
    const table = await this.readTable(name);
    const what = `table ${JSON.stringify(name)}`;
    if (table?.TargetTable) return this.refuse(`The ${what} is a link. Enforce its target instead.`);
    // One that was enforced before has been dropped since, and is not a misspelling.
    const old = this.event.OldResourceProperties;
    const isSameDatabase = old?.CatalogId === CatalogId && old.DatabaseName === DatabaseName;
    const wasListed = isSameDatabase && old.TableNames?.includes(name);
    if (!table && !wasListed) await this.refuse(`Could not find ${what}. Correct its name, or take it out of tables.`);
  }

  private async readTable(Name: string): Promise<Table | undefined> {
    const { CatalogId, DatabaseName } = this.properties;
    if (!this.namedTables.has(Name)) {
      const reply = await this.session.call(`find table ${JSON.stringify(Name)}`, () =>
        unless(isNotFound, glue.getTable({ CatalogId, DatabaseName, Name }, limited())));
      this.namedTables.set(Name, reply && { ...reply.Table, Name });
    }
    return this.namedTables.get(Name);
  }

  /** Fails the request, except in a rollback: its names cannot be corrected, and a failure leaves the stack stuck. */
  private async refuse(reason: string): Promise<void> {
    const { RequestType, StackId } = this.event;
    if (RequestType !== 'Update') throw new Error(reason);
    this.isRollback ??= this.session.isRollingBack(StackId);
    const isRollback = await this.isRollback.catch((error: Error) => {
      throw error instanceof OutOfTime ? error : new Error(`${reason} ${error.message}`);
    });
    if (!isRollback) throw new Error(reason);
    console.log(JSON.stringify({ skippedInRollback: reason }));
  }

  private async enforceTables(tables: readonly Table[], hasOtherPages: boolean): Promise<void> {
    const { CatalogId, DatabaseName } = this.properties;
    for (const { Name } of tables.filter(({ TargetTable }) => TargetTable)) {
      console.log(JSON.stringify({ skippedLink: `${DatabaseName}.${Name}` }));
    }
    const own = tables.filter(({ TargetTable }) => !TargetTable);
    const left = hasOtherPages ? await this.withoutEnforced(own) : own;
    await this.revocation.from(left.map(({ Name }) => ({ Table: { CatalogId, DatabaseName, Name } })));
  }

  /** Nothing outlasts a rollback to say where a deploy stopped, so the next one asks Lake Formation what is left. */
  private async withoutEnforced(tables: readonly Table[]): Promise<readonly Table[]> {
    const { CatalogId, DatabaseName } = this.properties;
    this.listing ??= { takenAt: Date.now(), held: await this.revocation.tablesHeldIn(CatalogId, DatabaseName) };
    const { takenAt, held } = this.listing;
    return tables.filter(({ Name = '', CreateTime }) =>
      !held || held.has(Name.toLowerCase()) || !CreateTime || CreateTime.getTime() > takenAt - NEW_TABLE_MS);
  }

  /** Undefined if a rollback finds nothing to enforce. */
  private async readDatabase(): Promise<Json | undefined> {
    const database = await this.session.call('read the database', () => unless(isNotFound, this.fetchDatabase()));
    if (database && !database.TargetDatabase) return database;
    const what = `database ${JSON.stringify(this.properties.DatabaseName)}`;
    await this.refuse(database ? `The ${what} is a link. Enforce its target instead.`
      : `Could not find ${what}. Correct its name, or remove the enforcement.`);
    return undefined;
  }

  private async fetchDatabase(): Promise<Json> {
    const { CatalogId, DatabaseName: Name } = this.properties;
    const reply = await readVerbatim(new GetDatabaseCommand({ CatalogId, Name }), (each) => glue.send(each, limited()));
    if (!reply.Database) throw new Error('the reply holds no Database');
    return reply.Database;
  }

  /** Even an administrator has to grant itself ALTER to change a database. It keeps that no longer than it needs it. */
  private async clearDefault({ CreateTableDefaultPermissions: defaults }: Json): Promise<void> {
    const { CatalogId, DatabaseName: Name, RoleArn } = this.properties;
    const { session } = this;
    const alter: GrantPermissionsRequest = {
      Principal: { DataLakePrincipalIdentifier: RoleArn },
      Resource: { Database: { CatalogId, Name } },
      Permissions: ['ALTER'],
    };
    try {
      if (defaults && withoutIamGroup(defaults).length === defaults.length) return;
      await session.call('grant itself ALTER on the database', () => lake.grantPermissions(alter, limited()));
      await session.call("clear the database's default for new tables", () => this.updateDatabase());
      console.log(JSON.stringify({ clearedDefaultOf: Name, was: defaults }));
    } finally {
      await session.call('give up ALTER on the database', () =>
        unless(isAlreadyGone, lake.revokePermissions(alter, limited())));
    }
  }

  /** An update takes the whole definition, and drops whatever it leaves out. */
  private async updateDatabase(): Promise<void> {
    const { CatalogId, DatabaseName: Name } = this.properties;
    const { CreateTime: _created, CatalogId: _catalog, ...definition } = await this.fetchDatabase();
    const CreateTableDefaultPermissions = withoutIamGroup<PrincipalPermissions>(definition.CreateTableDefaultPermissions);
    const request = { CatalogId, Name, DatabaseInput: { ...definition, Name, CreateTableDefaultPermissions } };
    await glue.send(withBody(new UpdateDatabaseCommand(request), request), limited());
  }
}
