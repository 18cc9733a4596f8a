import {
  authorize, Caller, mayAllowAnywhere, opaque, parsePrincipal, PolicyResource, PolicySet, ResourceStatement, trustsService, unreadStatement,
} from '../../src/catalog';
import { OWN, PRODUCER, roleArn } from '../support/cloudformation';

const NEED = { action: 's3:GetObject', arn: 'arn:aws:s3:::lake/file' };
const READER = roleArn('reader');
const USER = `arn:aws:iam::${OWN}:user/ann`;
const UNKNOWN = opaque('parameter', 'Parameter');
const only = (...patterns: string[]) => ({ patterns, isNegated: false });

const allow = (more: Partial<ResourceStatement> = {}): ResourceStatement =>
  ({ effect: 'Allow', actions: only('*'), resources: only('*'), isConditional: false, identities: [], services: [], isForOthers: false, ...more });
const deny = (more: Partial<ResourceStatement> = {}) => allow({ effect: 'Deny', ...more });
const to = (...identities: string[]) => allow({ identities });
const IF = { isConditional: true };
const GLUE_ONLY = allow({ actions: only('glue:*') });
const IMPORTED = unreadStatement({ kind: 'policy', name: 'imported' });

interface Case {
  readonly as?: string;
  readonly own?: ResourceStatement[];
  readonly boundaries?: ResourceStatement[][];
  readonly on?: PolicyResource<ResourceStatement>;
}

const bucket = (...policy: ResourceStatement[]) => ({ account: OWN, policy, mustDelegate: false });
const foreign = (...policy: ResourceStatement[]) => ({ ...bucket(...policy), account: PRODUCER });
const anywhere = (...policy: ResourceStatement[]) => ({ ...bucket(...policy), account: UNKNOWN });
const callerOf = ({ as = READER, own = [], boundaries = [] }: Case): Caller<ResourceStatement> =>
  ({ principal: parsePrincipal(as), policies: new PolicySet(own), boundaries: boundaries.map((each) => new PolicySet(each)) });
const forCallers = (...callerArns: string[]) => bucket(allow({ identities: ['*'], callerArns }));

test.each<[string, string, Case]>([
  ['an Allow', 'yes', { own: [allow()] }],
  ['no statement', 'no not-allowed', {}],
  ['an Allow under a condition', 'cannot-tell not-allowed', { own: [allow(IF)] }],
  ['an Allow under a condition, and an unread policy', 'cannot-tell unread', { own: [allow(IF), IMPORTED] }],
  ['a Deny', 'no denied', { own: [allow(), deny()] }],
  ['a Deny under a condition', 'cannot-tell denied', { own: [allow(), deny(IF)] }],
  ['a Deny under a condition, and an unread policy', 'cannot-tell denied', { own: [allow(), deny(IF), IMPORTED] }],
  ['an unread policy, which may deny', 'cannot-tell unread', { own: [allow(), IMPORTED] }],

  ['a boundary that allows it', 'yes', { own: [allow()], boundaries: [[allow()]] }],
  ['a boundary that leaves it out', 'no boundary', { own: [allow()], boundaries: [[GLUE_ONLY]] }],
  ['a boundary that denies it', 'no boundary', { own: [allow()], boundaries: [[allow(), deny()]] }],
  ['an unread boundary', 'cannot-tell boundary', { own: [allow()], boundaries: [[IMPORTED]] }],
  ['a boundary, and a bucket that names the role', 'no boundary', { boundaries: [[GLUE_ONLY]], on: bucket(to(READER)) }],
  ['a boundary, and a bucket that names the user', 'yes', { as: USER, boundaries: [[GLUE_ONLY]], on: bucket(to(USER)) }],
  ['a boundary, and a bucket that is open to all', 'yes', { boundaries: [[GLUE_ONLY]], on: bucket(to('*')) }],
  ['a boundary, and a bucket that is open to all under a condition', 'cannot-tell boundary',
    { own: [allow()], boundaries: [[GLUE_ONLY]], on: bucket(allow({ identities: ['*'], ...IF })) }],
  ['a boundary, and a bucket that is silent', 'no boundary', { own: [allow()], boundaries: [[GLUE_ONLY]], on: bucket() }],
  ['a boundary, and a bucket with an unread policy', 'no boundary',
    { own: [allow()], boundaries: [[GLUE_ONLY]], on: bucket(unreadStatement({ kind: 'resource' })) }],

  ['a bucket that names the role', 'yes', { on: bucket(to(READER)) }],
  ['a bucket that names only the account', 'no not-allowed', { on: bucket(to(OWN)) }],
  ['a bucket that may name the role', 'cannot-tell not-allowed', { on: bucket(to(UNKNOWN)) }],
  ['a bucket that denies another account', 'yes', { own: [allow()], on: bucket(deny({ identities: [PRODUCER] })) }],
  ['a bucket that may deny the role', 'cannot-tell denied', { own: [allow()], on: bucket(deny({ identities: [UNKNOWN] })) }],

  ["another account's bucket, where both allow it", 'yes', { own: [allow()], on: foreign(to(OWN)) }],
  ["another account's bucket, where only the role does", 'no not-allowed', { own: [allow()], on: foreign() }],
  ["another account's bucket, where only the bucket does", 'no not-allowed', { on: foreign(to(READER)) }],
  ["another account's bucket, which names a third", 'no not-allowed', { own: [allow()], on: foreign(to('777788889999')) }],
  ['a bucket in an unknown account, where both allow it', 'yes', { own: [allow()], on: anywhere(to(OWN)) }],
  ['a bucket in an unknown account, where only the role does', 'cannot-tell not-allowed', { own: [allow()], on: anywhere() }],
  ['a bucket in an unknown account, where neither does', 'no not-allowed', { on: anywhere() }],
  ['a caller in an unknown account', 'cannot-tell not-allowed', { as: UNKNOWN, own: [allow()], on: bucket() }],
  ['a caller in an unknown account, and a Deny of one account', 'cannot-tell denied',
    { as: UNKNOWN, own: [allow()], on: bucket(to('*'), deny({ identities: [PRODUCER] })) }],

  ["a condition on the caller's ARN", 'yes', { on: forCallers(READER) }],
  ['the same ARN in another case', 'yes', { on: forCallers(roleArn('Reader')) }],
  ["a condition on another's ARN", 'no not-allowed', { on: forCallers(roleArn('other')) }],
  ['a pattern that takes the caller in', 'yes', { on: forCallers(roleArn('read*')) }],
  ['a pattern that leaves it out', 'no not-allowed', { on: forCallers(roleArn('etl-*')) }],
  ['a pattern with an unknown part', 'cannot-tell not-allowed', { on: forCallers(roleArn('read*', UNKNOWN)) }],
  ['a pattern whose known part leaves it out', 'no not-allowed', { on: forCallers(`arn:aws:iam::${PRODUCER}:role/${UNKNOWN}*`) }],
  ['a pattern, and a caller with an unknown name', 'cannot-tell not-allowed', { as: roleArn(UNKNOWN), on: forCallers(roleArn('etl-*')) }],
])('%s: %s', (_, expected, given) => {
  const { answer, cause = '' } = authorize(callerOf(given), NEED, given.on);

  expect(`${answer} ${cause}`.trim()).toBe(expected);
});

test("a call to another account's bucket rests on the caller's own statement", () => {
  const own = [allow()];

  expect(authorize(callerOf({ own }), NEED, foreign(to(READER))).allows).toEqual(own);
});

test.each<[string, boolean, ResourceStatement[]]>([
  ['an Allow on another resource', true, [allow({ resources: only('arn:aws:s3:::other/*') })]],
  ['an Allow beside a Deny', true, [allow(), deny(IF)]],
  ['an unread policy', true, [IMPORTED]],
  ['only a Deny', false, [deny()]],
  ['another action', false, [GLUE_ONLY]],
])('mayAllowAnywhere, given %s: %s', (_, expected, own) => {
  expect(mayAllowAnywhere(callerOf({ own }), NEED.action)).toBe(expected);
});

const SERVICE = 'glue.amazonaws.com';
const services = [SERVICE];

test.each<[string, string, ResourceStatement[]]>([
  ['the service', 'yes', [allow({ services })]],
  ['its name in China', 'yes', [allow({ services: [`${SERVICE}.cn`] })]],
  ['another service', 'no', [allow({ services: ['lambda.amazonaws.com'] })]],
  ['an unknown service', 'cannot-tell', [allow({ services: [UNKNOWN] })]],
  ['every identity', 'cannot-tell', [to('*')]],
  ['all but the service', 'no', [allow({ services, isForOthers: true })]],
  ['another action', 'no', [allow({ services, actions: only('sts:TagSession') })]],
  ['a Deny', 'no', [allow({ services }), deny({ services })]],
])('trustsService, given %s: %s', (_, expected, trust) => {
  expect(trustsService(trust, SERVICE, 'sts:AssumeRole')).toBe(expected);
});
