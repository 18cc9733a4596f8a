import { Doubt } from './doubt';
import { permissionsOf } from './granted-rights';
import { Locations } from './locations';
import { doubted, newRight, Reason, Right } from './right';
import { isTable, linkOf, Subject, Subjects } from './subjects';
import { groupBy, IAM_ALLOWED_PRINCIPALS, placeName, tableBucketOf } from '../../catalog';
import {
  coexist, Declared, DefaultControl, isDeployedWith, isInForceFor, isLink, isResource, Lake, Settings, Site, siteIn,
} from '../model';
import { Template } from '../template';

/** Who decides on the use of a database or table. */
export type Control =
  /** IAM alone, because IAM_ALLOWED_PRINCIPALS holds it. The site is the grant or the default that says so. */
  | { readonly by: 'iam'; readonly site: Site }
  /** It may lie in a hybrid location, where IAM decides for all who have not opted in to Lake Formation. */
  | { readonly by: 'both' }
  | { readonly by: 'lake-formation' }
  /** The inputs do not settle it, or it is made elsewhere and they say nothing of it. */
  | { readonly by: 'unknown' };

/** A list of default permissions, and where it is set. */
export interface Default {
  readonly site: Site;
  readonly control: DefaultControl;
}

const placeOfSite = ({ place }: Site): string => placeName(place);

/**
 * What hands databases and tables to IAM with no grant: default permissions, hybrid mode and table buckets.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/change-settings.html
 */
export class IamControl {
  private readonly settings: Map<string, Settings[]>;
  private readonly templatesByAccount: Map<string, Template[]>;

  constructor(private readonly lake: Lake, private readonly subjects: Subjects, private readonly locations: Locations) {
    this.settings = groupBy(lake.settings, placeOfSite);
    this.templatesByAccount = groupBy(lake.templates, ({ place }) => place.account);
  }

  /** The rights of IAM_ALLOWED_PRINCIPALS that no grant lists. */
  public rightsOn(subject: Subject): Right[] {
    if (subject.object.kind !== 'database' && !isTable(subject)) return [];
    return [...this.byDefault(subject), ...this.byHybridMode(subject), ...this.byTableBucket(subject)];
  }

  /** In hybrid mode a principal can be opted out of IAM-only control, which the templates need not show. */
  public doubtIfHybrid(right: Right, subject: Subject): Right {
    const isOpen = right.route === 'iam-only' && right.because[0].basis !== 'location';
    return isOpen && this.locations.mayBeHybrid(subject) ? doubted(right, { kind: 'hybrid-mode' }) : right;
  }

  /**
   * @param rights all that IAM_ALLOWED_PRINCIPALS holds on the subject
   * @param given a site whose conditions are taken to hold
   */
  public controlBy(rights: readonly Right[], subject: Subject, given?: Site): Control {
    const isShown = this.holderOf(subject) !== undefined || this.isOff(subject);
    // A hybrid location leaves to IAM only what IAM_ALLOWED_PRINCIPALS holds.
    if (isShown && rights.every(({ because }) => because[0].basis === 'location')) return { by: 'lake-formation' };
    if (this.locations.mayBeHybrid(subject)) return { by: 'both' };
    const isSettled = (doubt: Doubt): boolean => doubt.kind === 'condition' && !!given && coexist(doubt.site, given);
    const sure = rights.find((right) => right.permissions.includes('ALL') && right.doubts.every(isSettled));
    return sure ? { by: 'iam', site: sure.because[0].site } : { by: 'unknown' };
  }

  /** Whether the inputs surely take IAM_ALLOWED_PRINCIPALS off it. They leave a link as it is. */
  public isEnforced(subject: Subject): boolean {
    const { migration } = this.lake;
    return migration.enforcements.length > 0 && !linkOf(subject)
      && migration.enforcementOf(subject, this.holderOf(subject)) !== undefined;
  }

  /**
   * What the default permissions do with a database or table when it is created. A table takes its database's list, or
   * else the account's. Undefined for what the inputs do not create.
   */
  public defaultFor(subject: Subject): Default | undefined {
    const database = this.subjects.databaseOf(subject).definition;
    const created = subject.definition ?? database;
    // A table bucket has no such defaults.
    if (!created || !isResource(created) || tableBucketOf(subject.object.catalogId) !== undefined) return undefined;
    if (isLink(created) && (!subject.definition || created.isImported)) return undefined;
    const key = isTable(subject) ? 'tableDefault' : 'databaseDefault';
    const ofAccount = (this.settings.get(placeOfSite(created)) ?? [])
      .filter((site) => site[key] !== 'unset' && isInForceFor(site, created))
      .map((site) => ({ site, control: site[key] }));
    // What one resource appends comes on top of what another replaces.
    const appended = ofAccount.find(({ site, control }) => control === 'iam' && isDeployedWith(site, created));
    const fromAccount = appended ?? agreedOn(ofAccount, created) ?? { site: database ?? created, control: 'unset' };
    if (!isTable(subject)) return fromAccount;
    if (!database) return { site: created, control: 'unknown' };
    return agreedOn(this.subjects.formsOf(database).map((site): Default => {
      const control = site.type === 'database' ? site.tableDefault : 'unknown';
      return control === 'unset' ? fromAccount : { site, control };
    }));
  }

  /**
   * The right that IAM_ALLOWED_PRINCIPALS may have on a table of the inputs' own accounts that another app makes. No
   * input shows it, so no listing has it. A promise that someone cannot read the table must still count it.
   */
  public unshownRightOn(table: Subject): Right | undefined {
    if (!isTable(table) || this.holderOf(table) || this.isOff(table)) return undefined;
    const template = this.templatesByAccount.get(table.object.catalogId)?.[0];
    const name = template?.source.stackName ?? 'settings';
    return template && mayRead({ basis: 'default', site: siteIn(template, name) }, { kind: 'made-elsewhere' });
  }

  /** Whether it is enforced, or the app says that it is. What the inputs themselves give the group still counts. */
  private isOff(subject: Subject): boolean {
    return this.isEnforced(subject) || this.lake.migration.assumptionOf(subject) !== undefined;
  }

  /** What creates or lists the subject, or else its database. */
  private holderOf(subject: Subject): Declared | undefined {
    return subject.definition ?? this.subjects.databaseOf(subject).definition;
  }

  /** An account's first settings give each new database and table to IAM_ALLOWED_PRINCIPALS. */
  private byDefault(subject: Subject): Right[] {
    const found = this.defaultFor(subject);
    if (!found || found.control === 'lake-formation' || this.isEnforced(subject)) return [];
    const isSure = found.control === 'iam';
    // Seeing a link shows no data, and a doubt here would hide every missing DESCRIBE.
    if (!isSure && (linkOf(subject) || this.isOff(subject))) return [];
    const doubts: Doubt[] = isSure ? [] : [{ kind: 'account-default', of: isTable(subject) ? 'Table' : 'Database' }];
    const more = { doubts, isImplicit: !isSure && !isTable(subject) };
    return [newRight(IAM_ALLOWED_PRINCIPALS, permissionsOf(subject), { basis: 'default', site: found.site }, more)];
  }

  /**
   * A hybrid location is there for those who still read it by IAM, and the templates do not show who they are.
   *
   * @see https://docs.aws.amazon.com/lake-formation/latest/dg/hybrid-access-workflow.html
   */
  private byHybridMode(subject: Subject): Right[] {
    if (!isTable(subject) || !this.locations.mayBeHybrid(subject) || this.isOff(subject)) return [];
    // An account lists whether IAM still holds a table.
    const holder = this.holderOf(subject);
    if (holder && !isResource(holder)) return [];
    return this.locations.over(subject).filter(({ mayBeHybrid }) => mayBeHybrid).slice(0, 1)
      .map((site) => mayRead({ basis: 'location', site }, { kind: 'no-opt-in' }));
  }

  /** The tables of a table bucket are under IAM alone until it is registered, which another app may have done. */
  private byTableBucket(subject: Subject): Right[] {
    const site = isTable(subject) ? this.locations.unregisteredBucketOf(subject) : undefined;
    return site ? [mayRead({ basis: 'bucket', site }, { kind: 'table-bucket' })] : [];
  }
}

function mayRead(reason: Reason, doubt: Doubt): Right {
  return newRight(IAM_ALLOWED_PRINCIPALS, ['DESCRIBE', 'SELECT'], reason, { doubts: [doubt] });
}

/** What several defaults come to. It is unknown if they differ, or may not be deployed together with `user`. */
function agreedOn(defaults: readonly Default[], user?: Site): Default | undefined {
  if (defaults.length === 0) return undefined;
  const [first] = defaults;
  const isSettled = defaults.every(({ control }) => control === first.control)
    && defaults.some(({ site }) => !user || isDeployedWith(site, user));
  return isSettled ? first : { site: first.site, control: 'unknown' };
}
