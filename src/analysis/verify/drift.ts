import { ComparedPlace, Comparison } from './comparison';
import { orHidden, where } from './describe-account';
import { FindingKey, Problem } from '../findings';
import { Site } from '../model';
import { nameOf } from '../wording';

/** One way in which an account differs from a resource. */
export interface Difference {
  /** What the resource does, such as "makes role etl an administrator". */
  readonly declared: string;
  /** What the account shows in its place. */
  readonly live: string;
  readonly key: FindingKey;
  /** Whether it may only be hidden from a caller who is no administrator. */
  readonly isAbsence?: boolean;
}

export function driftOf(at: Site, difference: Difference, place: ComparedPlace, comparison: Comparison): Problem {
  const { declared, live, key, isAbsence } = difference;
  return {
    severity: 'warning',
    at,
    keys: [key],
    message: `${nameOf(at)} ${declared}, but in ${where(place)}, ${live}.${isAbsence ? orHidden(place.reading) : ''}`,
    fix: comparison.stateOf(at) === 'new' ? 'Deploy the stack.' : 'If the template has changed, deploy it. If not, '
      + 'change the account back by hand or make the template say the same, since deploying it unchanged does nothing.',
  };
}
