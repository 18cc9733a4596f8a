import { CST, Lexer } from 'yaml';
import { lineFinder } from './document';
import { InputError } from '../input-error';

/** A list or mapping in brackets. */
interface Flow {
  readonly isList: boolean;
  isInItem: boolean;
}

const BLANK = new Set<string | null>(['space', 'newline', 'comment', 'doc-mode', 'byte-order-mark']);

/**
 * The parser needs about a kilobyte for each value, and the lexer nothing, so the lexer counts them first.
 * Keys are not counted and an alias counts once, so this refuses no file that is within the limit.
 */
export function refuseTooManyValues(file: string, text: string, limit: number): void {
  if (text.length < limit) return;
  const flows: Flow[] = [];
  let [count, offset, isScalarNext, isLineStart, hasExplicitKey] = [1, 0, false, true, false];
  for (const token of new Lexer().lex(text)) {
    // The text of a scalar follows its marker, and may look like any other token.
    const type: string | null = isScalarNext ? 'text' : CST.tokenType(token);
    isScalarNext = type === 'scalar';
    if (type === 'flow-error-end') flows.length = 0;
    else if (type !== 'scalar' && type !== 'doc-mode') offset += token.length;
    if (type === 'newline') isLineStart = true;
    if (isScalarNext || BLANK.has(type)) continue;

    const flow = flows.at(-1);
    if (type === 'flow-seq-end' || type === 'flow-map-end') {
      flows.pop();
    } else if (flow) {
      if (!flow.isInItem) count++;
      // In a list, `a: b` is both a mapping and its value.
      if (flow.isList && type === 'map-value-ind') count++;
      flow.isInItem = type !== 'comma';
    } else if (type === 'map-value-ind') {
      if (!(hasExplicitKey && isLineStart)) count++;
      hasExplicitKey = false;
    } else if (type === 'seq-item-ind' || type === 'explicit-key-ind') {
      count++;
      hasExplicitKey ||= type === 'explicit-key-ind';
    }
    if (type === 'flow-seq-start' || type === 'flow-map-start') flows.push({ isList: token === '[', isInItem: false });
    isLineStart = type === 'text' && token.endsWith('\n');

    if (count > limit) {
      const cause = `it holds more than the limit of ${limit} values. Split it into several templates.`;
      throw InputError.inFile(file, cause, lineFinder(text)(offset - 1));
    }
  }
}
