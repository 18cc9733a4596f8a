import { Doubt } from './doubt';
import { doubted, Right } from './right';
import { reading } from './rights';
import { Subject } from './subjects';
import { ColumnLimit } from '../../catalog';
import { isResource } from '../model';

/** Columns that are what was searched for, or may be if there are doubts. */
export interface WantedColumns {
  readonly limit: ColumnLimit;
  readonly doubts: readonly Doubt[];
}

/** A template's grant that can have no effect is left to the rules. One that an account lists is shown, in doubt. */
export function inEffect(right: Right): Right | undefined {
  const { obstacle } = right;
  if (!obstacle) return right;
  const isOfTemplate = isResource(right.because[0].site);
  return isOfTemplate ? undefined : doubted({ ...right, obstacle: undefined }, { kind: obstacle });
}

/** The right, if it reads any of some columns, with the doubts of the part that it reads most surely. */
export function readingAny(right: Right, subject: Subject, wanted: readonly WantedColumns[]): Right | undefined {
  const readings = wanted.flatMap(({ limit, doubts }) => {
    const found = reading(right, { subject, columns: limit })?.right;
    return found ? { ...right, doubts: [...found.doubts, ...doubts] } : [];
  });
  return readings.sort((a, b) => a.doubts.length - b.doubts.length)[0];
}
