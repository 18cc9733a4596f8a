import { Diff } from '../../analysis/diff';
import { Sensitivity } from '../../analysis/review';
import { didYouMean, isLiteral, nearest, quote, TagCondition } from '../../catalog';
import { InputError } from '../input-error';

export const SENSITIVE_OPTION = {
  type: 'string', multiple: true, value: '<key=value>', help: 'A tag that marks sensitive data',
} as const;

/** The values of `--sensitive`. Lake Formation stores tags in lower case. */
export function readSensitive(given: readonly string[] = []): TagCondition[] {
  return given.map((text) => {
    const [, key, values] = /^([^=]+)=(.+)$/.exec(text.toLowerCase()) ?? [];
    if (key === undefined) throw new InputError(`--sensitive takes a key and its values, received ${quote(text)}. Pass one such as tier=restricted,secret.`);
    return { key: key.trim(), values: values.split(',').map((value) => value.trim()) };
  });
}

/** Refuses a misspelled tag, with which the gate would guard nothing. */
export function sensitivityOf(diff: Diff, marked: readonly TagCondition[]): Sensitivity {
  const defined = Object.values(diff.models).flatMap(({ lake }) => lake.declared)
    .flatMap(({ type, object }) => type === 'tag' ? object.tags ?? [] : []);
  for (const { key, values } of marked) {
    const known = defined.filter((tag) => tag.key === key).flatMap((tag) => tag.values);
    const meant = known.length === 0 ? nearest(key, defined.map((tag) => tag.key)) : undefined;
    if (meant) throw new InputError(`--sensitive names no tag of the inputs, received ${quote(key)}. Did you mean ${quote(meant)}?`);
    const stranger = known.length > 0 && known.every(isLiteral) && values.find((value) => value !== '*' && !known.includes(value));
    if (stranger) {
      throw new InputError(`--sensitive names no value of the tag ${quote(key)}, received ${quote(stranger)}. `
        + didYouMean(stranger, known, `Pass one of ${[...new Set(known)].join(', ')}.`));
    }
  }
  return new Sensitivity(diff, marked);
}
