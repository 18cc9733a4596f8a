import {
  comparePrincipals, describeObject, holdsAddress, implies, Located, mayOverlap, placeName, Principal, remember,
} from '../../../catalog';
import { AccessModel, isStated, Right, Subject } from '../../access';
import { Administrator, Grant, isIn, Lake, Link, PrincipalIndex, Workload } from '../../model';
import { nameOf } from '../../wording';

interface Task {
  readonly verb: string;
  /** It cannot work without one of these. */
  readonly anyOf: readonly string[];
  /** What AWS's guides grant for it. */
  readonly advised: string;
}

// https://docs.aws.amazon.com/glue/latest/dg/crawler-lf-integ.html
// https://docs.aws.amazon.com/AmazonS3/latest/userguide/grant-permissions-tables.html
export const TASKS: Record<Workload['task'], Task> = {
  'create-tables': { verb: 'creates tables in', anyOf: ['CREATE_TABLE'], advised: 'CREATE_TABLE' },
  'update-table': { verb: 'updates', anyOf: ['ALTER'], advised: 'ALTER' },
  'read-schema': { verb: 'converts records by', anyOf: ['DESCRIBE'], advised: 'DESCRIBE' },
  // AWS gives no minimum for an Iceberg destination, so any permission to change the table passes.
  'write-table': { verb: 'writes to', anyOf: ['INSERT', 'DELETE', 'ALTER'], advised: 'ALL' },
};

/** "Stream converts records by table 'sales.orders'". */
export function describeWorkload(workload: Workload): string {
  return `${nameOf(workload)} ${TASKS[workload.task].verb} ${describeObject(workload.object)}`;
}

/** The link that a workload names its database or table by, and the same workload on what that leads to. */
export function throughLink<T extends Workload>(lake: Lake, workload: T): { link?: Link; onTarget: T } {
  const link = lake.linkNamedBy(workload, workload) ?? lake.databaseLinkAround(workload, workload);
  if (!link) return { onTarget: workload };
  const { object: { catalogId, database, table = workload.object.table }, region } = link.target;
  return { link, onTarget: { ...workload, object: { ...workload.object, catalogId, database, table }, region } };
}

const instances = new WeakMap<Lake, WorkloadGrants>();

/** What the roles of a lake's crawlers and streams hold, or may hold. */
export class WorkloadGrants {
  public static of(lake: Lake): WorkloadGrants {
    return remember(instances, lake, () => new WorkloadGrants(lake));
  }

  private readonly administrators: PrincipalIndex<Administrator>;
  private readonly locationGrants: PrincipalIndex<Grant>;
  private readonly placesInUse: ReadonlySet<string>;

  private constructor(private readonly lake: Lake) {
    const principalOf = ({ principal }: Administrator | Grant): Principal => principal;
    this.administrators = new PrincipalIndex<Administrator>(lake.administrators.filter((each) => !each.isReadOnly), principalOf);
    const onLocations = lake.grants.filter(({ object }) => !object || object.kind === 'location');
    this.locationGrants = new PrincipalIndex<Grant>(onLocations, principalOf);
    const sites = [...lake.grants, ...lake.locations, ...lake.associations, ...lake.settings];
    this.placesInUse = new Set(sites.map(({ place }) => placeName(place)));
  }

  /** Whether the inputs do anything with Lake Formation in its account and Region. */
  public isBesideLakeFormation({ place }: Workload): boolean {
    return this.placesInUse.has(placeName(place));
  }

  public isAdministrator({ role, place }: Workload): boolean {
    return this.administrators.near(role)
      .some((each) => isIn(each, place) && comparePrincipals(each.principal, role) === 'same');
  }

  /** Whether its role is unknown, or is made elsewhere and may be granted there by the object's LF-Tags. */
  public mayBeGrantedElsewhere(workload: Workload): boolean {
    if (workload.role.kind === 'unknown') return true;
    const { subjects, tagging } = AccessModel.of(this.lake);
    return !this.lake.roles.find(workload.role) && tagging.associationsOf(subjects.at(workload)).length > 0;
  }

  /** The rights that may let it do its task. */
  public rightsFor(workload: Workload): Right[] {
    return this.rightsOf(workload.role, workload, TASKS[workload.task].anyOf);
  }

  public rightsToSee(link: Link, role: Principal): Right[] {
    return this.rightsOf(role, link, ['DESCRIBE']);
  }

  /** The grants that may let it create tables at an address. */
  public locationGrantsFor({ role, place }: Workload, address: string): Grant[] {
    return this.locationGrants.near(role).filter(({ object, region, principal }) => region === place.region
      && mayOverlap(principal, role)
      && (object?.locationArn === undefined || holdsAddress(object.locationArn, address) !== 'different'));
  }

  /** Whether the inputs hand its database or table to IAM, so that it needs no grant. */
  public isLeftToIam(workload: Workload): boolean {
    return this.subjectsOf(workload).some((subject) => ['iam', 'both'].includes(AccessModel.of(this.lake).controlOf(subject, workload).by));
  }

  /** Whether the inputs create its database, and leave that database's new tables to Lake Formation. */
  public isGoverned(workload: Workload): boolean {
    const model = AccessModel.of(this.lake);
    return model.defaultFor(model.subjects.otherTablesOf(workload)) === 'lake-formation';
  }

  private subjectsOf(workload: Workload): Subject[] {
    const { subjects } = AccessModel.of(this.lake);
    return [subjects.at(workload), ...workload.object.kind === 'database' ? [subjects.otherTablesOf(workload)] : []];
  }

  private rightsOf(role: Principal, on: Located, anyOf: readonly string[]): Right[] {
    const model = AccessModel.of(this.lake);
    // A deploy role or an administrator whose name is a parameter is not likely to be a service's role.
    const serves = (right: Right): boolean => !right.obstacle && right.because[0].basis !== 'default'
      && (isStated(right) || comparePrincipals(right.principal, role) === 'same')
      && anyOf.some((each) => implies(right.permissions, each));
    return model.permissionsOf(role, model.subjects.at(on), serves).filter(serves);
  }
}
