import { withDenial } from './denial-steps';
import { ExplainedStep, Question } from './step';
import { Answer } from '../../catalog';
import { AccessModel, answerOfSteps, pathOf, Step, Subject } from '../access';
import { Site } from '../model';
import { anySiteOf, wordStep } from '../wording';

export interface Explanation extends Question {
  readonly actsOn: Subject;
  readonly answer: Answer;
  /** What the caller sees where the answer is no. */
  readonly outcome?: 'fails' | 'empty';
  readonly steps: readonly ExplainedStep[];
  /** Any site that tells whether its fixes are worded as CDK code or as template. */
  readonly near: Site;
}

/** The path of a call in words, with what an error message adds to it. */
export function explain(model: AccessModel, question: Question): Explanation {
  const { link, actsOn, stop, steps: walked } = pathOf(model, question);
  const steps = withDenial(model, question, walked.map((step) => explained(model, question, step)));
  const answer = answerOfSteps(steps);
  const isRefused = steps.some((step) => step.answer === 'no' && (step.piece === 'iam' || step.piece === 'key'));
  const outcome = answer !== 'no' ? undefined : stop?.outcome ?? (question.call.filters && !isRefused ? 'empty' : 'fails');
  return { ...question, actsOn, answer, steps, outcome, near: link ?? anySiteOf(model.lake) };
}

function explained(model: AccessModel, question: Question, step: Step): ExplainedStep {
  const { piece, answer, account, region, because, isElsewhere } = step;
  return { piece, answer, account, region, ...wordStep(model, question, step), because, isElsewhere };
}
