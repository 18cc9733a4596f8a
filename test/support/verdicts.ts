// Runs the rules of `verify` on a template and an account, with no AWS in between.
import { OWN, PRODUCER, roleArn, source, UNKNOWN, worded } from './cloudformation';
import { idOf, isResource } from '../../src/analysis/model/site';
import { catalogOfPermissions, LiveCatalog } from '../../src/analysis/readers/account/catalog-schema';
import { readLake } from '../../src/analysis/readers/read-lake';
import { Invitation, lookupKey, LookupResult } from '../../src/analysis/verify/survey';
import { verify } from '../../src/analysis/verify/verify';

/** An account beside its template. By default the stack holds every resource, and an administrator deploys and reads it. */
export interface Account extends Partial<LiveCatalog> {
  readonly stack?: string[] | 'unknown';
  readonly role?: string;
  readonly invitations?: Invitation[];
  /** What the account is told of the producer's `sales`. */
  readonly target?: LookupResult;
  /** The resources of the producer's template, and whether they are deployed. */
  readonly producer?: [object, boolean];
}

export const ADMIN = roleArn('admin');
const REGION = 'us-east-1';

export function verdictOf(resources: object | undefined, { stack, role = ADMIN, invitations = [], target = 'found', producer, ...live }: Account) {
  const settingsRead = { DataLakeAdmins: [{ DataLakePrincipalIdentifier: ADMIN }], ...live.settings };
  const catalog = { ...catalogOfPermissions(OWN, REGION, []), deletedPrincipals: [], resourcePolicy: {}, ...live, settings: settingsRead };
  const holding = (ids: string[]) => ({ parameters: new Map(), physicalIds: new Map(ids.map((id) => [id, id])) });
  const stacks = new Map(stack === 'unknown' ? [] : [['own', holding(stack ?? Object.keys(resources ?? {}))]]);
  if (producer && !producer[1]) stacks.set('producer', holding([]));
  const sources = [
    ...resources ? [source(resources, { file: 'own', deployRoleArn: role }, { Conditions: { Maybe: { 'Fn::Equals': [UNKNOWN, 'a'] } } })] : [],
    ...producer ? [source(producer[0], { file: 'producer', account: PRODUCER })] : [],
  ];
  return verify(readLake(sources), {
    readings: [{ account: OWN, region: REGION, caller: ADMIN, isComplete: catalog.isComplete, settings: settingsRead, invitations, catalog }],
    unread: [],
    stacks,
    lookups: new Map([[lookupKey(OWN, { object: { kind: 'database', catalogId: PRODUCER, database: 'sales' }, region: REGION }), target]]),
  });
}

/** A title, a template, an account, its findings as "severity rule at logicalId", and a pattern for the first. */
type Case = [string, object | undefined, Account, string, RegExp?];

export const casesWithout = (leftOut: string[]) => (...all: Case[]) => {
  test.each(all.map(([title, resources, account, expected, wording]) => ({ title, resources, account, expected, wording })))('$title', (each) => {
    const findings = verdictOf(each.resources, each.account).findings.filter(({ rule }) => !leftOut.includes(rule)).map(worded);

    expect(findings.map(({ severity, rule, at }) => `${severity} ${rule}${isResource(at) ? ` at ${idOf(at)}` : ''}`).join(', ') || 'clean').toBe(each.expected);
    if (each.wording) expect(`${findings[0].message} ${findings[0].fix}`).toMatch(each.wording);
  });
};
