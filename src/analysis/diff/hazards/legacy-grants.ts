import { Hazard, isRetained } from './hazard';
import { idOf, isResource } from '../../model';
import { describeGrant, shortNameOf } from '../../wording';
import { mayRetain } from '../plan/plan';
import { GrantItem } from '../simulation/items';
import { Timeline } from '../simulation/timeline';

// A grant leaves AWS::LakeFormation::Permissions in three steps: retain, remove, import. None of these hazards has a
// remedy, since each series of ordinary deploys revokes the access that those steps keep.

/** Starts the logical ID of each grant that `adopt` writes in place of legacy ones. */
export const IMPORTED_GRANT_PREFIX = 'LakeImport';

const BY_ADOPT = '"lakelinks adopt" writes the code, the mapping and the steps from a template that still has it.';

/** The second step. It stays a warning, since a grant that was meant to be revoked looks the same. */
export function legacyGrantReleased(old: GrantItem): Hazard {
  return {
    rule: 'grant-retained',
    severity: 'warning',
    at: old.site,
    message: `${describeGrant(old.site)}. It is removed and retained, so it stays live, in no stack.`,
    advice: `That is the second step off the legacy type. Deploy it, and then import the grant. ${BY_ADOPT}`,
  };
}

/** The third step, which templates alone cannot tell from a deploy that creates the grant. */
export function awaitedImport(timeline: Timeline, now: GrantItem): Hazard[] {
  const { site } = now;
  const isImport = timeline.changeOf(now)?.action === 'create' && idOf(site)?.startsWith(IMPORTED_GRANT_PREFIX)
    && isResource(site) && mayRetain(site.origin.template, site.origin.logicalId, 'DeletionPolicy')
    && timeline.before.withPhysicalId(now.physicalId).length === 0;
  return !isImport ? [] : [{
    rule: 'grant-retained',
    severity: 'info',
    at: site,
    message: `${describeGrant(site)}. It was written in place of a legacy grant. If that was retained, this gives `
      + 'nothing new.',
    advice: 'That is the third step off the legacy type. Run "cdk import" with the mapping that "lakelinks adopt" '
      + 'wrote, in place of a deploy.',
  }];
}

/** The fix for a deploy that takes several of the steps at once. */
export function stepsOffLegacy(timeline: Timeline, old: GrantItem, now: GrantItem): string {
  const [oldId, newId] = [shortNameOf(old.site), shortNameOf(now.site)];
  const retain = isRetained(timeline, old) ? '' : `Give ${oldId} DeletionPolicy: Retain, and deploy. `;
  return `${retain}Deploy with neither grant, which leaves the retained one live. Then import it as ${newId}. `
    + BY_ADOPT;
}
