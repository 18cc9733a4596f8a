import { Principal } from '../../catalog';
import { PathQuestion, Step, StepBase } from '../access';
import { StepWords } from '../wording';

export interface Question extends PathQuestion {
  /** What IAM is known to have refused. */
  readonly denial?: Denial;
  /** Why this is asked, where that is not plain from what was typed. */
  readonly note?: string;
}

/** What an "is not authorized to perform" message tells. */
export interface Denial {
  readonly action: string;
  readonly arn?: string;
  /** The kind of policy that it blames, such as "service control policy". */
  readonly policy?: string;
  readonly isExplicit: boolean;
  /** Who was refused, where that is not the principal that is asked about. */
  readonly caller?: Principal;
}

/** A step with its sentence, and its fix unless it is in place. */
export interface ExplainedStep extends StepBase, StepWords {
  readonly piece: Step['piece'];
}
