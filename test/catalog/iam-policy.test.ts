import fc from 'fast-check';
import { matchesResource, PolicySet } from '../../src/catalog';
import { globsMeet } from '../../src/catalog/iam-policy';
import { opaque } from '../../src/catalog/symbolic';

test('two globs meet exactly when some text matches both', () => {
  const glob = fc.stringMatching(/^[ab*?]{0,3}$/);
  const texts = [''];
  for (const text of texts) if (text.length < 6) texts.push(`${text}a`, `${text}b`);
  const matches = (pattern: string, text: string) => new RegExp(`^${pattern.replace(/\?/g, '.').replace(/\*/g, '.*')}$`).test(text);

  fc.assert(fc.property(glob, glob, (a, b) => {
    expect(globsMeet(a, b)).toBe(texts.some((text) => matches(a, text) && matches(b, text)));
  }), { seed: 11, numRuns: 1000 });
});

const ARN = 'arn:aws:glue:eu-west-1:111122223333:table/sales/orders';
const listing = (...patterns: string[]) => ({ patterns, isNegated: false });
const allBut = (...patterns: string[]) => ({ patterns, isNegated: true });

test.each<[string, object, string]>([
  ['the very ARN', {}, 'same'],
  ['wildcards, with the action in any case', { actions: listing('GLUE:get*'), resources: listing('arn:aws:glue:*') }, 'same'],
  ['another table', { resources: listing(`${ARN}_old`) }, 'different'],
  ['another action', { actions: listing('glue:GetTables') }, 'different'],
  ['all other actions', { actions: allBut('glue:*') }, 'different'],
  ['all other resources', { resources: allBut(ARN) }, 'different'],
  ['all but something else', { actions: allBut('iam:*'), resources: allBut('arn:aws:s3:::*') }, 'same'],
  ['a policy variable', { resources: listing(ARN.replace('orders', '${aws:username}')) }, 'unknown'],
  ['an unknown account, which is no table', { resources: listing(`arn:aws:glue:*:${opaque('a', 'Account')}:catalog`) }, 'different'],
  ['a condition', { isConditional: true }, 'unknown'],
  ['an unknown effect', { effect: undefined }, 'unknown'],
  ['a denial', { effect: 'Deny' }, 'different'],
])('a statement with %s', (_, change, expected) => {
  const statement = { effect: 'Allow', actions: listing('glue:GetTable'), resources: listing(ARN), isConditional: false, ...change };

  expect(new PolicySet([statement]).matching('Allow', { action: 'glue:GetTable', arn: ARN }).match).toBe(expected);
});

test('a pattern takes in an ARN exactly when the two meet as globs', () => {
  fc.assert(fc.property(fc.stringMatching(/^[ab*?]{0,5}$/), fc.stringMatching(/^[ab]{0,5}$/), (pattern, arn) => {
    expect(matchesResource(listing(pattern), arn)).toBe(globsMeet(pattern, arn) ? 'same' : 'different');
  }), { seed: 11, numRuns: 1000 });
});
