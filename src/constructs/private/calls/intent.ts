import { Route } from './route';
import { INTENT } from '../../../analysis/template';
import { compare } from '../../../catalog';
import { atSynth, Symbols } from '../cdk';
import { Input, received } from '../input';
import { Claims } from '../ledger/claims';
import { claimOf, GrantRequest } from '../ledger/grant-request';
import { Ledger, RecordedGrant } from '../ledger/ledger';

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

/**
 * A grant by tags on tables gives nothing on their database, which Athena must see. Another account's database can be
 * granted only if it is shared by name, which a share by tags is not.
 *
 * It is added at synth, and only where nothing else is granted on the database. Any permission shows it, and adding
 * one to a deployed grant would replace that grant.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/managing-dl-tutorial.html
 */
export function showDatabase({ target }: Route, byTags: GrantRequest): void {
  const { asker, holder, grantee, removalPolicy, onlyWith } = byTags;
  atSynth(holder, () => {
    const symbols = Symbols.inApp(holder);
    if (compare(symbols.object(target).catalogId, symbols.account) !== 'same') return;
    const request = { asker, holder, grantee, removalPolicy, onlyWith, resource: target, permissions: ['DESCRIBE'], grantable: [] };
    if (!Claims.isMade(claimOf(request))) Ledger.record([request]);
  });
}
