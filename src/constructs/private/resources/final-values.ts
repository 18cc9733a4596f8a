import { Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { BoundResource } from './resource-spec';
import { describeObject, isAll, isNone, isWithinLimits, locateObject, tableOf } from '../../../catalog';
import { Symbols, warn } from '../cdk';
import { Input } from '../input';

/** Validates the value that a `Lazy` has produced as a plain name or list would be. Call it at synth. */
export function checkFinalValues(asker: IConstruct, stack: Stack, resource: BoundResource): void {
  const input = new Input(asker.node.path);
  const object = Symbols.inApp(stack).object(resource);
  if (!isWithinLimits({ ...object, tags: object.tags?.map(({ key }) => ({ key, values: ['*'] })) })) {
    input.refuse(`a Lazy has produced a value that is not valid, received ${locateObject(object)}. `
      + "Have it produce a name of 1 to 255 bytes on one line, and not '*'.");
  }
  if (!object.columns) return;
  const table = describeObject(tableOf(object));
  if (isNone(object.columns)) {
    input.refuse(`the lazy list of columns of ${table} is empty at synth, received []. Have it produce at least one.`);
  }
  if (isAll(object.columns)) {
    warn(asker, 'nothing-excluded', `The lazy list of excluded columns of ${table} is empty at synth, so every column `
      + 'can be read. Fill it before synth, or acknowledge this if there is nothing to hide.');
  }
}
