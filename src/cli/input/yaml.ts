import { Alias, isAlias, isMap, isScalar, isSeq, Lexer, Node, Pair, parseAllDocuments, Scalar, YAMLMap } from 'yaml';
import { Document, lineFinder, RepeatedKey } from './document';
import { MAX_DEPTH, MAX_VALUES, tooDeep } from './limits';
import { REPLACEMENT_CHARACTER } from './text-file';
import { refuseTooManyValues } from './yaml-size';
import { ValuePath } from '../../analysis/readers';
import { isObject } from '../../analysis/template';
import { quote, remember } from '../../catalog';
import { InputError } from '../input-error';

/** Pasted from a web page, a no-break space looks like the space that YAML needs before a key or after its colon. */
const MISPLACED_NO_BREAK_SPACE = /^ *(?:- +)?(?:-|"?[\w:]+"?:)?\u00a0/m;
const NULL = /^(~|null|Null|NULL|)$/;

/** A converted value, with how many values it holds and how deep they go once every alias is expanded. */
interface Converted {
  readonly value: unknown;
  readonly size: number;
  readonly height: number;
}

/** Reads CloudFormation's YAML. Every scalar stays text, so an unquoted account id keeps its leading zeros. */
export function parseYaml(file: string, text: string): Document {
  const lineAt = lineFinder(text);
  refuseDeepBrackets(file, text, lineAt);
  refuseTooManyValues(file, text, MAX_VALUES);
  const documents = parseAllDocuments(text, { schema: 'failsafe', prettyErrors: false, uniqueKeys: false });
  const [error] = documents.flatMap((document) => document.errors);
  if (error?.code === 'RESOURCE_EXHAUSTION') throw tooDeep(file, lineAt(error.pos[0]));
  if (error && MISPLACED_NO_BREAK_SPACE.test(text)) throw noBreakSpace(file, lineAt(text.search(MISPLACED_NO_BREAK_SPACE)));
  if (error) throw InputError.inFile(file, `it is not valid YAML: ${error.message.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase())}.`, lineAt(error.pos[0]));

  const [root, another] = documents.map((document) => document.contents).filter((node) => node && !(isScalar(node) && node.value === ''));
  if (another) throw InputError.inFile(file, 'it holds a second YAML document. Put each template in a file of its own.', lineAt(another.range[0]));
  const converter = new Converter(file, lineAt);
  return {
    value: converter.convert(root, []).value,
    repeatedKeys: converter.repeatedKeys,
    hasReplacementCharacter: text.includes(REPLACEMENT_CHARACTER),
    lineOf: (path) => lineAt(offsetOf(root, path)),
  };
}

function noBreakSpace(file: string, line: number): InputError {
  return InputError.inFile(file, 'it has a no-break space (U+00A0) where YAML needs a plain one. Replace each with a space.', line);
}

/** The parser takes far longer than the lexer to get through a deep nest. */
function refuseDeepBrackets(file: string, text: string, lineAt: (offset: number) => number): void {
  if ((text.match(/[[{]|[-?] (?=[-?] )/g)?.length ?? 0) <= MAX_DEPTH) return;
  let [depth, dashes, line] = [0, 0, lineAt(0)];
  for (const token of new Lexer().lex(text)) {
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    dashes = token === '\n' ? 0 : token === '-' || token === '?' ? dashes + 1 : dashes;
    if (depth + dashes > MAX_DEPTH) throw tooDeep(file, line);
    if (token.includes('\n')) line += token.split('\n').length - 1;
  }
}

class Converter {
  public readonly repeatedKeys: RepeatedKey[] = [];
  private readonly anchors = new Map<string, Converted>();

  constructor(private readonly file: string, private readonly lineAt: (offset: number) => number) {}

  public convert(node: unknown, path: ValuePath): Converted {
    if (!isAlias(node) && !isScalar(node) && !isSeq(node) && !isMap(node)) return { value: null, size: 1, height: 0 };
    if (path.length > MAX_DEPTH) throw tooDeep(this.file, this.lineOf(node));
    const converted = isAlias(node) ? this.follow(node) : withTag(node.tag, this.contentOf(node, path));
    if (path.length + converted.height > MAX_DEPTH) throw tooDeep(this.file, this.lineOf(node));
    if (converted.size > MAX_VALUES) throw this.refuse(node, `with its aliases expanded, it holds more than the limit of ${MAX_VALUES} values.`);
    if (node.anchor) this.anchors.set(node.anchor, converted);
    return converted;
  }

  private contentOf(node: Node, path: ValuePath): Converted {
    if (isScalar(node)) {
      const text = String(node.value ?? '');
      // A long text counts for more, since an alias repeats all of it.
      return { value: node.type === Scalar.PLAIN && !node.tag && NULL.test(text) ? null : text, size: 1 + Math.floor(text.length / 100), height: 0 };
    }
    const entries: Array<[string | number, unknown]> = isMap(node)
      ? node.items.map((pair) => [this.keyOf(pair.key, path), pair.value])
      : [...(isSeq(node) ? node.items : []).entries()];
    const children = entries.map(([key, item]) => this.convert(item, [...path, key]));
    const values = children.map((child) => child.value);
    return {
      value: isMap(node) ? this.objectOf(node, entries.map(([key], index) => [key, values[index]]), path) : values,
      size: children.reduce((sum, child) => sum + child.size, 1),
      height: children.reduce((tallest, child) => Math.max(tallest, child.height), 0) + 1,
    };
  }

  private keyOf(node: unknown, path: ValuePath): string {
    const { value } = this.convert(node, [...path, '']);
    if (isScalar(node) && node.type === Scalar.PLAIN && String(value).startsWith('\u00a0')) throw noBreakSpace(this.file, this.lineOf(node));
    if (typeof value !== 'object' || value === null) return String(value);
    throw this.refuse(node as Node, 'a key is a list or a mapping. If this is a {{placeholder}}, put it in quotes or fill it in first.');
  }

  private objectOf(node: YAMLMap, entries: Array<[string | number, unknown]>, path: ValuePath): object {
    const own = new Map<string | number, unknown>();
    const merged: unknown[] = [];
    entries.forEach(([key, value], index) => {
      if (own.has(key)) this.repeatedKeys.push({ path: [...path, key], line: this.lineOf(node.items[index].key as Node) });
      if (key === '<<') merged.push(value);
      else own.set(key, value);
    });
    // The mapping's own keys win, and then the earlier of those merged into it.
    const inherited = merged.flat().filter(isObject).reverse().flatMap((each) => Object.entries(each));
    return Object.fromEntries([...inherited, ...own]);
  }

  private follow(alias: Alias): Converted {
    const target = this.anchors.get(alias.source);
    if (!target) throw this.refuse(alias, `the alias ${quote(`*${alias.source}`)} has no finished anchor before it. If it is text, put it in quotes.`);
    return target;
  }

  private lineOf(node: Node): number {
    return this.lineAt(node.range?.[0] ?? 0);
  }

  private refuse(node: Node, cause: string): InputError {
    return InputError.inFile(this.file, cause, this.lineOf(node));
  }
}

/** `!Sub x` is `{ "Fn::Sub": x }`. A tag of some other tool becomes a function that the analyser does not know. */
function withTag(tag: string | undefined, content: Converted): Converted {
  if (!tag?.startsWith('!') || tag === '!') return content;
  const name = tag.slice(1);
  return { ...content, value: { [name === 'Ref' || name === 'Condition' ? name : `Fn::${name}`]: content.value } };
}

const pairsByKey = new WeakMap<YAMLMap, Map<unknown, Pair>>();

/** Every finding looks its resource up, so a mapping is indexed once. Of a repeated key, the first counts. */
function pairsOf(node: YAMLMap): Map<unknown, Pair> {
  return remember(pairsByKey, node, () =>
    new Map(node.items.map((pair): [unknown, Pair] => [isScalar(pair.key) && pair.key.value, pair]).reverse()));
}

function offsetOf(root: unknown, path: ValuePath): number {
  let [node, offset] = [root, 0];
  for (const key of path) {
    const pair = isMap(node) ? pairsOf(node).get(key) : undefined;
    const item = isSeq(node) ? node.items[Number(key)] : undefined;
    const start = ((pair?.key ?? item) as Node | undefined)?.range?.[0];
    if (start === undefined) break;
    [node, offset] = [pair ? pair.value : item, start];
  }
  return offset;
}
