// All the commands, and guardrails, give one answer on a random lake, and an independent evaluator gives it too.
// To search further, set LAKE_RUNS to a number of lakes, and perhaps LAKE_SEED.
import fc from 'fast-check';
import { FAULTS, wiredLake } from './support/random-lakes';
import { disagreementsOn } from './support/random-lakes/agreement';

const RUNS = 60;
const numRuns = Number(process.env.LAKE_RUNS ?? RUNS);
const seed = Number(process.env.LAKE_SEED ?? 20);
/** Shrinking stops at this limit, so that a failure is reported before Jest gives up. */
const timeLimit = 1500 * Math.max(RUNS, numRuns);

const each = (topic: string, ...outcomes: string[]): string[] => outcomes.map((outcome) => `${topic}: ${outcome}`);
const OUTCOMES = [
  ...each('query', 'works', ...FAULTS),
  ...each('route', 'grant', 'write', 'iam-only', 'files', 'view'),
  ...each('files', 'role', 'user', 'group', 'account', 'beside a conditional Deny'),
  ...each('explain', 'yes', 'no', 'cannot-tell'),
  ...each('access', 'yes', 'cannot-tell'),
  ...each('guardrail', 'passes', 'fails'),
  ...each('check', 'a broken link', 'a broken grant', 'a sound reader'),
  ...each('graph', 'solid', 'dotted', 'broken'),
  ...each('diff', 'a gain'),
];

test('explain, access, guardrails, check, graph and diff agree with each other and with the evaluator', async () => {
  const met = new Set<string>();

  await fc.assert(fc.asyncProperty(wiredLake, async (lake) => {
    expect(await disagreementsOn(lake, (outcome) => met.add(outcome))).toEqual([]);
  }), { seed, numRuns, unbiased: true, interruptAfterTimeLimit: timeLimit, markInterruptAsFailure: true });

  expect(OUTCOMES.filter((outcome) => !met.has(outcome))).toEqual([]);
}, timeLimit + 30_000);
