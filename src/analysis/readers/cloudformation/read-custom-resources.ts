import { readGrant, readTagAssociation } from './read-entities';
import { compare, mapObject, mayAllowAnywhere, opaque, parsePrincipal, remember, uniqueBy } from '../../../catalog';
import { BlindSpot, Contents, Grant, IamContents, Resource, Roles, siteKey, TagAssociation } from '../../model';
import {
  dependenciesOf, dig, itemsAt, parseJsonText, STEPS, Template, textAt, textsAt, TYPES, valueAt, walkDependencies,
} from '../../template';

/** The calls of Lake Formation's API that let no one read anything more. */
const OPENS_NOTHING = /^(get|list|describe|search|(batch)?revoke|createlftag|createlakeformationoptin)/;
const GRANTING_ACTIONS = ['lakeformation:GrantPermissions', 'lakeformation:BatchGrantPermissions'];

type Scripted = Required<Pick<Contents, 'scriptedGrants' | 'scriptedAssociations' | 'blindSpots'>>;

/** One call of an `AwsCustomResource`. Its service and action are in lower case, with no punctuation. */
interface SdkCall {
  readonly service: string;
  readonly action: string;
  readonly parameters: unknown;
  /** The resource, as if it were in the account and Region that the call is made in. */
  readonly site: Resource;
}

export function isCustomResourceType(type: string): boolean {
  return type.startsWith('Custom::') || type === 'AWS::CloudFormation::CustomResource';
}

/** What custom resources grant and tag. One whose work cannot be read, and may be such work, is a blind spot. */
export function readCustomResources(resources: readonly Resource[], iam: IamContents): Scripted {
  const grants: Grant[] = [];
  const associations: TagAssociation[] = [];
  const blindSpots: BlindSpot[] = [];
  const mayGrant = grantingFunctions(iam);

  for (const resource of resources) {
    const calls = ['Create', 'Update'].flatMap((event) => readCall(resource, event) ?? []);
    if (calls.length === 0 && mayGrant(resource)) blindSpots.push({ ...resource, cause: 'code' });

    for (const call of uniqueBy(calls, (each) => JSON.stringify([each.action, each.parameters, each.site.place]))) {
      const { service, action, parameters, site } = call;
      if (compare(service, 'lakeformation') === 'different' || OPENS_NOTHING.test(action)) continue;
      const entries = entriesOf(call);
      if (entries) grants.push(...entries.map((entry) => readScriptedGrant(site, entry)));
      else if (/^(add|remove)lftags/.test(action)) associations.push(readScriptedAssociation(site, parameters));
      else blindSpots.push({ ...site, cause: 'sdk-call' });
    }
  }
  return { scriptedGrants: grants, scriptedAssociations: associations, blindSpots };
}

/** The CDK writes each call as JSON in a string. A part of it that is not settled may hide any call of its service. */
function readCall(resource: Resource, event: string): SdkCall | undefined {
  const written = valueAt(resource.origin.properties, event);
  const call = typeof written === 'string' ? parseJsonText(written) : written;
  const service = textAt(call, 'service') ?? /"service":"([^"]*)"/.exec(String(written))?.[1];
  if (service === undefined) return undefined;

  const plain = (name: string): string => name.toLowerCase().replace(/^@aws-sdk\/client-|command$|-/g, '');
  const { account, region, partition } = resource.place;
  const role = textAt(call, 'assumedRoleArn');
  const place = {
    account: role === undefined ? account : parsePrincipal(role).account ?? role,
    region: textAt(call, 'region') ?? region,
    partition,
  };
  const action = plain(textAt(call, 'action') ?? '');
  return { service: plain(service), action, parameters: valueAt(call, 'parameters'), site: { ...resource, place } };
}

/** The grants that a call makes, if it is a call that grants and they can be read. */
function entriesOf({ action, parameters }: SdkCall): readonly unknown[] | undefined {
  const entries = action === 'batchgrantpermissions' ? itemsAt(parameters, 'Entries') : [parameters];
  const isRead = entries.length > 0 && entries.every((entry) => textsAt(entry, 'Permissions').length > 0);
  return /^(batch)?grantpermissions$/.test(action) && isRead ? entries : undefined;
}

function readScriptedGrant(site: Resource, properties: unknown): Grant {
  return readGrant({ ...site, origin: { ...site.origin, properties } }, false);
}

/** A call can fail or be undone with no trace in a template, so the value that it leaves is unknown. */
function readScriptedAssociation(site: Resource, properties: unknown): TagAssociation {
  const association = readTagAssociation({ ...site, origin: { ...site.origin, properties } });
  const values = [opaque(siteKey(site), 'value')];
  return { ...association, tags: association.tags.map((tag) => mapObject(tag, (text) => text, () => values)) };
}

/** Tells the custom resources whose function is allowed to grant, or is handed a grant. */
function grantingFunctions(iam: IamContents): (resource: Resource) => boolean {
  let roles: Roles | undefined;
  const mayGrant = (template: Template, logicalId: string): boolean => {
    if (textAt(template.resources, logicalId, 'Type') !== TYPES.role) return false;
    const caller = (roles ??= new Roles([iam])).callerOf(parsePrincipal(String(template.getAtt(logicalId, 'Arn'))));
    return GRANTING_ACTIONS.some((action) => mayAllowAnywhere(caller, action));
  };
  const byProvider = new Map<string, boolean>();

  return ({ origin: { template, logicalId, properties } }) => {
    if (JSON.stringify(properties).includes('DataLakePrincipalIdentifier')) return true;
    const referencesOf = (id: string, ...path: string[]): string[] => {
      template.budget.spend(STEPS.search);
      return dependenciesOf({ Properties: dig(template.resources, id, 'Properties', ...path) });
    };
    const provider = referencesOf(logicalId, 'ServiceToken');
    return remember(byProvider, `${template.source.file} ${provider}`, () =>
      walkDependencies(provider, referencesOf).order.some((id) => mayGrant(template, id)));
  };
}
