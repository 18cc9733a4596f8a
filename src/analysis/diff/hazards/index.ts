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
import { UnplannedChange } from '../simulation/simulator';
import { Timeline } from '../simulation/timeline';
import { joined } from '../steps/series';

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

/** Where a played deploy goes otherwise than its templates say. */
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
