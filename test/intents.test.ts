// On a random app of calls, synth passes only if an independent evaluator finds that each grantee gets what it asked
// for and no more. To search further, set LAKE_RUNS to a number of apps, and perhaps LAKE_SEED.
import fc from 'fast-check';
import { deployedLake, excessOf, gapsOf, randomPlan, synthesizePlan } from './support/random-apps';

const RUNS = 100;
const numRuns = Number(process.env.LAKE_RUNS ?? RUNS);
const seed = Number(process.env.LAKE_SEED ?? 21);

const WAYS = ['grant', 'everyone', 'iam-only', 'files', 'results', 'another database', 'made again'];

test('synth passes no app that gives more or less than its calls ask for, and more-than-asked spares the rest', () => {
  const counts = { passed: 0, passedWithLimit: 0, refused: 0 };
  const ways = new Set<string>();

  fc.assert(fc.property(randomPlan, (plan) => {
    const { resources, reported } = synthesizePlan(plan);
    const lake = deployedLake(plan, resources);
    const [excess, gaps] = [excessOf(plan, lake), gapsOf(plan, lake)];
    const errors = reported.filter((line) => !line.startsWith('warning'));
    const refusals = errors.filter((line) => line.includes('more-than-asked'));

    if (errors.length === 0) expect({ excess, gaps }).toEqual({ excess: [], gaps: [] });
    if (excess.length === 0 && gaps.length === 0) expect(refusals).toEqual([]);

    const hasLimit = plan.calls.some(({ kind }) => kind !== 'table' && kind !== 'database');
    if (errors.length === 0) counts.passed++;
    if (errors.length === 0 && hasLimit) counts.passedWithLimit++;
    if (refusals.length > 0) counts.refused++;
    if (refusals.length > 0) excess.forEach(({ way }) => ways.add(way));
  }), { seed, numRuns, unbiased: true });

  expect(Object.entries(counts).filter(([, count]) => count < numRuns / 5)).toEqual([]);
  expect(WAYS.filter((way) => !ways.has(way))).toEqual([]);
});
