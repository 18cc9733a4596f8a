import { AwsError } from './aws-error';
import { EmptyReply, Pages } from './pages';
import { Clients, Sdk } from './sdk';
import { TimeLimit } from './time-limit';
import { Place, remember } from '../../catalog';
import { Progress } from '../terminal';

/** Few enough to stay under the services' rate limits. */
const CALLS_AT_ONCE = 4;

/** Someone who can call AWS. */
export interface Caller {
  readonly account: string;
  readonly arn: string;
  /** For the SDK's clients. */
  readonly configuration: object;
}

/** Services spell the way to the next page differently. */
type Page<Key extends string> = { readonly NextToken?: string; readonly nextToken?: string; readonly Marker?: string }
  & { readonly [K in Key]?: readonly unknown[] };

type ItemOf<List> = NonNullable<List> extends ReadonlyArray<infer Item> ? Item : never;

/** One caller's calls to one Region. Every failure names the call and the place. */
export class Connection implements Place {
  public readonly account: string;
  private readonly clients = new Map<keyof Clients, TimeLimit<Clients[keyof Clients]>>();

  constructor(private readonly sdk: Sdk, public readonly caller: Caller, public readonly region: string, private readonly progress: Progress) {
    this.account = caller.account;
  }

  /** @param action as IAM names it, such as `glue:GetTables` */
  public async call<S extends keyof Clients, T>(action: `${S}:${string}`, send: (client: Clients[S]) => Promise<T>): Promise<T> {
    const service = action.split(':')[0] as S;
    try {
      return await this.clientFor(service).run((client) => send(client as Clients[S]));
    } catch (error) {
      throw new AwsError(action, `in account ${this.account}, ${this.region}`, error);
    } finally {
      this.progress.countCall();
    }
  }

  /**
   * The items of every page.
   *
   * @param key where a page holds them
   * @param keep what to keep of each, so that the rest of a page can be freed
   */
  public async list<S extends keyof Clients, K extends string, P extends Page<K>, T = ItemOf<P[K]>>(
    action: `${S}:${string}`, send: (client: Clients[S], token: string | undefined) => Promise<P>, key: K,
    keep: (item: ItemOf<P[K]>) => T = (item) => item as T,
  ): Promise<T[]> {
    const pages = new Pages<T>();
    let token: string | undefined;
    do {
      token = await this.call(action, async (client: Clients[S]) => {
        const page = await send(client, token);
        const next = page.NextToken || page.nextToken || page.Marker || undefined;
        const items = page[key] as Array<ItemOf<P[K]>> | undefined;
        if (!items && !next) throw new EmptyReply(key);
        pages.add(items?.map((item) => keep(item)) ?? [], next);
        return next;
      });
    } while (token);
    return pages.items;
  }

  public close(): void {
    for (const { client } of this.clients.values()) client.destroy();
  }

  private clientFor(service: keyof Clients): TimeLimit<Clients[keyof Clients]> {
    const configuration = { ...this.caller.configuration, region: this.region };
    return remember(this.clients, service, () => new TimeLimit(new this.sdk[service](configuration)));
  }
}

/** Like `map`, a few at a time. After a failure it starts no more, and waits for those under way. */
export async function mapFewAtOnce<T, R>(items: readonly T[], step: (item: T) => Promise<R>): Promise<R[]> {
  const [results, errors]: [R[], unknown[]] = [[], []];
  let next = 0;
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, async () => {
    while (next < items.length && errors.length === 0) {
      const index = next++;
      await step(items[index]).then((result) => results[index] = result, (error) => errors.push(error));
    }
  }));
  if (errors.length > 0) throw errors[0];
  return results;
}
