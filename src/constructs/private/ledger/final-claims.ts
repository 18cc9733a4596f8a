import { Claims } from './claims';
import { checkClaim } from './grant-checks';
import { Claim, claimOf, describeClaim, granteeOf } from './grant-request';
import { LedgerEntry } from './ledger-entry';
import { keyText, remember } from '../../../catalog';
import { Synthesis } from '../cdk';
import { checkStillOneGrantee } from '../iam/renames';
import { Input } from '../input';
import { registryTable } from '../registry';
import { checkFinalValues } from '../resources';

const LAZY_FIX = 'Requests are merged at the call, by the first value of each Lazy in them.';

/** A stack's grants, by their final principal and resource. */
const entriesByKey = registryTable<Map<string, LedgerEntry>>('entries-by-final-key');

/** Gives a request its final values, and repeats on them every check that was made at the call. */
export function settleClaim(claim: Claim, entry: LedgerEntry): void {
  const input = new Input(claim.asker.node.path);
  checkStillOneGrantee(input, claim.holder, granteeOf(claim), granteeOf(entry.best));
  if (!Synthesis.of(claim.holder).hasEarlyValues) return;

  Object.assign(claim, claimOf(claim));
  checkFinalValues(claim.asker, claim.holder, claim.resource);
  checkClaim(claim);
  Claims.of(claim.holder).check(claim);
  Claims.of(claim.holder).add(claim);
  checkStillMerged(claim, entry);
}

function checkStillMerged(claim: Claim, entry: LedgerEntry): void {
  const key = keyOf(claim);
  const merged = claim === entry.best ? claim : claimOf(entry.best);
  if (keyOf(merged) !== key) {
    throw new Error(`${describeClaim(claim)}, and ${describeClaim(merged)}. They were merged into one grant, and `
      + `differ at synth. ${LAZY_FIX} Have each produce undefined until it knows its value.`);
  }
  const other = remember(remember(entriesByKey, claim.holder, () => new Map()), key, () => entry);
  if (other !== entry) {
    throw new Error(`${describeClaim(claim)}, and ${describeClaim(other.best)}. They were kept apart, and are one `
      + `grant at synth. ${LAZY_FIX} Use the same Lazy in both, or give it its final value before the call.`);
  }
}

function keyOf({ principalKey, objectKey }: Claim): string {
  return keyText(principalKey, objectKey);
}
