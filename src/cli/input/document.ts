import { Acknowledges } from '../../analysis/findings';
import { ValuePath } from '../../analysis/readers';
import { TemplateSource } from '../../analysis/template';

export interface RepeatedKey {
  readonly path: ValuePath;
  readonly line: number;
}

/** A parsed file. */
export interface Document {
  readonly value: unknown;
  /** Keys that are written twice in one mapping. The later value is the one kept. */
  readonly repeatedKeys: readonly RepeatedKey[];
  /** Whether its text holds U+FFFD, as it does after bytes that could not be decoded. */
  readonly hasReplacementCharacter: boolean;
  /** The line of the value at a path, or else of the nearest one above it. */
  lineOf(path: ValuePath): number;
}

/** Finds lines by offset. The text is scanned once, and only if a line is asked for. */
export function lineFinder(text: string): (offset: number) => number {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= [0, ...[...text.matchAll(/\n/g)].map((match) => match.index + 1)];
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      [low, high] = starts[middle] <= offset ? [middle, high] : [low, middle];
    }
    return low + 1;
  };
}

/** A template that was read from a file. */
export interface InputSource extends TemplateSource {
  readonly document: Document;
  /** For a template of a cloud assembly, the acknowledgements in its app. */
  readonly acknowledges?: Acknowledges;
}
