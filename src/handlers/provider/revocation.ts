// https://docs.aws.amazon.com/lake-formation/latest/APIReference/API_BatchRevokePermissions.html
import { setTimeout as sleep } from 'node:timers/promises';
import { BatchPermissionsFailureEntry, Permission, Resource } from '@aws-sdk/client-lakeformation';
import { CallFailure, isDropped, isNotFound, lake, PROPAGATION_MS, Session, unless } from './session';
import { IAM_GROUP } from './settings';
import { CallError, isDenied, isTransient, limited } from '../shared/calls';

const BATCH_SIZE = 20;
const CALLS_AT_ONCE = 5;
/** The longest that an invocation spends on listing the permissions of a whole catalog. */
const CATALOG_LISTING_MS = 300000;

/** Lake Formation lists a wildcard under this name. */
export const ALL_TABLES = 'ALL_TABLES';

const Principal = { DataLakePrincipalIdentifier: IAM_GROUP };

/** One permission, because a list of which only a part is held may be refused as a whole. */
interface Entry {
  readonly resource: Resource;
  readonly permission: Permission;
}

/** Whether a revocation failed because there was nothing to revoke, or nothing to revoke it on. */
export function isAlreadyGone(error: Error): boolean {
  const isAbsent = error.name === 'InvalidInputException' && /^No permissions revoked|not found/i.test(error.message);
  return isAbsent || isNotFound(error);
}

/** Runs a job on each item, a few at a time. It leaves none running when one fails. */
export async function fewAtOnce<T, R>(items: readonly T[], job: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const chunk of chunksOf(items, CALLS_AT_ONCE)) {
    for (const result of await Promise.allSettled(chunk.map(job))) {
      if (result.status === 'rejected') throw result.reason;
      results.push(result.value);
    }
  }
  return results;
}

/** Takes away whatever IAM_ALLOWED_PRINCIPALS holds on databases or tables. */
export class Revocation {
  constructor(private readonly session: Session) {}

  /** It ends only once Lake Formation lists nothing for the group on any of them. */
  public async from(resources: readonly Resource[]): Promise<void> {
    // A new grant is not listed at once, so the one that every default gives is revoked without looking.
    await this.revoke(resources.map((resource) => ({ resource, permission: 'ALL' })));
    let left = resources;
    // Nor is a revocation, so what is still listed is given time to go.
    for (let pause = 0, waited = 0; ; waited += pause, pause = Math.min(2 * pause + 1000, 10000)) {
      const held = await fewAtOnce(left, (resource) => this.heldOn(resource));
      left = left.filter((_, index) => held[index].length > 0);
      if (left.length === 0) return;
      const entries = held.flat();
      if (waited >= PROPAGATION_MS) {
        throw new Error(`Lake Formation still lists ${entries[0].permission} for ${IAM_GROUP} on ${nameOf(left[0])} `
          + 'after it was revoked. Check whether something grants it again.');
      }
      await this.revoke(entries);
      await sleep(pause);
    }
  }

  /**
   * The tables of a database on which the group is listed, or undefined if that cannot be learned in good time.
   * Lake Formation lists permissions for one table or for the whole catalog, and not for the tables of a database.
   */
  public async tablesHeldIn(CatalogId: string, database: string): Promise<Set<string> | undefined> {
    const names = new Set<string>();
    const start = Date.now();
    let NextToken: string | undefined;
    do {
      const request = { CatalogId, ResourceType: 'TABLE' as const, MaxResults: 1000, NextToken };
      const page = await unless((error) => error instanceof CallFailure,
        this.session.call("list the catalog's permissions", () => lake.listPermissions(request, limited())));
      if (!page?.PrincipalResourcePermissions || Date.now() - start > CATALOG_LISTING_MS) return undefined;
      for (const { Principal: holder, Resource: on } of page.PrincipalResourcePermissions) {
        const table = on?.Table ?? on?.TableWithColumns;
        if (holder?.DataLakePrincipalIdentifier !== IAM_GROUP) continue;
        if (table?.DatabaseName?.toLowerCase() !== database.toLowerCase()) continue;
        if (!table.Name || table.Name === ALL_TABLES) return undefined;
        names.add(table.Name.toLowerCase());
      }
      NextToken = page.NextToken;
    } while (NextToken);
    return names;
  }

  private async heldOn(on: Resource): Promise<Entry[]> {
    const entries: Entry[] = [];
    let NextToken: string | undefined;
    do {
      const page = await this.session.call(`list what ${IAM_GROUP} holds on ${nameOf(on)}`, () =>
        this.unlessDropped(on, lake.listPermissions({ Principal, Resource: on, NextToken }, limited())));
      for (const { Resource: resource = on, Permissions = [] } of page?.PrincipalResourcePermissions ?? []) {
        entries.push(...Permissions.map((permission) => ({ resource, permission })));
      }
      NextToken = page?.NextToken;
    } while (NextToken);
    return entries;
  }

  private async revoke(entries: readonly Entry[]): Promise<void> {
    for (const batch of chunksOf(entries, BATCH_SIZE)) {
      const pending = new Map(batch.map((entry, index) => [String(index), entry]));
      await this.session.call(`revoke from ${IAM_GROUP}`, () => this.attempt(pending));
    }
  }

  /** A batch is not atomic, and reports its failures inside a success. What is left is tried again. */
  private async attempt(pending: Map<string, Entry>): Promise<void> {
    const Entries = [...pending].map(([Id, { resource, permission }]) =>
      ({ Id, Principal, Resource: resource, Permissions: [permission] }));
    const { Failures = [] } = await lake.batchRevokePermissions({ Entries }, limited());
    const errors = new Map(Failures.map((failure) => [failure.RequestEntry?.Id, errorOf(failure)]));
    // A failure that cannot be told from the others might be any entry's.
    if ([...errors.keys()].some((id) => !pending.has(id ?? ''))) throw errorOf(Failures[0]);

    const left: Array<[Entry, CallError]> = [];
    for (const [id, entry] of pending) {
      const error = errors.get(id);
      if (!error) console.log(JSON.stringify({ revoked: entry.permission, from: IAM_GROUP, on: entry.resource }));
      if (error && !await this.isGone(entry.resource, error)) left.push([entry, error]);
      else pending.delete(id);
    }
    if (left.length === 0) return;
    const [first, error] = left.find(([, each]) => !isTransient(each)) ?? left[0];
    const more = left.length > 1 ? ` and ${left.length - 1} more` : '';
    throw Object.assign(error, { message: `${nameOf(first.resource)}${more}: ${error.message}` });
  }

  private unlessDropped<T>(resource: Resource, call: Promise<T>): Promise<T | undefined> {
    return call.catch(async (error: Error) => {
      if (await this.isGone(resource, error)) return undefined;
      throw error;
    });
  }

  private async isGone(resource: Resource, error: Error): Promise<boolean> {
    if (!isDenied(error)) return isAlreadyGone(error);
    return this.session.inTime(`find ${nameOf(resource)}`, () => isDropped(resource));
  }
}

function errorOf({ Error: { ErrorCode = 'UnknownError', ErrorMessage = '' } = {} }: BatchPermissionsFailureEntry): CallError {
  return Object.assign(new Error(ErrorMessage), { name: ErrorCode, $metadata: { httpStatusCode: 400 } });
}

function nameOf({ Database, Table, TableWithColumns }: Resource): string {
  const table = Table ?? TableWithColumns;
  return table ? `table ${JSON.stringify(table.Name)}` : `database ${JSON.stringify(Database?.Name)}`;
}

export function chunksOf<T>(items: readonly T[], size: number): T[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}
