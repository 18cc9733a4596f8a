import { LINE_WIDTH } from '../../analysis/wording';

/** The first few of some names, and how many there are in all. */
export interface NameList {
  readonly names: readonly string[];
  readonly total: number;
}

/** How many names of tables a row keeps. The formats for programs have them all. */
export const MAX_NAMES = 100;

const collator = new Intl.Collator('en', { numeric: true });

/** Puts `team-2` before `team-10`. */
export const byName: (a: string, b: string) => number = collator.compare;

export function listOfAll(names: readonly string[]): NameList {
  return { names, total: names.length };
}

/** "a, b and 3 more". */
export function shortened({ names, total }: NameList, limit: number = Infinity, separator: string = ', '): string {
  const shown = names.slice(0, limit);
  return shown.join(separator) + (total > shown.length ? ` and ${total - shown.length} more` : '');
}

/** Breaks a line after its commas and semicolons, and indents what follows. */
export function wrapped(text: string, indent: string): string {
  const [first, ...pieces] = text.split(/(?<=[,;]) /);
  const lines = [indent + first];
  for (const piece of pieces) {
    if (lines[lines.length - 1].length + piece.length < LINE_WIDTH) lines[lines.length - 1] += ` ${piece}`;
    else lines.push(`${indent}    ${piece}`);
  }
  return `${lines.join('\n')}\n`;
}
