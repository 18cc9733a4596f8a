import { asReading } from './extra-readers';
import { AccessModel } from './model';
import { grantOf } from './right';
import { fileReadersOf } from './rights';
import { UndoneLimit } from './undone-limits';
import { isForOutput, isKnown, principalId, remainder } from '../../catalog';
import { asTable, isAskedByCall } from '../model';

/** For each grantee of a call, a table that it was not granted, and whose files lie in its engine's output folder. */
export function tablesInOutput(model: AccessModel): UndoneLimit[] {
  const { lake } = model;
  const hasOutput = lake.roles.principals.some((each) => lake.roles.callerOf(each).policies.naming('s3:PutObject').some(isForOutput));
  const found = new Map<string, UndoneLimit>();
  for (const table of hasOutput ? model.subjects.all : []) {
    if (asTable(table.definition)?.address === undefined) continue;
    for (const right of fileReadersOf(model).of(table).rights) {
      const id = principalId(right.principal);
      if (!right.isForOutput || found.has(id) || right.doubts.some(({ kind }) => kind === 'unknown-bucket')) continue;
      const own = model.exactPermissionsOf(right.principal, table).filter(grantOf);
      const rest = remainder(right, own.map(asReading));
      const call = rest && lake.grantsTo(right.principal).alike.find(isAskedByCall);
      if (rest && call && isKnown(call)) found.set(id, { grant: call, table, right: rest, isShown: true });
    }
  }
  return [...found.values()];
}
