import type { Node } from 'jsonc-parser';
import { Document, lineFinder, RepeatedKey } from './document';
import { MAX_DEPTH, tooDeep } from './limits';
import { checkIsText, REPLACEMENT_CHARACTER } from './text-file';
import { remember } from '../../catalog';
import { InputError } from '../input-error';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- a sound file with no finding never needs it
const jsonc = (): typeof import('jsonc-parser') => require('jsonc-parser');

/** An account id with a leading zero and no quotes is not JSON, but can mean only one thing. */
const STRING_OR_BARE_ACCOUNT = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|(?<=[:[,]\s{0,200})(0\d{11})(?![\w.])/g;

const CAUSES = new Map([
  ['CommaExpected', 'a comma or a closing bracket is missing'],
  ['ColonExpected', 'a colon is missing'],
  ['ValueExpected', 'a value is missing, or a comma is left over'],
  ['PropertyNameExpected', 'a key in double quotes is missing, or a comma is left over'],
  ['CloseBraceExpected', 'a closing } is missing'],
  ['CloseBracketExpected', 'a closing ] is missing'],
  ['EndOfFileExpected', 'more follows the end of the template'],
  ['UnexpectedEndOfString', 'a string is not closed'],
  ['InvalidCommentToken', 'CloudFormation takes no comments in JSON'],
  ['InvalidSymbol', 'this is no JSON value; text needs double quotes'],
]);

/** For a file that a person may have written: every fault gets its line. */
export function parseJson(file: string, text: string): Document {
  return parseQuickly(text, (keys) => !text.includes('\\u003') && countOf(/"\s*:/g, text) === keys) ?? parseCarefully(file, text);
}

function parseCarefully(file: string, written: string): Document {
  checkIsText(file, written);
  const text = written.replace(STRING_OR_BARE_ACCOUNT, (whole, account) => account ? `"${account}"` : whole);
  const keys: Array<Set<string>> = [];
  const repeatedKeys: RepeatedKey[] = [];
  const open = (_offset: number, _length: number, line: number): void => {
    if (keys.push(new Set()) > MAX_DEPTH) throw tooDeep(file, line + 1);
  };
  const { printParseErrorCode, visit } = jsonc();
  visit(text, {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: () => keys.pop(),
    onArrayEnd: () => keys.pop(),
    onObjectProperty: (key, _offset, _length, line, _column, pathOf) => {
      if (keys[keys.length - 1].has(key)) repeatedKeys.push({ path: [...pathOf(), key], line: line + 1 });
      keys[keys.length - 1].add(key);
    },
    onError: (code, offset, _length, line, column) => {
      const name = printParseErrorCode(code);
      const cause = text[offset] === '\u00a0'
        ? 'this is a no-break space (U+00A0); replace each with a plain space'
        : CAUSES.get(name) ?? name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
      throw InputError.inFile(file, `it is not valid JSON at column ${column + 1}: ${cause}.`, line + 1);
    },
  }, { disallowComments: true });
  return documentOf(text, JSON.parse(text), repeatedKeys);
}

/** For a file that the CDK wrote. It is examined only if it turns out to be broken. */
export function parseGeneratedJson(file: string, text: string): Document {
  return parseQuickly(text, () => true) ?? parseCarefully(file, text);
}

/**
 * Undefined where the careful parser may have something to say. A key that is written twice
 * shows as a quote and a colon in the text that the value does not account for.
 */
function parseQuickly(text: string, accountsForText: (keys: number) => boolean): Document | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  const keys = countKeys(value, 0);
  return Number.isFinite(keys) && accountsForText(keys) ? documentOf(text, value, []) : undefined;
}

/** A string that starts with a colon looks like a key too. Infinity where the value is too deep. */
function countKeys(value: unknown, depth: number): number {
  if (typeof value === 'string') return value[0] === ':' ? 1 : 0;
  if (typeof value !== 'object' || value === null) return 0;
  if (depth >= MAX_DEPTH) return Infinity;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item, depth + 1);
  else for (const key in value) count += 1 + countKeys((value as Record<string, unknown>)[key], depth + 1);
  return count;
}

function countOf(pattern: RegExp, text: string): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

function documentOf(text: string, value: unknown, repeatedKeys: RepeatedKey[]): Document {
  const lineAt = lineFinder(text);
  let tree: Node | undefined;
  return {
    value,
    repeatedKeys,
    hasReplacementCharacter: text.includes(REPLACEMENT_CHARACTER),
    lineOf: (path) => {
      let node = tree ??= jsonc().parseTree(text);
      for (const key of path) {
        const child = node?.type === 'array' ? node.children?.[Number(key)] : node && valuesOf(node).get(key);
        if (!child) break;
        node = child;
      }
      return lineAt((node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0);
    },
  };
}

const valuesByKey = new WeakMap<Node, Map<unknown, Node>>();

/** Every finding looks its resource up, so an object is indexed once. Of a repeated key, the first counts. */
function valuesOf(node: Node): Map<unknown, Node> {
  return remember(valuesByKey, node, () => new Map((node.children ?? [])
    .map(({ children: [key, value] = [] }): [unknown, Node] => [key.value, value]).reverse()));
}
