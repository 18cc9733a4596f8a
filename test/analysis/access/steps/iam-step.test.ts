import { gapsIn, iamStep } from '../../../../src/analysis/access';
import { CallNeed, Necessity, OTHER_TABLE, parsePrincipal } from '../../../../src/catalog';
import { modelOf } from '../../../support/access';
import { OWN, roleArn } from '../../../support/cloudformation';
import { allow, deny, role } from '../../../support/iam';

const tableArn = (name: string) => `arn:aws:glue:us-east-1:${OWN}:table/sales/${name}`;
const need = (necessity: Necessity, action = 'glue:GetTable', name = 'orders'): CallNeed => ({ action, arn: tableArn(name), necessity });
const REQUIRED = need('required');
const BOTH = [REQUIRED, need('required', 'glue:GetPartitions')];
const EVERY_TABLE = [need('required', 'glue:GetTable', OTHER_TABLE)];
const IF = { Condition: { Bool: { 'aws:ViaAWSService': true } } };
const IMPORTED = { ManagedPolicyArns: [`arn:aws:iam::${OWN}:policy/imported`] };
const analyst = (statements: object[], more?: object) => ({ Analyst: role('analyst', statements, more) });

// "gap" marks a step that is reported, and is not left to others' templates.
test.each<[string, string, CallNeed[], object]>([
  ['all allowed', 'yes', BOTH, analyst([allow('glue:*')])],
  ['one of two allowed', 'no not-allowed gap', BOTH, analyst([allow('glue:GetTable')])],
  ['one denied, and one not allowed', 'no denied gap', BOTH, analyst([deny('glue:GetPartitions')])],
  ['a likely need that is not allowed', 'cannot-tell not-allowed gap', [need('likely')], analyst([])],
  ['an optional need that is not allowed', 'yes', [need('optional')], analyst([])],
  ['an optional need that is denied', 'cannot-tell denied gap', [need('optional')], analyst([deny('glue:*')])],
  ['every table', 'yes', EVERY_TABLE, analyst([allow('glue:*')])],
  ['every table, with a Deny of one', 'cannot-tell denied gap', EVERY_TABLE, analyst([allow('glue:*'), deny('glue:*', { Resource: tableArn('pay') })])],
  ['every table, with a Deny of all', 'no denied gap', EVERY_TABLE, analyst([allow('glue:*'), deny('glue:*')])],
  ['a role from elsewhere', 'cannot-tell unread', BOTH, {}],
  ['an imported policy, which may deny', 'cannot-tell unread', BOTH, analyst([allow('glue:*')], IMPORTED)],
  ['an imported policy, which alone may allow one need', 'cannot-tell unread gap', BOTH, analyst([allow('glue:GetTable')], IMPORTED)],
  ['an imported policy, and a Deny under a condition', 'cannot-tell denied gap', BOTH, analyst([allow('glue:*'), deny('glue:*', IF)], IMPORTED)],
])('IAM, given %s: %s', (_, expected, needs, resources) => {
  const step = iamStep(modelOf(resources).lake, parsePrincipal(roleArn('analyst')), OWN, needs);

  expect([step.answer, step.cause, ...gapsIn([step]).map(() => 'gap')].filter(Boolean).join(' ')).toBe(expected);
});
