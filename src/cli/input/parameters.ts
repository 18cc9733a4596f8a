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
  const [, key, value] = SHORTHAND.exec(text) ?? [];
  // The AWS CLI's shorthand needs a comma escaped or quoted.
  if (key) return value === undefined ? [] : [[key, value.replace(/^(["'])(.*)\1$/s, '$2').replace(/\\,/g, ',')]];
  const [, name, plain] = PAIR.exec(text) ?? [];
  return name === undefined ? undefined : [[name, plain]];
}

/** A list as `create-stack` or `deploy` takes it, or CodePipeline's template configuration. */
function pairsIn(file: string, text: string): Pair[] {
  const document = parseTemplateText(file, text);
  checkNames(file, document, holdsNoNameInParameters);
  const listed = dig(document.value, 'Parameters') ?? document.value;
  const items = isObject(listed)
    ? Object.entries(listed).map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue }))
    : [listed].flat();
  return items.flatMap((item, index): Pair[] => {
    const [key, value] = [dig(item, 'ParameterKey'), dig(item, 'ParameterValue')];
    if (typeof key === 'string' && ['string', 'number', 'boolean'].includes(typeof value)) return [[key, String(value)]];
    if (typeof key === 'string' && dig(item, 'UsePreviousValue') === true) return [];
    const pairs = typeof item === 'string' ? pairsOfText(item) : undefined;
    if (pairs) return pairs;
    const cause = `this is no parameter, received ${JSON.stringify(item)?.slice(0, 80)}. `
      + 'Write each as {"ParameterKey": "Name", "ParameterValue": "Value"}.';
    throw InputError.inFile(file, cause, document.lineOf([index]));
  });
}
