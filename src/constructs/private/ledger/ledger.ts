import { CfnResource, Stack } from 'aws-cdk-lib';
import { DISABLE_CREATION_STACK_TRACES } from 'aws-cdk-lib/cx-api';
import { Construct } from 'constructs';
import { Claims } from './claims';
import { settleClaim } from './final-claims';
import { checkClaim, warnIfUnpinned } from './grant-checks';
import { GrantOrder } from './grant-order';
import { Claim, claimOf, describeClaim, GrantRequest } from './grant-request';
import { LedgerEntry, PreparedClaim } from './ledger-entry';
import { grantLogicalId, resourceProperty } from '../../../catalog';
import { atSynth, cycleFixForGrant, deployAfter, inSameStage, objectIn } from '../cdk';
import { watchLimitsOf } from '../checks/stack-limits';
import { forL1 } from '../resources';

const LEDGER_ID = 'LakeFormationLedger';

export interface RecordedGrant {
  readonly claim: PreparedClaim;
  readonly entry: LedgerEntry;
}

/**
 * Owns a stack's grants. Deleting a `PrincipalPermissions` revokes all that its principal holds
 * on its resource, so requests for one principal and resource must share one.
 *
 * @see https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-lakeformation-principalpermissions.html
 */
export class Ledger extends Construct {
  /** Records all of the requests, or throws and records none. */
  public static record(requests: readonly GrantRequest[]): RecordedGrant[] {
    const claims = requests.map((request) => claimOf(request));
    claims.forEach(checkClaim);
    claims.forEach((claim) => Claims.of(claim.holder).check(claim));
    return claims.map(prepare).map((claim) => {
      const entry = Ledger.of(claim.holder).enter(claim);
      atSynth(entry, () => settleClaim(claim, entry));
      return { claim, entry };
    });
  }

  private static of(stack: Stack): Ledger {
    return stack.node.tryFindChild(LEDGER_ID) as Ledger | undefined ?? new Ledger(stack, LEDGER_ID);
  }

  private readonly order = new GrantOrder(Stack.of(this));

  private constructor(stack: Stack, id: string) {
    super(stack, id);
    // A stack trace for each grant costs a tenth of a large synth. Each names who asked for it instead, and `cdk --debug` still takes them.
    this.node.setContext(DISABLE_CREATION_STACK_TRACES, true);
    watchLimitsOf(stack);
  }

  private enter(claim: PreparedClaim): LedgerEntry {
    Claims.of(this).add(claim);
    warnIfUnpinned(claim);
    const id = grantLogicalId(claim.principalKey, claim.objectKey);
    const entry = this.node.tryFindChild(id) as LedgerEntry | undefined ?? new LedgerEntry(this, id, claim, this.order);
    entry.merge(claim);
    return entry;
  }
}

function prepare(claim: Claim): PreparedClaim {
  const { holder, grantee, resource } = claim;
  const prerequisites: CfnResource[] = [...grantee.definition ? [grantee.definition] : [], ...resource.definedBy]
    .filter((prerequisite) => inSameStage(prerequisite, holder));
  for (const prerequisite of prerequisites) {
    if (prerequisite.stack === holder) continue;
    const reason = `${describeClaim(claim)}, which ${holder.node.path} can grant only after `
      + `${prerequisite.node.path} exists`;
    deployAfter(holder, prerequisite, reason, cycleFixForGrant(holder, prerequisite));
  }
  resource.share?.comeBefore(holder);
  const object = objectIn(holder, claim.logicalId === undefined ? resource : { ...resource, ...resource.asWritten });
  const property = forL1<PreparedClaim['resourceProperty']>(resourceProperty(object));
  return Object.assign(claim, { prerequisites, identifier: grantee.identifierIn(holder), resourceProperty: property });
}
