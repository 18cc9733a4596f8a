import { Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { linked, newApp, newStack, US } from '../../../support/apps';
import { compared } from '../../../support/diffs';
import { resourcesOf } from '../../../support/templates';

const TABLES = Array.from({ length: 30 }, (_, index) => `daily_sales_${index}`);

function reading(tables: string[], hasSeparatePolicy = false): object {
  const { stack, role, link } = linked(newStack(newApp(), 'Us', US));
  link.grants.read(role, { tables });
  const statements = [new PolicyStatement({ actions: ['glue:Get*', 'glue:BatchGet*'], resources: ['*'] })];
  if (hasSeparatePolicy) new Policy(stack, 'Separate', { roles: [role], statements });
  return resourcesOf(stack);
}

test.each<[string, string[], boolean, number]>([
  ['a table at the head of the list', ['accounts_payable', ...TABLES], false, 1],
  ['removing the first tables', TABLES.slice(3), false, 1],
  ['tables at its end', [...TABLES, ...TABLES.map((name) => `${name}_by_region_and_product`)], false, 0],
  ['a table at its head, after a separate policy was deployed', ['accounts_payable', ...TABLES], true, 0],
])('%s', (_, tables, hadSeparatePolicy, count) => {
  const gaps = compared(reading(TABLES, hadSeparatePolicy), reading(tables)).findings
    .filter(({ rule }) => rule === 'access-gap');

  expect(gaps.map(({ message }) => message))
    .toEqual(Array(count).fill(expect.stringMatching(/daily_sales_\d+.* moves to another IAM policy/)));
});
