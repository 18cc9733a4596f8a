import { setTimeout as sleep } from 'node:timers/promises';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { Glue } from '@aws-sdk/client-glue';
import { LakeFormation, Resource } from '@aws-sdk/client-lakeformation';
import { Lambda } from '@aws-sdk/client-lambda';
import { CALL_MS, CallError, isDenied, isTransient, limited } from '../shared/calls';
import { LambdaContext, REPLY_MS } from '../shared/cloudformation';

// The SDK's own retries know neither Lambda's deadline nor the errors that pass once IAM has caught up.
export const glue = new Glue({ maxAttempts: 1 });
export const lake = new LakeFormation({ maxAttempts: 1 });
const cloudFormation = new CloudFormation({ maxAttempts: 1 });
const lambda = new Lambda({ maxAttempts: 3 });

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10000;
/** How long a call is tried for, where it is throttled or does not get through. */
const PATIENCE_MS = 300000;
/** A new role, policy, administrator or grant takes a moment to be known everywhere. */
export const PROPAGATION_MS = 60000;
/** For a pause, an attempt of two calls, a hand-over and the reply. */
const RESERVE_MS = LONGEST_PAUSE_MS + 3 * CALL_MS + REPLY_MS;

const DENIED_HINT = " The function's role must be a data lake administrator that no service control policy or "
  + "permissions boundary stops, and must be able to use the catalog's key if it has one.";

/** This invocation has no time for another call. */
export class OutOfTime extends Error {}

/** A call that AWS refused, or that did not get through in time. */
export class CallFailure extends Error {
  constructor(what: string, public readonly error: Error) {
    const reason = `${error.name}: ${error.message.replace(/\.?$/, '.')}`;
    super(`Could not ${what}. ${reason}${isDenied(error) ? DENIED_HINT : ''}`);
  }
}

export function isInvalidPrincipal({ message }: Error): boolean {
  return /Invalid principal/i.test(message);
}

/** AccessDenied can say that something does not exist too, but it says the same to a caller who may not look. */
export function isNotFound({ name }: Error): boolean {
  return name === 'EntityNotFoundException';
}

/** Lake Formation refuses a missing object and a caller without authority in the same words. Glue tells them apart. */
export function isDropped({ Database, TableWithColumns, Table = TableWithColumns }: Resource): Promise<boolean> {
  const { CatalogId, DatabaseName, Name } = Table ?? { ...Database, DatabaseName: Database?.Name, Name: undefined };
  const read = Name === undefined ? glue.getDatabase({ CatalogId, Name: DatabaseName }, limited())
    : glue.getTable({ CatalogId, DatabaseName, Name }, limited());
  return read.then(() => false, isNotFound);
}

/** Makes a call's result undefined for one kind of error. */
export async function unless<T>(isExpected: (error: Error) => boolean, call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (isExpected(error as Error)) return undefined;
    throw error;
  }
}

/** Makes the calls of one invocation, within its time. */
export class Session {
  constructor(private readonly context: LambdaContext) {}

  /**
   * Makes an attempt, and repeats it with growing pauses while its error may pass.
   *
   * @param what completes "Could not ..."
   */
  public async call<T>(what: string, attempt: () => Promise<T>): Promise<T> {
    const start = Date.now();
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      try {
        return await this.inTime(what, attempt);
      } catch (error) {
        if (error instanceof OutOfTime) throw error;
        if (Date.now() - start >= patienceFor(error as CallError)) throw new CallFailure(what, error as Error);
      }
      // Resources that are deployed side by side must not try again in step.
      await sleep(pause * (1 + Math.random()) / 2);
    }
  }

  /** Makes one attempt, if this invocation has time for it. */
  public async inTime<T>(what: string, attempt: () => Promise<T>): Promise<T> {
    if (this.context.getRemainingTimeInMillis() < RESERVE_MS) throw new OutOfTime(`There was no time to ${what}.`);
    return attempt();
  }

  /** The request of a rollback looks like that of any other update, so only the stack can say. */
  public async isRollingBack(StackName: string): Promise<boolean> {
    const { Stacks } = await this.call('learn whether the stack is rolling back', () =>
      cloudFormation.describeStacks({ StackName }, limited()));
    return Stacks?.[0]?.StackStatus === 'UPDATE_ROLLBACK_IN_PROGRESS';
  }

  /** Starts this function again, and does not wait for it. */
  public async handOver(event: object): Promise<void> {
    const request = { FunctionName: this.context.invokedFunctionArn, Payload: JSON.stringify(event) };
    await lambda.invoke({ ...request, InvocationType: 'Event' }, limited()).catch((error: Error) => {
      throw new CallFailure('start the next invocation', error);
    });
  }
}

function patienceFor(error: CallError): number {
  if (isDenied(error) || isInvalidPrincipal(error)) return PROPAGATION_MS;
  return isTransient(error) ? PATIENCE_MS : 0;
}
