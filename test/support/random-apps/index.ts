// Random apps of `grants` calls, and what the evaluator of random lakes says of them.
export { deployedLake } from './deployed';
export { excessOf, gapsOf } from './oracle';
export { randomPlan } from './plans';
export { synthesizePlan } from './synth';
