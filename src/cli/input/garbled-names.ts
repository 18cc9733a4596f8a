import { Document } from './document';
import { REPLACEMENT_CHARACTER } from './text-file';
import { isCustomResourceType, ValuePath } from '../../analysis/readers';
import { textAt, TYPES } from '../../analysis/template';
import { IMPORTED_LINK_KEY, quote } from '../../catalog';
import { InputError } from '../input-error';

/** Whether the value at a path, and all that it holds, is sure to be no name. */
type HoldsNoName = (path: ValuePath, value: unknown, root: unknown) => boolean;

const SECTIONS_WITH_NAMES = ['Resources', 'Parameters', 'Mappings', 'Conditions', 'Outputs'];
const FREE_TEXT_KEY = /(description|comment)$/i;
/** These hold a Glue table's or database's own notes, and its delimiters. */
const GLUE_FREE_TEXT_PATH = /(TableInput\.Owner|\.SerdeInfo|\.Parameters)$/;
/** The types that the analyser reads, and those that hand it names. */
const TYPES_WITH_NAMES = new Set<string>([
  ...Object.values(TYPES), 'AWS::Glue::Catalog', 'AWS::CloudFormation::Stack', 'AWS::Serverless::Application',
]);

/**
 * Refuses a file in which a name held bytes that are not UTF-8. Such a name would miss its other spellings, and two
 * that differ only in an accent would pass for one. A value counts as a name unless it is known to be none.
 */
export function checkNames(file: string, document: Document, holdsNoName: HoldsNoName): void {
  if (!document.hasReplacementCharacter) return;
  const check = (text: string, path: ValuePath): void => {
    if (!text.includes(REPLACEMENT_CHARACTER)) return;
    const cause = `${quote(path.join('.'))} has a character that could not be read (U+FFFD), `
      + `received ${quote(excerpt(text))}. `
      + 'Save the file as UTF-8, and type the character again if it is still wrong.';
    throw InputError.inFile(file, cause, document.lineOf(path));
  };
  const visit = (value: unknown, path: ValuePath): void => {
    if (typeof value === 'string') check(value, path);
    if (typeof value !== 'object' || value === null) return;
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      const childPath = [...path, key];
      if (holdsNoName(childPath, child, document.value)) continue;
      check(String(key), childPath);
      visit(child, childPath);
    }
  };
  visit(document.value, []);
}

/** A view's SQL or a policy can fill pages. */
function excerpt(text: string): string {
  const at = text.indexOf(REPLACEMENT_CHARACTER);
  const [start, end] = [Math.max(0, at - 80), at + 80];
  return `${start > 0 ? '...' : ''}${text.slice(start, end)}${end < text.length ? '...' : ''}`;
}

export function holdsNoNameInTemplate(path: ValuePath, _value: unknown, template: unknown): boolean {
  const [section, id, ...inside] = path.map(String);
  if (id === undefined) return !SECTIONS_WITH_NAMES.includes(section);
  if (section === 'Resources') return holdsNoNameInResource(textAt(template, section, id, 'Type'), inside);
  // Any other value of a parameter, a mapping or an output may end up in a name.
  return FREE_TEXT_KEY.test(inside.at(-1) ?? id);
}

/** @param type undefined for a function such as `Fn::ForEach`, which can make any resource */
function holdsNoNameInResource(type: string | undefined, path: readonly string[]): boolean {
  if (path.length === 0) return type !== undefined && !TYPES_WITH_NAMES.has(type) && !isCustomResourceType(type);
  if (path[0] === 'Metadata') return path.length === 2 && path[1] !== IMPORTED_LINK_KEY;
  const dotted = path.join('.');
  if (type?.startsWith('AWS::Glue::') && GLUE_FREE_TEXT_PATH.test(dotted)) return true;
  // These are the resource's own tags, and not LF-Tags.
  return dotted === 'Properties.Tags' || FREE_TEXT_KEY.test(dotted);
}

/** The one piece of free text in a baseline is the reason for an entry. Snapshots hold none. */
export function holdsNoNameInStoredFile(path: ValuePath): boolean {
  return path.at(-1) === 'reason';
}

/** A parameter's value may end up in a name, unless the parameter is called a description or a comment. */
export function holdsNoNameInParameters(path: ValuePath, item: unknown): boolean {
  // A parameter is a list's "Name=Value", an object with a ParameterKey, or an entry of a mapping.
  const isPair = typeof item === 'string' && typeof path.at(-1) === 'number';
  const name = isPair ? item.split('=')[0] : textAt(item, 'ParameterKey') ?? String(path.at(-1));
  return path[0] === 'Tags' || FREE_TEXT_KEY.test(name);
}

/** JSON in which a U+FFFD that really is in a name is an escape, so that the file can be read back. */
export function withEscapedReplacements(json: string): string {
  return json.replaceAll(REPLACEMENT_CHARACTER, '\\ufffd');
}
