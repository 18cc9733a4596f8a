// https://docs.aws.amazon.com/lake-formation/latest/dg/hybrid-access-mode.html
import { createHash } from 'node:crypto';
import { CreateLakeFormationOptInRequest, LakeFormationOptInsInfo, Resource } from '@aws-sdk/client-lakeformation';
import { Job } from './job';
import { ALL_TABLES } from './revocation';
import { CallFailure, isDropped, isInvalidPrincipal, isNotFound, lake, Session, unless } from './session';
import { joinAdministrators } from './settings';
import { OptInProperties } from '../../catalog/provider-format';
import { CallError, isDenied, isTransient, limited } from '../shared/calls';
import { ResourceEvent } from '../shared/cloudformation';

const says = (pattern: RegExp) => (error: Error): boolean =>
  error.name === 'InvalidInputException' && pattern.test(error.message);

/**
 * Opts one principal in on one resource. Its physical id says whether it made the opt-in or found it there, so that
 * deleting it, which is also how a failed deploy is rolled back, never undoes someone else's.
 */
export class OptIn implements Job {
  public physicalId: string;

  private readonly request: CreateLakeFormationOptInRequest;
  private readonly key: string;

  constructor(private readonly event: ResourceEvent<OptInProperties>, private readonly session: Session) {
    const { Principal } = event.ResourceProperties;
    this.request = { Principal: { DataLakePrincipalIdentifier: Principal }, Resource: resourceOf(event.ResourceProperties) };
    this.key = createHash('sha256').update(JSON.stringify(this.request)).digest('hex').slice(0, 32);
    this.physicalId = event.PhysicalResourceId ?? 'not-started';
  }

  public async run(): Promise<void> {
    const [made, found] = [`made-${this.key}`, `found-${this.key}`];
    const isDelete = this.event.RequestType === 'Delete';
    if (isDelete && this.physicalId !== made) return;
    await joinAdministrators(this.session, this.event.ResourceProperties.RoleArn);
    if (isDelete) return this.optOut();

    const before = this.physicalId;
    let mayBeMade = false;
    if (![made, found].includes(before)) {
      // Lambda may deliver a request twice, and then the opt-in that is there is this function's own.
      const existing = await this.find();
      this.physicalId = existing && !this.isAuthorOf(existing) ? found : made;
      mayBeMade = existing !== undefined;
    }
    const attempt = (): Promise<unknown> =>
      lake.createLakeFormationOptIn(this.request, limited()).catch((error: CallError) => {
        mayBeMade ||= isTransient(error);
        if (!says(/already exists/i)(error)) throw error;
      });
    await this.session.call('opt it in', attempt).catch((error: Error) => {
      // The rollback has nothing to delete, and would be refused as this was.
      if (!mayBeMade) this.physicalId = before;
      throw error;
    });
    console.log(JSON.stringify({ optedIn: this.request, wasThere: this.physicalId === found }));
  }

  public describeFailure(): string {
    const { Principal, DatabaseName, Kind, TableName = '*' } = this.event.ResourceProperties;
    const name = JSON.stringify(Kind === 'database' ? DatabaseName : `${DatabaseName}.${TableName}`);
    return `${Principal} may ${this.event.RequestType === 'Delete' ? 'still' : 'not'} be opted in on ${name}.`;
  }

  private async optOut(): Promise<void> {
    const isGone = (error: Error): boolean =>
      says(/does not exist|not found/i)(error) || isNotFound(error) || isInvalidPrincipal(error);
    try {
      await this.session.call('opt it out', () =>
        unless(isGone, lake.deleteLakeFormationOptIn(this.request, limited())));
    } catch (error) {
      // AccessDenied is also the answer where there is nothing to delete.
      if (!(error instanceof CallFailure && isDenied(error.error))) throw error;
      if (!await isDropped(this.request.Resource!) && await this.find()) throw error;
    }
    console.log(JSON.stringify({ optedOut: this.request }));
  }

  private async find(): Promise<LakeFormationOptInsInfo | undefined> {
    let NextToken: string | undefined;
    do {
      const page = await this.session.call('list its opt-ins', () =>
        lake.listLakeFormationOptIns({ ...this.request, NextToken }, limited()));
      const listed = page.LakeFormationOptInsInfoList?.find((each) => this.isSame(each));
      if (listed) return listed;
      NextToken = page.NextToken;
    } while (NextToken);
    return undefined;
  }

  /** The author is named as a role or as one of its sessions, whose ARN has no path. */
  private isAuthorOf({ LastUpdatedBy = '' }: LakeFormationOptInsInfo): boolean {
    const { RoleArn } = this.event.ResourceProperties;
    const sessions = RoleArn.replace(/:iam::(\d+):role\/(?:.*\/)?(.+)/, ':sts::$1:assumed-role/$2/');
    return LastUpdatedBy === RoleArn || LastUpdatedBy.startsWith(sessions);
  }

  /** Asked for one table, Lake Formation may list the opt-in on all tables too. */
  private isSame({ Resource: { Database, Table } = {}, Condition }: LakeFormationOptInsInfo): boolean {
    const { Kind, TableName } = this.event.ResourceProperties;
    if (Condition) return false;
    if (Kind === 'database') return Database !== undefined;
    return Kind === 'table' ? Table?.Name === TableName : Boolean(Table?.TableWildcard) || Table?.Name === ALL_TABLES;
  }
}

function resourceOf({ Kind, CatalogId, DatabaseName, TableName }: OptInProperties): Resource {
  if (Kind === 'database') return { Database: { CatalogId, Name: DatabaseName } };
  return { Table: { CatalogId, DatabaseName, ...Kind === 'table' ? { Name: TableName } : { TableWildcard: {} } } };
}
