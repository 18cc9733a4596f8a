import { Route } from './route';
import { INTENT } from '../../../analysis/template';
import { Input, received } from '../input';
import { GrantRequest } from '../ledger/grant-request';
import { RecordedGrant } from '../ledger/ledger';

export function readAnyDatabase(input: Input, value: boolean | undefined, wanted: ReadonlyArray<Pick<GrantRequest, 'resource'>>): boolean {
  const anyDatabase = input.flag('anyDatabase', value);
  if (anyDatabase && !wanted.some(({ resource }) => resource.tags)) {
    input.refuse(`anyDatabase is for a call by tags, ${received(value)} and no tags. Remove it, or pass tags.`);
  }
  return anyDatabase;
}

/** Says in the cloud assembly what a call asked of a grant, for the checks to compare with what it gives. */
export function recordIntent({ asker, target }: Route, { claim, entry }: RecordedGrant, anyDatabase: boolean): void {
  const intent = { by: asker.node.path, permissions: claim.permissions };
  entry.node.addMetadata(INTENT, claim.resource.tags ? { ...intent, database: target.database, anyDatabase } : intent);
}
