// Runs the provider's code as it is packaged, with the real SDK, against an Account on a loopback port.
import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Account } from './account';
import handlers from '../../../assets/handlers.json';
import { CONSUMER, EU } from '../apps';
import { Refusal, useEnvironment } from '../fake-aws';

/** A refusal, an answer in the account's place, or a connection dropped before or after the call takes effect. */
export type Fault = Refusal | { answer: object } | 'drop' | 'drop reply' | undefined;

const TIMEOUT_MS = 900_000;

export interface Reply {
  Status: 'SUCCESS' | 'FAILED';
  Reason: string;
  PhysicalResourceId: string;
}

/** Waiting moves its clock, and takes no time. */
export class Runtime {
  public account = new Account();
  /** As IAM names them, such as `glue:GetTables`. */
  public calls: string[] = [];
  public log: string[] = [];
  public invocations = 0;
  public now = 0;
  /** How far each call moves the clock. */
  public callMs = 0;
  public stackStatus = 'UPDATE_IN_PROGRESS';
  public endpoint = '';
  private caller = '';
  private replies: Reply[] = [];
  private queued: any[] = [];
  private loaded?: { handler(event: object, context: object): Promise<void> };

  /** Runs before each call, and before the reply to CloudFormation, which is the action `reply`. */
  public interfere: (action: string, input: any) => Fault | void = () => undefined;

  /** Sends one request, lets every invocation that it leads to run, and returns the reply. */
  public async send(event: any): Promise<Reply> {
    const start = this.now;
    this.caller = event.ResourceProperties.RoleArn;
    this.replies = [];
    this.queued = [{ ResponseURL: `${this.endpoint}/reply`, StackId: 'stack', RequestId: 'request', LogicalResourceId: 'Id', ...event }];
    while (this.queued.length > 0 && this.replies.length === 0) {
      const deadline = this.now + TIMEOUT_MS;
      this.invocations++;
      const invokedFunctionArn = `arn:aws:lambda:${EU}:${CONSUMER}:function:provider`;
      await this.load().handler(this.queued.shift(), { invokedFunctionArn, getRemainingTimeInMillis: () => deadline - this.now });
      expect(this.now).toBeLessThan(deadline);
    }
    expect(this.replies).toHaveLength(1);
    expect(this.now - start).toBeLessThan(Number(event.ResourceProperties.ServiceTimeout) * 1000);
    return this.replies[0];
  }

  public async serve(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    const service = /Credential=\w+\/\d+\/[\w-]+\/(\w+)/.exec(request.headers.authorization ?? '')?.[1];
    if (service === 'cloudformation') return this.describeStack(response);
    const operation = service === 'lambda' ? 'InvokeFunction' : String(request.headers['x-amz-target'] ?? request.url).split(/[./]/).pop()!;
    const [action, input] = [service ? `${service}:${operation}` : 'reply', JSON.parse(body || '{}')];
    if (service) this.calls.push(action);
    this.now += this.callMs;

    const fault = this.interfere(action, input);
    if (fault === 'drop') return void response.destroy();
    const result = typeof fault !== 'object' ? this.answer(action, input, Buffer.byteLength(body))
      : fault instanceof Refusal ? fault : fault.answer;
    if (fault === 'drop reply') return void response.destroy();
    if (!(result instanceof Refusal)) return void response.writeHead(service === 'lambda' ? 202 : 200).end(JSON.stringify(result));
    response.writeHead(result.status, { 'x-amzn-errortype': result.code }).end(JSON.stringify({ __type: result.code, Message: result.message }));
  }

  /** CloudFormation speaks XML. */
  private describeStack(response: ServerResponse) {
    const action = 'cloudformation:DescribeStacks';
    this.calls.push(action);
    const fault = this.interfere(action, {});
    const tag = (path: string, content: string) =>
      path.split('/').reduceRight((inner, name) => `<${name}>${inner}</${name}>`, content);
    if (fault instanceof Refusal) response.writeHead(fault.status).end(tag('ErrorResponse/Error/Code', fault.code));
    else response.end(tag('DescribeStacksResponse/DescribeStacksResult/Stacks/member/StackStatus', this.stackStatus));
  }

  private answer(action: string, input: any, bytes: number): object {
    if (action === 'lambda:InvokeFunction') this.queued.push(input);
    else if (action !== 'reply') return this.account.answer(action.split(':')[1], input, this.caller);
    else if (bytes > 4096) return new Refusal('EntityTooLarge');
    else this.replies = [input];
    return {};
  }

  private load() {
    const timers = { setTimeout: async (ms: number) => void (this.now += ms) };
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const load = (name: string) => name === 'node:timers/promises' ? timers : require(name);
    const print = (line: string) => this.log.push(line);
    const module: any = {};
    if (this.loaded) return this.loaded;
    new Function('module', 'require', 'Date', 'console', handlers.provider)(module, load, { now: () => this.now }, { log: print, error: print });
    return this.loaded = module.exports;
  }

  public reset() {
    Object.assign(this, new Runtime(), { endpoint: this.endpoint, loaded: this.loaded });
  }
}

/** A fresh account for each test. */
export function useRuntime(): Runtime {
  const runtime = new Runtime();
  const server = createServer((request, response) => void runtime.serve(request, response));
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    runtime.endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  });
  useEnvironment(() => ({ AWS_ENDPOINT_URL: runtime.endpoint, AWS_REGION: EU, AWS_ACCESS_KEY_ID: 'dummy', AWS_SECRET_ACCESS_KEY: 'dummy' }));
  beforeEach(() => runtime.reset());
  afterAll(() => server.close().closeAllConnections());
  return runtime;
}
