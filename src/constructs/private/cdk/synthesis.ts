import { IResolvable, Stage } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { afterAspects, twinOf } from './internals';
import { remember } from '../../../catalog';
import { registryTable } from '../registry';

const byStage = registryTable<Synthesis>('synthesis');

/** The point in a Stage's synth from which its values are final, and the work that waits for it. */
export class Synthesis {
  public static of(construct: IConstruct): Synthesis {
    const stage = stageOf(construct);
    return remember(byStage, stage, () => new Synthesis(stage));
  }

  /** Whether the Stage's Aspects have run, so that no more of the user's code can change a value. */
  public hasBegun = false;

  /** Whether a call was judged by a value that could still change. */
  public hasEarlyValues = false;

  private readonly twins = new Map<IResolvable, IResolvable>();
  private readonly unread = new Map<string, number>();
  private steps: Array<() => void> = [];

  private constructor(private readonly stage: IConstruct) {
    afterAspects(stage, () => this.begin());
  }

  public add(step: () => void): void {
    this.steps.push(step);
  }

  /** What to resolve in place of a token. Resolving a `Lazy` itself would fix its value for the whole app. */
  public standIn(token: IResolvable): IResolvable {
    const twin = this.hasBegun ? undefined : twinOf(token);
    return twin ? remember(this.twins, token, () => twin) : token;
  }

  /** A placeholder for a token whose value is not known yet. The token's own text changes with unrelated code. */
  public leaveUnread(token: string): string {
    this.hasEarlyValues = true;
    return `${this.stage.node.path} lazy ${remember(this.unread, token, () => this.unread.size)}`;
  }

  private begin(): void {
    this.hasBegun = true;
    // The loop also reaches the steps that a step adds.
    for (const step of this.steps) step();
    this.steps = [];
  }
}

export function stageOf(construct: IConstruct): IConstruct {
  return Stage.of(construct) ?? construct.node.root;
}

/** Runs a step once values are final. It may still add constructs, references and dependencies. */
export function atSynth(construct: IConstruct, step: () => void): void {
  Synthesis.of(construct).add(step);
}

/** Runs a check at synth, unless every value that the calls saw was final already. */
export function recheckAtSynth(construct: IConstruct, check: () => void): void {
  const synthesis = Synthesis.of(construct);
  synthesis.add(() => synthesis.hasEarlyValues && check());
}

/** Runs a check at the call, where its error is easiest to trace, and again on the final values. */
export function checkNowAndAtSynth(construct: IConstruct, check: () => void): void {
  check();
  recheckAtSynth(construct, check);
}

/** Caches the result of a function, but only once synth has begun, since until then it can change. */
export function keptOnceFinal<T>(construct: IConstruct, compute: () => T): () => T {
  const synthesis = Synthesis.of(construct);
  let kept: T | undefined;
  return () => synthesis.hasBegun ? kept ??= compute() : compute();
}

/** Validates what a construct took from another. The app is validated last, after the Aspects of all its Stages. */
export function validateAgainst(user: IConstruct, source: IConstruct, validate: () => string[]): void {
  const last = stageOf(user) === stageOf(source) ? user : user.node.root;
  last.node.addValidation({ validate });
}
