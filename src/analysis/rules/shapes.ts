import { strayKey } from './stray-keys';
import {
  isLiteral, isTagKey, isTagValue, listOf, MAX_TAG_VALUES, nameProblem, nearest, quote, remember,
} from '../../catalog';
import { Problem, Severity } from '../findings';
import { isResource, Site } from '../model';
import { dig, isObject, isPresent, isUnknown, JsonObject } from '../template';
import { nameOf } from '../wording';

/** What a value must look like, including the choices that CloudFormation's own schemas leave unchecked. */
export type Shape = ObjectShape | ListShape | TextShape;

export interface ObjectShape {
  readonly required?: Readonly<Record<string, Shape>>;
  readonly optional?: Readonly<Record<string, Shape>>;
  readonly exactlyOne?: Readonly<Record<string, Shape>>;
  /** Keys that people write here and that do not work, each with what to do instead. */
  readonly refused?: Readonly<Record<string, string>>;
  /** Whether it takes more keys than are listed. */
  readonly isOpen?: boolean;
}

export interface ListShape {
  readonly items: Shape;
  readonly min?: number;
  readonly max?: number;
  /** What to do about too many, where dropping some would widen a grant. */
  readonly ifTooMany?: string;
}

export interface TextShape {
  /** What a valid text is, to follow "Use". */
  readonly expected: string;
  readonly isValid: (literal: string) => boolean;
}

export function oneOf(...values: string[]): TextShape {
  return { expected: listOf(values, 'or'), isValid: (text) => values.includes(text) };
}

export const TEXT: TextShape = { expected: 'text', isValid: () => true };

/** `stray` is the severity of a key that is like no known one. Every other problem is an error. */
type OnProblem = (path: readonly string[], problem: string, fix: string, stray?: Severity) => void;

/** A problem for each way in which a resource's properties do not have the shape. */
export function shapeProblems(sites: Iterable<Site>, shape: ObjectShape): Problem[] {
  const problems: Problem[] = [];
  for (const site of sites) {
    if (!isResource(site)) continue;
    checkValue(site.origin.properties, shape, [], (path, problem, fix, stray) => {
      // A macro may read keys of its own, and remove them.
      if (stray && site.origin.template.hasOwnMacros) return;
      const message = `In ${nameOf(site)}, ${path.join('.') || 'Properties'} ${problem}.`;
      problems.push({ severity: stray ?? 'error', at: site, property: [...path], message, fix });
    });
  }
  return problems;
}

/** `path` grows and shrinks with the walk. */
function checkValue(value: unknown, shape: Shape, path: string[], report: OnProblem): void {
  if (value === undefined || isUnknown(value)) return;
  if ('items' in shape) {
    checkList(value, shape, path, report);
  } else if (!('expected' in shape)) {
    checkObject(value, shape, path, report);
  } else if (typeof value !== 'string' || (!shape.isValid(value) && isLiteral(value))) {
    report(path, `is ${describe(value)}`, `Use ${shape.expected}.`);
  }
}

function checkChild(value: unknown, shape: Shape, path: string[], key: string, report: OnProblem): void {
  path.push(key);
  checkValue(value, shape, path, report);
  path.pop();
}

function describe(value: unknown): string {
  if (typeof value === 'string') return quote(value.length > 80 && isLiteral(value) ? `${value.slice(0, 80)}...` : value);
  return Array.isArray(value) ? 'a list' : 'an object';
}

function checkList(
  value: unknown, { items, min = 0, max = Infinity, ifTooMany }: ListShape, path: string[], report: OnProblem,
): void {
  if (!Array.isArray(value)) return report(path, `is ${describe(value)}, not a list`, 'Put it in brackets.');
  if (value.length < min) report(path, 'is empty', 'List at least one.');
  if (value.length > max && value.filter(isPresent).length > max) {
    report(path, `has ${value.length} items`, ifTooMany ?? `List at most ${max}.`);
  }
  value.forEach((item, index) => checkChild(item, items, path, String(index), report));
}

interface Keys {
  readonly known: ReadonlyMap<string, Shape>;
  readonly required: readonly string[];
  readonly choices: readonly string[];
}

const keysByShape = new WeakMap<ObjectShape, Keys>();

function keysOf(shape: ObjectShape): Keys {
  const { required = {}, optional, exactlyOne = {} } = shape;
  const known = new Map(Object.entries({ ...required, ...optional, ...exactlyOne }));
  return { known, required: Object.keys(required), choices: Object.keys(exactlyOne) };
}

function checkObject(value: unknown, shape: ObjectShape, path: string[], report: OnProblem): void {
  const keys = remember(keysByShape, shape, () => keysOf(shape));
  if (!isObject(value)) return report(path, `is ${describe(value)}, not an object`, `Write { ${[...keys.known.keys()].join(', ')} }.`.replace('{  }', '{}'));
  if (!hasSoundKeys(value, keys)) checkKeys(value, shape, keys, path, report);
  for (const key in value) {
    const known = keys.known.get(key);
    if (known) checkChild(value[key], known, path, key, report);
  }
}

function hasSoundKeys(value: JsonObject, { known, required, choices }: Keys): boolean {
  let present = 0;
  let chosen = 0;
  for (const key in value) {
    if (!known.has(key) || value[key] === undefined) return false;
    if (required.includes(key)) present++;
    if (choices.includes(key)) chosen++;
  }
  return present === required.length && chosen === Math.min(choices.length, 1);
}

function checkKeys(
  value: JsonObject, shape: ObjectShape, { known, required, choices }: Keys, path: readonly string[], report: OnProblem,
): void {
  const meant = new Set<string>();
  for (const key of Object.keys(value).filter((each) => !known.has(each) && isPresent(value[each]))) {
    const similar = nearest(key, [...known.keys()]);
    const fix = dig(shape.refused, key) ?? (similar && `Did you mean ${similar}?`);
    if (typeof fix === 'string') {
      meant.add(similar ?? key);
      report([...path, key], 'is not a property here', fix);
    } else if (!shape.isOpen) {
      const { problem, fix: remedy, severity } = strayKey(key, [...known.keys()]);
      report([...path, key], problem, remedy, severity);
    }
  }

  const absent = required.filter((key) => value[key] === undefined && !meant.has(key));
  if (absent.length > 0) report(path, `lacks ${listOf(absent)}`, `Add ${listOf(absent)}.${absent.map(hintFor).join('')}`);

  const chosen = choices.filter((key) => isPresent(value[key]));
  if (chosen.length > 1) report(path, `has both ${listOf(chosen)}`, choiceAmong(chosen));
  if (choices.length > 0 && meant.size === 0 && choices.every((key) => value[key] === undefined)) {
    report(path, `has none of ${listOf(choices, 'or')}`, `Add one.${choices.map(hintFor).join('')}`);
  }
}

/** A wildcard beside a name or a limit would give all that the other leaves out. */
function choiceAmong(chosen: readonly string[]): string {
  const wildcard = chosen.find((key) => key.endsWith('Wildcard'));
  const limit = chosen.find((key) => key !== wildcard);
  if (wildcard) return `Remove ${wildcard}, unless ${limit} was not meant to limit it.`;
  const hasLimit = chosen.some((key) => /^(TableWithColumns|DataCellsFilter)/.test(key));
  const caution = hasLimit ? ' Drop any that gives the whole of a table that another limits.' : '';
  return `Keep one, and make another resource for the rest.${caution}`;
}

function hintFor(key: string): string {
  if (key === 'PermissionsWithGrantOption') return ` ${key} is [] for none.`;
  return key.endsWith('Wildcard') ? ` ${key} is written {}.` : '';
}

export const NAME: TextShape = { expected: 'a name of 1 to 255 bytes on one line', isValid: (text) => nameProblem(text) === undefined };
export const PRINCIPAL: ObjectShape = { required: { DataLakePrincipalIdentifier: TEXT } };
export const TAG_KEY: TextShape = { expected: '1 to 128 characters on one line', isValid: isTagKey };

export function tagValues(max: number = MAX_TAG_VALUES): ListShape {
  return { items: { expected: 'at most 256 characters on one line', isValid: isTagValue }, min: 1, max };
}

export const COLUMN_CHOICE = {
  ColumnNames: { items: NAME, min: 1 },
  ColumnWildcard: { optional: { ExcludedColumnNames: { items: NAME } } },
};

export const DATABASE: ObjectShape = { required: { CatalogId: TEXT, Name: NAME } };
export const TABLE: ObjectShape = { required: { CatalogId: TEXT, DatabaseName: NAME }, exactlyOne: { Name: NAME, TableWildcard: {} } };
export const TAG_PAIR: ObjectShape = { required: { CatalogId: TEXT, TagKey: TAG_KEY, TagValues: tagValues() } };
