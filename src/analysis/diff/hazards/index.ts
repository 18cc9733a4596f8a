import { acrossStackHazards } from './across-stacks';
import { grantHazards } from './grants';
import { Hazard } from './hazard';
import { leftBehindHazards } from './left-behind';
import { objectHazards } from './objects';
import { overlapHazards } from './overlaps';
import { undoneHazards } from './undone';
import { unknownNameHazards } from './unknown-names';
import { creationOrderHazards, removalOrderHazards } from './unordered';
import { unplannedHazards } from './unplanned';
import { groupBy } from '../../../catalog';
import { siteKey } from '../../model';
import { Timeline } from '../simulation/timeline';
import { UnplannedChange } from '../simulation/unplanned-changes';
import { joined } from '../steps/series';

export * from './causes';
export * from './hazard';

const FINDERS = [
  leftBehindHazards,
  grantHazards,
  objectHazards,
  undoneHazards,
  unknownNameHazards,
  overlapHazards,
  acrossStackHazards,
  removalOrderHazards,
  creationOrderHazards,
];

/**
 * Finds the hazards of a deploy: the ways in which it can fail, or leave the account different from the templates.
 *
 * Most come from one pattern. CloudFormation tracks resources by logical ID and deletes old ones last, while AWS tracks
 * the same things by name. So a finder typically takes each item that leaves its resource, looks for a new item with
 * the same physical ID (its successor), and asks the timeline whether the deletion is sure to come before the creation.
 * If it is not, the creation may fail, or the deletion may undo it.
 *
 * The finders look at resources. The simulator's unplanned changes, which are about rights, are added after them, so
 * that a gap which a finder has explained is not reported twice.
 */
export function hazardsOf(timeline: Timeline, unplanned: readonly UnplannedChange[]): Hazard[] {
  const found = FINDERS.flatMap((find) => [...find(timeline)]);
  const all = [...found, ...unplannedHazards(timeline, unplanned, found)];
  // One resource can hold several columns, tags or values, or be read in two forms.
  return [...groupBy(all, ({ rule, severity, at }) => `${rule} ${severity} ${siteKey(at)}`).values()].map(combined);
}

function combined(hazards: readonly Hazard[]): Hazard {
  const remedies = hazards.flatMap(({ remedy }) => remedy ?? []);
  return remedies.length < 2 ? hazards[0] : { ...hazards[0], remedy: joined(remedies) };
}
