import { Settings, Use } from './entities';
import { isDeployedWith, isResource, Site } from './site';
import {
  allTablesOf, CatalogObject, databaseOf, groupBy, keyText, Located, objectKey, Principal, principalId, tableOf,
} from '../../catalog';
import { Template } from '../template';

/** The end of IAM-only control of one table, or of a database with all of its tables. */
export type Enforcement = Use;

/** The app's word that IAM-only control is off for a database, or for a whole catalog. Nothing deploys for it. */
export type AssumedEnforcement = Use;

/** A principal for whom only grants count on a database, a table or all tables, though IAM decides for others. */
export interface OptIn extends Use {
  readonly principal: Principal;
}

function idOf(object: CatalogObject, region: string, principal?: Principal): string {
  return keyText([region, principal ? principalId(principal) : ''], objectKey(object));
}

/** How far the inputs take things from IAM-only control to Lake Formation's. It answers only what is certain. */
export class Migration {
  private readonly enforcementsById: Map<string, Enforcement[]>;
  private readonly assumptionsById: Map<string, AssumedEnforcement>;
  private readonly optInsById: Map<string, OptIn[]>;

  constructor(
    public readonly enforcements: readonly Enforcement[], public readonly optIns: readonly OptIn[],
    public readonly assumptions: readonly AssumedEnforcement[],
  ) {
    this.assumptionsById = new Map(assumptions.map((each) => [idOf(each.object, each.region), each]));
    this.enforcementsById = groupBy(enforcements, ({ object, region }) => idOf(object, region));
    this.optInsById = groupBy(optIns, ({ object, region, principal }) => idOf(object, region, principal));
  }

  /**
   * What enforces a database, a table or a part of one, or all tables.
   *
   * @param given a site whose conditions are taken to hold, such as what creates the object
   */
  public enforcementOf({ object, region }: Located, given?: Site): Enforcement | undefined {
    if (this.enforcements.length === 0 || object.database === undefined) return undefined;
    const scopes = [databaseOf(object), ...object.table === undefined ? [] : [tableOf(object)]];
    return scopes.flatMap((scope) => this.enforcementsById.get(idOf(scope, region)) ?? []).find((site) => isDeployedWith(site, given));
  }

  public assumptionOf({ object, region }: Located): AssumedEnforcement | undefined {
    if (this.assumptions.length === 0 || object.database === undefined) return undefined;
    const scopes: CatalogObject[] = [databaseOf(object), { kind: 'catalog', catalogId: object.catalogId }];
    return scopes.map((scope) => this.assumptionsById.get(idOf(scope, region))).find(Boolean);
  }

  public optInOf(principal: Principal, { object, region }: Located, given?: Site): OptIn | undefined {
    if (this.optIns.length === 0 || object.database === undefined) return undefined;
    const scopes = object.table === undefined ? [object] : [tableOf(object), allTablesOf(object)];
    return scopes.flatMap((scope) => this.optInsById.get(idOf(scope, region, principal)) ?? []).find((site) => isDeployedWith(site, given));
  }
}

/** Whether the defaults of some settings are in force when something of their account and Region is created. */
export function isInForceFor(settings: Settings, created: Site): boolean {
  if (!settings.isProvided || !isResource(settings) || !isResource(created)) return true;
  const { template, logicalId } = settings.origin;
  let position: { template?: Template; logicalId?: string } = created.origin;
  while (position.template && position.template !== template) {
    position = { template: position.template.parent, logicalId: position.template.source.parent?.logicalId };
  }
  if (position.template) return template.dependencies.waitsFor(position.logicalId ?? '', logicalId);
  return created.origin.template.top.source.deploysAfter?.includes(template.top.source.file) === true;
}
