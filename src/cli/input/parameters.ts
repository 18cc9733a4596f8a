import { checkNames, holdsNoNameInParameters } from './garbled-names';
import { MAX_BYTES, tooLarge } from './limits';
import { parseTemplateText } from './template-file';
import { decode, readUpTo } from './text-file';
import { dig, isObject } from '../../analysis/template';
import { quote } from '../../catalog';
import { InputError } from '../input-error';

type Pair = [name: string, value: string];

const FILE = 'file://';
const AWS_OPTIONS = ['--parameters', '--parameter-overrides'];
const PAIR = /^([A-Za-z0-9]+)=(.*)$/s;
const SHORTHAND = /^ParameterKey=([A-Za-z0-9]+),\s*(?:ParameterValue=(.*)|UsePreviousValue=true)$/s;
const FURTHER_FIELD = /[\s,](ParameterKey|ParameterValue|UsePreviousValue|ResolvedValue)=/;
const ASSIGNMENT = /^\s*(export\s+)?\w+\s*=/;
const LIST_FORM = 'Write ["Name=Value", "Other=Value"], or pass each as --parameter Name=Value.';
const FORMS = 'Pass Name=Value, ParameterKey=Name,ParameterValue=Value or file://parameters.json.';

/** Rewrites the AWS CLI's options for parameters, which each take a list, as one `--parameter` for each item. */
export function withOwnParameterOption(args: readonly string[]): string[] {
  let isInList = false;
  return args.flatMap((arg) => {
    if (AWS_OPTIONS.includes(arg)) {
      isInList = true;
      return [];
    }
    isInList &&= PAIR.test(arg) || arg.startsWith(FILE) || arg.startsWith('[');
    return isInList ? ['--parameter', arg] : [arg];
  });
}

/** The values that one `--parameter` gives, in any form that the AWS CLI takes. */
export function readParameters(given: string): Pair[] {
  if (given.startsWith(FILE)) {
    const file = given.slice(FILE.length);
    const bytes = readUpTo(file, MAX_BYTES);
    if (bytes.length > MAX_BYTES) throw tooLarge(file);
    return pairsIn(file, decode(bytes));
  }
  if (given.startsWith('[')) return pairsIn('--parameter', given);
  const pairs = pairsOfText(given);
  if (!pairs) throw new InputError(`--parameter is not valid, received ${quote(given)}. ${FORMS}`);
  return pairs;
}

/** One that keeps its previous value gives no pair, and so stays unknown. */
function pairsOfText(text: string): Pair[] | undefined {
  const [, key, value] = SHORTHAND.exec(text.replace(/,\s*UsePreviousValue=false$/, '')) ?? [];
  if (value !== undefined && FURTHER_FIELD.test(value)) return undefined;
  // The AWS CLI's shorthand needs a comma escaped or quoted.
  if (key) return value === undefined ? [] : [[key, value.replace(/^(["'])(.*)\1$/s, '$2').replace(/\\,/g, ',')]];
  const [, name, plain] = PAIR.exec(text) ?? [];
  return name === undefined ? undefined : [[name, plain]];
}

/** A list as `create-stack` or `deploy` takes it, or CodePipeline's template configuration. */
function pairsIn(file: string, text: string): Pair[] {
  refuseAssignments(file, text);
  const document = parseTemplateText(file, text);
  checkNames(file, document, holdsNoNameInParameters);
  const twice = (name: string, line: number): InputError =>
    InputError.inFile(file, `${quote(name)} is written twice. Remove one.`, line);
  const [repeated] = document.repeatedKeys;
  if (repeated) throw twice(repeated.path.join('.'), repeated.line);

  const path = dig(document.value, 'Parameters') === undefined ? [] : ['Parameters'];
  const listed = dig(document.value, ...path);
  if (!isObject(listed) && !Array.isArray(listed)) {
    const cause = `it holds no list or mapping of parameters, received ${shown(listed)}. ${LIST_FORM}`;
    throw InputError.inFile(file, cause, document.lineOf(path));
  }
  const values = new Map<string, string>();
  for (const [key, entry] of Object.entries(listed)) {
    const item = Array.isArray(listed) ? entry : { ParameterKey: key, ParameterValue: entry };
    const pairs = pairsOfItem(item);
    if (!pairs) {
      const cause = `this is no parameter, received ${shown(item)}. `
        + 'Write each as {"ParameterKey": "Name", "ParameterValue": "Value"}, with the value in quotes.';
      throw InputError.inFile(file, cause, document.lineOf([...path, key]));
    }
    for (const [name, value] of pairs) {
      if ((values.get(name) ?? value) !== value) throw twice(name, document.lineOf([...path, key]));
      values.set(name, value);
    }
  }
  return [...values];
}

/** Shells, dotenv and Java each read the quotes and comments of such lines differently, and YAML joins them. */
function refuseAssignments(file: string, text: string): void {
  const lines = text.split('\n');
  const first = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  if (first < 0 || !ASSIGNMENT.test(lines[first])) return;
  throw InputError.inFile(file, `it holds Name=Value lines, and must be JSON or YAML. ${LIST_FORM}`, first + 1);
}

function pairsOfItem(item: unknown): Pair[] | undefined {
  if (typeof item === 'string') return pairsOfText(item);
  const [key, value] = [dig(item, 'ParameterKey'), dig(item, 'ParameterValue')];
  if (typeof key !== 'string') return undefined;
  // YAML gives every value as text.
  if (/^true$/i.test(String(dig(item, 'UsePreviousValue')))) return value ? undefined : [];
  // JSON does not keep the digits of any other number: 1.10 would become 1.1.
  const isExact = typeof value === 'string' || typeof value === 'boolean' || Number.isSafeInteger(value);
  return isExact ? [[key, String(value)]] : undefined;
}

function shown(value: unknown): string {
  return JSON.stringify(value).slice(0, 80);
}
