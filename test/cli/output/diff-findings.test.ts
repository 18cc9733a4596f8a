import { findingsText } from '../../../src/cli/output/diff-findings';
import { grant, roleArn, table } from '../../support/cloudformation';
import { compared } from '../../support/diffs';
import { numbered } from '../../support/wide-lakes';

const grants = (id: string, count: number) =>
  numbered(id, count, (index) => grant(table('sales', `t${index}`), ['SELECT'], roleArn('analyst')));

test('many renamed grants are one finding, whose series takes out all of them', () => {
  const diff = compared(grants('Old', 20), grants('New', 20));
  const [text, ...others] = findingsText(diff);

  expect(diff.findings).toHaveLength(20);
  expect(diff.brief.findings[0].deploys[0].without).toHaveLength(20);
  expect(others).toEqual([]);
  expect(text).toContain('20 grants get new logical IDs');
  expect(text.split('\n').filter(({ length }) => length > 120)).toEqual([]);
});

test('two renamed grants keep a finding each', () => {
  expect(compared(grants('Old', 2), grants('New', 2)).brief.findings).toHaveLength(2);
});
