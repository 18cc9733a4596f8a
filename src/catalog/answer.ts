import { Match } from './symbolic';

/** The answer to a question about access. `cannot-tell` is never to be taken for either of the others. */
export type Answer = 'yes' | 'no' | 'cannot-tell';

const ANSWERS: Readonly<Record<Match, Answer>> = { same: 'yes', different: 'no', unknown: 'cannot-tell' };

export function answerFor(match: Match): Answer {
  return ANSWERS[match];
}

/** The answer for a whole that needs each of its parts. */
export function worstAnswer(answers: readonly Answer[]): Answer {
  return answers.includes('no') ? 'no' : answers.includes('cannot-tell') ? 'cannot-tell' : 'yes';
}

/** The answer for a choice, of which one option is enough. */
export function bestAnswer(answers: readonly Answer[]): Answer {
  return answers.includes('yes') ? 'yes' : answers.includes('cannot-tell') ? 'cannot-tell' : 'no';
}
