// One account's Glue and Lake Formation, as far as AWS's API reference describes the calls that the provider makes.
import { CONSUMER } from '../apps';
import { Refusal } from '../fake-aws';

export const GROUP = 'IAM_ALLOWED_PRINCIPALS';
export const TO_GROUP = [{ Principal: { DataLakePrincipalIdentifier: GROUP }, Permissions: ['ALL'] }];
export const roleArn = (name: string) => `arn:aws:iam::${CONSUMER}:role/${name}`;

const NOT_AUTHORIZED = new Refusal('AccessDeniedException', 'Resource does not exist or requester is not authorized to access requested permissions.');
const NOT_FOUND = new Refusal('EntityNotFoundException', 'Entity Not Found');
const invalid = (message: string) => new Refusal('InvalidInputException', message);

/** `sales`, `sales.orders`, `sales.*` or a location's ARN. */
export function nameOf({ DataLocation, Database, TableWithColumns, Table = TableWithColumns }: any): string {
  if (DataLocation) return DataLocation.ResourceArn;
  return Database ? Database.Name : `${Table.DatabaseName}.${Table.TableWildcard ? '*' : Table.Name}`;
}

const keyOf = ({ Principal, Resource }: any) => `${Principal.DataLakePrincipalIdentifier} on ${nameOf(Resource)}`;

/** It starts with the settings of a new account. */
export class Account {
  public settings: any = {
    DataLakeAdmins: [{ DataLakePrincipalIdentifier: roleArn('admin') }],
    CreateDatabaseDefaultPermissions: TO_GROUP,
    CreateTableDefaultPermissions: TO_GROUP,
    Parameters: { CROSS_ACCOUNT_VERSION: '4' },
    NewerThanTheSdk: { Kept: true },
  };
  public roles = new Set([roleArn('admin')]);
  public databases = new Map<string, any>();
  /** By `database.table`. */
  public tables = new Map<string, any>();
  /** By "principal on name". */
  public grants = new Map<string, Set<string>>();
  public optIns = new Map<string, any>();
  /** Makes single entries of a batch fail. */
  public failEntry: (name: string) => Refusal | undefined = () => undefined;

  public createDatabase(input: any) {
    this.databases.set(input.Name, { CreateTableDefaultPermissions: this.settings.CreateTableDefaultPermissions, ...input });
    if (this.settings.CreateDatabaseDefaultPermissions.length > 0) this.grant(GROUP, input.Name, 'ALL');
  }

  public createTable(DatabaseName: string, input: any) {
    const name = `${DatabaseName}.${input.Name}`;
    this.tables.set(name, { DatabaseName, CreateTime: -86400, ...input });
    if (this.databases.get(DatabaseName).CreateTableDefaultPermissions.length > 0) this.grant(GROUP, name, 'ALL');
  }

  public grant(principal: string, name: string, ...permissions: string[]) {
    const key = `${principal} on ${name}`;
    this.grants.set(key, new Set([...this.grants.get(key) ?? [], ...permissions]));
  }

  /** The names on which a principal holds anything. */
  public heldBy(principal: string): string[] {
    return [...this.grants.keys()].filter((key) => key.startsWith(`${principal} on `)).map((key) => key.split(' on ')[1]).sort();
  }

  public get administrators(): string[] {
    return this.settings.DataLakeAdmins.map((each: any) => each.DataLakePrincipalIdentifier);
  }

  public answer(operation: string, input: any, caller: string): object {
    const needsAuthority = !/DataLakeSettings$/.test(operation);
    if (needsAuthority && !this.administrators.includes(caller)) return NOT_AUTHORIZED;
    switch (operation) {
      case 'GetDataLakeSettings': return { DataLakeSettings: this.settings };
      case 'PutDataLakeSettings': return this.putSettings(input.DataLakeSettings);
      case 'GetDatabase': {
        const database = this.databases.get(input.Name);
        return database ? { Database: { ...database, CatalogId: CONSUMER, CreateTime: 1 } } : NOT_FOUND;
      }
      case 'UpdateDatabase':
        if (!this.grants.get(`${caller} on ${input.Name}`)?.has('ALTER')) return NOT_AUTHORIZED;
        this.databases.set(input.Name, input.DatabaseInput);
        return {};
      case 'GetTable': {
        const table = this.tables.get(`${input.DatabaseName}.${input.Name}`);
        return table ? { Table: table } : NOT_FOUND;
      }
      case 'GetTables': return this.getTables(input);
      case 'GrantPermissions':
        this.grant(input.Principal.DataLakePrincipalIdentifier, nameOf(input.Resource), ...input.Permissions);
        return {};
      case 'RevokePermissions': return this.revoke(input) ?? {};
      case 'BatchRevokePermissions': return this.revokeBatch(input.Entries);
      case 'ListPermissions': {
        const { Principal, Resource } = input;
        if (!Resource) return this.listTablePermissions(input);
        if (!this.exists(Resource)) return NOT_AUTHORIZED;
        const Permissions = [...this.grants.get(keyOf(input)) ?? []];
        return { PrincipalResourcePermissions: Permissions.length > 0 ? [{ Principal, Resource, Permissions }] : [] };
      }
      case 'ListLakeFormationOptIns':
        // The first page is empty, as AWS's may be.
        return input.NextToken ? { LakeFormationOptInsInfoList: [this.optIns.get(keyOf(input)) ?? []].flat() } : { NextToken: 'next' };
      case 'CreateLakeFormationOptIn':
        if (!this.exists(input.Resource)) return NOT_FOUND;
        if (this.optIns.has(keyOf(input))) return invalid('Opt-in already exists');
        this.optIns.set(keyOf(input), { ...input, LastUpdatedBy: caller });
        return {};
      case 'DeleteLakeFormationOptIn':
        if (!this.exists(input.Resource)) return NOT_AUTHORIZED;
        return this.optIns.delete(keyOf(input)) ? {} : invalid('Opt-in does not exist');
      default: return new Refusal('UnknownOperationException', operation);
    }
  }

  private putSettings(settings: any): object {
    const unknown = settings.DataLakeAdmins.find((each: any) => !this.roles.has(each.DataLakePrincipalIdentifier));
    if (unknown) return invalid(`Invalid principal, arn: ${unknown.DataLakePrincipalIdentifier}`);
    this.settings = settings;
    return {};
  }

  private getTables({ DatabaseName, NextToken = '0', MaxResults }: any): object {
    if (MaxResults > 100) return invalid('MaxResults');
    const all = [...this.tables.values()].filter((table) => table.DatabaseName === DatabaseName);
    const end = Number(NextToken) + MaxResults;
    return { TableList: all.slice(Number(NextToken), end), NextToken: end < all.length ? String(end) : undefined };
  }

  private listTablePermissions({ NextToken = '0', MaxResults }: any): object {
    const all = [...this.grants].flatMap(([key, held]) => {
      const [DataLakePrincipalIdentifier, name] = key.split(' on ');
      const [DatabaseName, Name] = name.split('.');
      const Resource = { Table: { DatabaseName, Name } };
      return Name ? { Principal: { DataLakePrincipalIdentifier }, Resource, Permissions: [...held] } : [];
    });
    const end = Number(NextToken) + MaxResults;
    const PrincipalResourcePermissions = all.slice(Number(NextToken), end);
    return { PrincipalResourcePermissions, NextToken: end < all.length ? String(end) : undefined };
  }

  private exists(resource: any): boolean {
    const name = nameOf(resource).replace('.*', '');
    return this.databases.has(name) || this.tables.has(name);
  }

  private revoke(entry: any): Refusal | undefined {
    if (!this.exists(entry.Resource)) return NOT_AUTHORIZED;
    const held = this.grants.get(keyOf(entry));
    if (!entry.Permissions.every((each: string) => held?.has(each))) return invalid('No permissions revoked. Grantee has no permissions');
    for (const each of entry.Permissions) held!.delete(each);
    if (held!.size === 0) this.grants.delete(keyOf(entry));
    return undefined;
  }

  private revokeBatch(entries: any[]): object {
    if (entries.length > 20 || new Set(entries.map(({ Id }) => Id)).size < entries.length) return invalid('Entries');
    const Failures = entries.flatMap((RequestEntry) => {
      const refusal = this.failEntry(nameOf(RequestEntry.Resource)) ?? this.revoke(RequestEntry);
      return refusal ? { RequestEntry, Error: { ErrorCode: refusal.code, ErrorMessage: refusal.message } } : [];
    });
    return { Failures };
  }
}
