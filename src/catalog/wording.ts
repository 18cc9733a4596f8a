import { closest, distance } from 'fastest-levenshtein';
import { display } from './symbolic';

/** A user's text as a single-quoted string literal, safe in a message and in TypeScript. */
export function quote(text: string): string {
  const escaped = JSON.stringify(display(text)).slice(1, -1).replace(/\\"/g, '"').replace(/'/g, "\\'");
  return `'${escaped}'`;
}

/** What to do, in the same words everywhere, or in one way for CDK code and in another for a plain template. */
export type Advice = string | { readonly inApp: string; readonly inTemplate: string };

/** "a", "a and b", "a, b and c". */
export function listOf(items: readonly string[], conjunction: 'and' | 'or' = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items[items.length - 1]}`;
}

/** The most entries that `listSome` prints. */
export const MAX_LISTED = 4;

/**
 * "a, b, c and 4 more". A short list is printed in full.
 *
 * @param total how many there are, if the caller passes only the first `MAX_LISTED` or more
 */
export function listSome<T>(
  things: readonly T[], describe: (thing: T) => string = String, total: number = things.length,
  limit: number = MAX_LISTED,
): string {
  const shown = total > limit ? things.slice(0, limit - 1) : things;
  const rest = total - shown.length;
  return listOf([...shown.map(describe), ...rest > 0 ? [`${rest} more`] : []]);
}

/** The known word that a word is most likely a slip for, if any is close. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const folded = known.map((each) => each.toLowerCase());
  const best = closest(word.toLowerCase(), folded);
  return distance(word.toLowerCase(), best) <= (word.length > 4 ? 2 : 1) ? known[folded.indexOf(best)] : undefined;
}

/** A fix that names the known word which was likely meant, or else says something else. */
export function didYouMean(word: string, known: readonly string[], otherwise: string, show = quote): string {
  const meant = nearest(word, known);
  return meant === undefined ? otherwise : `Did you mean ${show(meant)}?`;
}

/** The ASCII letters and digits of a text, with each word capitalized. */
export function pascalCase(text: string): string {
  return (text.match(/[A-Za-z0-9]+/g) ?? []).map((word) => word[0].toUpperCase() + word.slice(1)).join('');
}

/** The variable that a user is likely to keep a construct in, for the line of code in a fix. */
export function variableFor(constructPath: string, fallback: string): string {
  const id = constructPath.split('/').filter((part) => part !== 'Resource' && part !== 'Default').pop() ?? '';
  const name = pascalCase(id);
  return /^[A-Z]/.test(name) ? name[0].toLowerCase() + name.slice(1) : fallback;
}
