import { passesTo } from '../../../src/analysis/access/right';
import { PrincipalIndex } from '../../../src/analysis/model';
import { opaque, parsePrincipal } from '../../../src/catalog';
import { ORGANIZATION, OWN, PRODUCER, roleArn } from '../../support/cloudformation';

const PRINCIPALS = [
  roleArn('a'), roleArn('path/A'), roleArn('b'), roleArn('a', PRODUCER), roleArn(`${opaque('e', 'Env')}a`), opaque('p', 'P'), OWN,
  `arn:aws:iam::${opaque('o', 'Account')}:root`, `${OWN}:IAMPrincipals`, 'IAM_ALLOWED_PRINCIPALS', ORGANIZATION,
  `arn:aws:iam::${OWN}:saml-provider/idp:group/g`, `arn:aws:iam::${OWN}:saml-provider/idp:user/u`,
].map(parsePrincipal);

test('it misses nobody whose rights may pass to a principal, and leaves strangers out', () => {
  const on = { object: { kind: 'database' as const, catalogId: OWN, database: 'sales' }, region: 'us-east-1' };
  const index = new PrincipalIndex(PRINCIPALS, (each) => each);
  // The first searches are scans, so each principal is asked for twice.
  for (const principal of [...PRINCIPALS, ...PRINCIPALS]) {
    const near = [...index.near(principal)];
    expect(PRINCIPALS.filter((holder) => passesTo(holder, principal, on) !== 'different' && !near.includes(holder))).toEqual([]);
  }
  expect([...index.near(PRINCIPALS[0])]).not.toContain(PRINCIPALS[2]);
});
