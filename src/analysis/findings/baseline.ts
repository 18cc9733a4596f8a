import { Finding, FindingKey, Severity } from './finding';
import { findingKeysOf } from './finding-keys';
import { CatalogObject, display, groupBy, isAll, isLimited, objectKey, placeName, Privileges } from '../../catalog';

/** One accepted thing. Users store these, so what is written for a finding must not change. */
export interface BaselineEntry {
  readonly rule: string;
  readonly environment: string;
  readonly resource?: string;
  readonly principal?: string;
  readonly permission?: string;
  readonly detail?: string;
  /** The highest severity at which it is accepted. */
  readonly severity: Severity;
  /** Why the user accepted it. */
  readonly reason?: string;
}

export const SEVERITIES: readonly Severity[] = ['info', 'warning', 'error'];

/** An entry for each principal, object and permission that a finding is about. */
export function entriesOf(finding: Finding): BaselineEntry[] {
  const { rule, severity, at } = finding;
  const environment = display(placeName(at.place));
  const entriesFor = ({ principal, object, unknownObject, privileges, detail }: FindingKey): BaselineEntry[] => {
    const permissions = privileges ? permissionsIn(privileges) : [];
    return (permissions.length > 0 ? permissions : [undefined]).map((permission) => ({
      rule,
      environment,
      resource: object ? resourceText(object) : unknownObject && display(unknownObject),
      principal: principal && display(principal.identifier),
      permission,
      detail: detail && display(detail),
      severity,
    }));
  };
  return findingKeysOf(finding).flatMap(entriesFor);
}

/** Such as `111122223333/table/sales/orders`. In the key, a tag's name and each of its values have a line. */
function resourceText(object: CatalogObject): string {
  return objectKey(object).map((part) => display(part).replace('\n', '=').replaceAll('\n', '|')).join('/');
}

function permissionsIn(privileges: Privileges): string[] {
  const { permissions, grantable, columns } = privileges;
  const limit = ` (${columns.mode} ${columns.names.map(display).sort().join(', ')})`;
  const limited = (permission: string): string =>
    display(permission) + (isLimited(privileges, permission) && !isAll(columns) ? limit : '');
  return [...permissions.map(limited), ...grantable.map((permission) => `${limited(permission)} grantable`)];
}

function keyOf({ rule, environment, resource, principal, permission, detail }: BaselineEntry): string {
  return JSON.stringify([rule, environment, resource, principal, permission, detail]);
}

/** What has been accepted. Each entry accepts one finding, so a second one that looks the same is new. */
export class Baseline {
  private readonly unused: Map<string, BaselineEntry[]>;

  constructor(entries: readonly BaselineEntry[]) {
    this.unused = groupBy(entries, keyOf);
  }

  /** The entries that nothing has matched so far. */
  public get leftOver(): BaselineEntry[] {
    return [...this.unused.values()].flat();
  }

  /** Uses up an entry for the same thing at any severity. Of several, one with a reason goes first, and so lasts. */
  public takeReason(found: BaselineEntry): string | undefined {
    const candidates = this.unused.get(keyOf(found)) ?? [];
    const index = candidates.findIndex(({ reason }) => reason !== undefined);
    return candidates.splice(Math.max(index, 0), 1)[0]?.reason;
  }

  /** Uses up the entry that accepts this one, if there is one. */
  public take(found: BaselineEntry): BaselineEntry | undefined {
    const candidates = this.unused.get(keyOf(found)) ?? [];
    const rank = ({ severity }: BaselineEntry): number => SEVERITIES.indexOf(severity);
    const exact = candidates.findIndex((each) => rank(each) === rank(found));
    const index = exact >= 0 ? exact : candidates.findIndex((each) => rank(each) > rank(found));
    return index < 0 ? undefined : candidates.splice(index, 1)[0];
  }
}
