import fc from 'fast-check';
import { wrapLines } from '../../../src/analysis/wording';

test('prose keeps its words and fits between its margins', () => {
  const words = fc.array(fc.stringMatching(/^[b-m]{1,20}$/), { minLength: 1, maxLength: 80, size: 'max' });
  fc.assert(fc.property(words, (each) => {
    const lines = wrapLines(each.join(' '), { first: 18, rest: 3, after: 16 });
    const printed = `${' '.repeat(18)}${lines.join('\n   ')}${' '.repeat(16)}`.split('\n');

    expect(lines.join(' ')).toBe(each.join(' '));
    expect(printed.filter(({ length }) => length > 120)).toEqual([]);
  }));
});

test.each([
  "new SharedDatabaseLink(stack, 'Link', { target: LakeDatabase.named('a (b', { catalogId: '1' }) })",
  '{"DatabaseName":"two words"}',
  "'a quoted name'",
  `arn:aws:iam::111122223333:role/${'long-'.repeat(30)}name`,
  'aws glue create-database --region eu-west-1 --database-input Name=default',
])('%s stays on one line', (code) => {
  const lines = wrapLines(`The owner's fix (or one of them) is ${code}`, { first: 115, rest: 115 });

  expect(lines).toEqual(['The', "owner's", 'fix', '(or', 'one', 'of', 'them)', 'is', code]);
});
