import { Aws, CfnCondition, CfnResource, Fn, ICfnConditionExpression, IResolvable, Stack } from 'aws-cdk-lib';
import { ALWAYS, ensures, isAlways, When, whenAll } from './condition-logic';
import { overrideAt, withoutHash } from './internals';
import { atSynth, Synthesis } from './synthesis';
import { keyText, logicalIdFor, remember } from '../../../catalog';
import { registryTable } from '../registry';

/** A resource of this library, which exists only when what it names does. */
interface Follower {
  /** Works out when the things that it names exist. Cleared after its first use. */
  needs?: () => When;
  hasOwnCondition?: boolean;
}

const followers = registryTable<Follower>('condition-followers');
/** What each condition that this library made stands for. */
const meanings = registryTable<When>('condition-meanings');
const conditionsById = registryTable<Map<string, CfnCondition>>('conditions-by-id');

/** Adds to a resource's condition at synth, when every other condition has been set. */
export function existOnly(resource: CfnResource, needs: () => When): void {
  followers.set(resource, { needs });
  atSynth(resource, () => settle(resource));
}

/** When a resource exists, in terms of its own template. Ask at synth. */
export function whenExists(resource: CfnResource): When {
  settle(resource);
  const condition = conditionOn(resource);
  return condition ? meanings.get(condition) ?? [[condition]] : ALWAYS;
}

/** Whether the user gave a resource a condition. Ask at synth. */
export function hasOwnCondition(resource: CfnResource): boolean {
  settle(resource);
  return followers.get(resource)?.hasOwnCondition ?? conditionOn(resource) !== undefined;
}

/** A value that is left out unless the conditions hold. */
export function onlyIf(stack: Stack, when: When, value: unknown): IResolvable {
  return Fn.conditionIf(conditionFor(stack, when).logicalId, value, Aws.NO_VALUE);
}

/** The logical ID of the condition of a resource that has one. */
export function conditionNameOf(resource: CfnResource): string {
  return (conditionOn(resource) as CfnCondition).logicalId;
}

export function logicalIdOfCondition(condition: CfnCondition): string {
  return condition.stack.resolve(condition.logicalId);
}

function settle(resource: CfnResource): void {
  const follower = followers.get(resource);
  const needs = follower?.needs;
  if (!follower || !needs || !Synthesis.of(resource).hasBegun) return;
  follower.needs = undefined;
  const own = whenExists(resource);
  follower.hasOwnCondition = !isAlways(own);
  const needed = needs();
  if (ensures(own, needed)) return;
  const condition = resource.cfnOptions.condition = conditionFor(resource.stack, whenAll([own, needed]));
  if (!isAlways(own) && overrideAt(resource, 'Condition')) resource.addOverride('Condition', condition.logicalId);
}

function conditionOn(resource: CfnResource): CfnCondition | undefined {
  const override = overrideAt(resource, 'Condition');
  const { stack, cfnOptions: { condition } } = resource;
  if (!override || override.value === condition?.logicalId) return condition;
  return remember(conditionsById, stack, () => indexConditions(stack)).get(stack.resolve(override.value));
}

function indexConditions(stack: Stack): Map<string, CfnCondition> {
  const conditions = stack.node.findAll().filter((each) => each instanceof CfnCondition);
  return new Map(conditions.filter((each) => each.stack === stack).map((each) => [logicalIdOfCondition(each), each]));
}

/** The one condition of the stack that says as much, which is made if several must be combined. */
export function conditionFor(stack: Stack, when: When): CfnCondition {
  if (when.length === 1 && when[0].length === 1) return when[0][0];
  const byId = new Map(when.flat().map((condition) => [logicalIdOfCondition(condition), condition]));
  const cases = when.map((conditions) => conditions.map(logicalIdOfCondition).sort()).sort();
  const words = cases.map((ids) => ids.map(withoutHash).join(' and ')).join(' or ');
  const id = logicalIdFor('LakeIf', [words], keyText(...cases));
  const existing = stack.node.tryFindChild(id);
  if (existing) return existing as CfnCondition;

  const allOf = (ids: string[]): ICfnConditionExpression => Fn.conditionAnd(...ids.map((each) => byId.get(each)!));
  const condition = new CfnCondition(stack, id, { expression: Fn.conditionOr(...cases.map(allOf)) });
  meanings.set(condition, when);
  return condition;
}
