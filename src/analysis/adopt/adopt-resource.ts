import { AdoptedGrant, AdoptedLink, Amendments } from './adoption';
import { principalCode } from './code/values';
import { grantRefusal, linkRefusal } from './refusals';
import { asWritten, differences, entryOf, grantProperties, WRITTEN_OWN_ACCOUNT, writtenResource } from './written';
import {
  CatalogObject, compare, isKnown, isLiteral, isLogicalId, LINK_MARKER_KEY, linkProperties, listOf, resourceProperty,
  TAG_CASE_KEY,
} from '../../catalog';
import { Grant, KnownGrant, Lake, Link, Resource } from '../model';
import { GLUE_KEYS, readGrantObject } from '../readers';
import { dig, isObject, nameAt, textAt } from '../template';

// Each function returns what the code needs to restate one resource exactly, or why that cannot be done.

const KEPT_ATTRIBUTES = ['Type', 'Properties', 'Metadata', 'DependsOn', 'DeletionPolicy', 'UpdateReplacePolicy'];
const REMOVAL_POLICIES = new Map<unknown, string | undefined>([
  [undefined, undefined], ['Delete', 'DESTROY'], ['Retain', 'RETAIN'], ['RetainExceptOnCreate', 'RETAIN_ON_UPDATE_OR_DELETE'],
]);
export const UNSETTLED = 'the template does not settle its shape';
const CANNOT_SAY = 'CloudFormation cannot say it, as with a condition or a saved LF-Tag expression, or the reader was '
  + 'not shown it';
const CODE_IN_TEXT = /[$#]\{Token\[|\\u0000|"(__proto__|\$jsii\.[^"]*|Fn::Transform)":/;

export function importLink(link: Link, lake: Lake): AdoptedLink | string {
  const { object, target } = link;
  const obstacle = textObstacle([object, target]) ?? linkRefusal(link, lake);
  if (obstacle) return obstacle;
  const targetRegion = target.region === link.region ? undefined : target.region;
  return { site: link, object, target: target.object, targetRegion, overrides: [], metadata: new Map() };
}

export function importGrant(grant: Grant, lake: Lake): AdoptedGrant | string {
  const { principal: { identifier: principal, kind }, object } = grant;
  const obstacle = textObstacle([principal, object]);
  if (obstacle || !isKnown(grant)) return obstacle ?? CANNOT_SAY;
  const refusal = codeObstacle(grant, grant.object, principal, lake);
  if (refusal) return refusal;
  if (kind === 'iam-allowed-principals') return 'it leaves control to IAM, which is better revoked than kept in code';

  const isOthersCatalog = grant.object.kind === 'catalog' && grant.object.catalogId !== grant.place.account;
  const respelled = isOthersCatalog
    ? [['Catalog']]
    : differences(writtenResource(grant.object), resourceProperty(grant.object));
  return respelling(respelled) ?? { site: grant, object: grant.object, principal, overrides: [], metadata: new Map() };
}

/** An account's text is taken as it is, so it must hold nothing unknown and nothing that would be evaluated. */
export function textObstacle(value: unknown): string | undefined {
  const text = JSON.stringify(value);
  return CODE_IN_TEXT.test(text) || text.includes('{{resolve:') ? CANNOT_SAY : undefined;
}

export function adoptLink(link: Link & Resource, lake: Lake): AdoptedLink | string {
  const { kind } = link.object;
  const keys = GLUE_KEYS[kind === 'table' ? 'table' : 'database'];
  const raw = entryOf(link).Properties;
  const written = asWritten(raw);
  const obstacle = entryObstacle(link) ?? linkRefusal(link, lake);
  if (obstacle) return obstacle;

  const name = nameAt(written, keys.name) ?? nameAt(written, keys.input, 'Name');
  if (name === undefined) return 'CloudFormation made up its name, and giving it one would replace it';
  const to = dig(written, keys.input, keys.target);
  const object: CatalogObject = { kind, catalogId: WRITTEN_OWN_ACCOUNT, ...kind === 'table' ? { database: nameAt(written, 'DatabaseName'), table: name } : { database: name } };
  const target: CatalogObject = {
    kind, catalogId: textAt(to, 'CatalogId') ?? WRITTEN_OWN_ACCOUNT, database: nameAt(to, 'DatabaseName'), table: kind === 'table' ? nameAt(to, 'Name') : undefined,
  };
  if (!isObject(to) || [object, target].some(({ database, table }) => !database || (kind === 'table' && !table))) return UNSETTLED;

  const sameRegion = compare(link.target.region, link.region);
  const targetRegion = sameRegion === 'same' ? undefined : textAt(to, 'Region');
  const adopted = { site: link, object, target, targetRegion, ...keptAttributes(link) };

  // Glue applies any update of a link to its target, so every property must stay as it is.
  const catalogId = link.object.catalogId === link.place.account ? textAt(written, 'CatalogId') : undefined;
  const ours = {
    ...linkProperties(object, target, sameRegion === 'different' ? targetRegion : undefined),
    CatalogId: catalogId,
  };
  adopted.overrides.push(...differences(ours, written).map((path): [string[], unknown] => [['Properties', ...path], dig(raw, ...path) ?? undefined]));
  return adopted.overrides.some(([, value]) => hasEmptyObject(value)) ? 'it has an empty map among its properties, which the CDK would drop' : adopted;
}

export function adoptGrant(grant: Grant & Resource, lake: Lake): AdoptedGrant | string {
  const raw = entryOf(grant).Properties;
  const written = asWritten(raw);
  const obstacle = entryObstacle(grant);
  if (obstacle) return obstacle;

  const object = readGrantObject(dig(written, 'Resource'), WRITTEN_OWN_ACCOUNT);
  const principal = textAt(written, 'Principal', 'DataLakePrincipalIdentifier');
  if (!isKnown(grant) || !object || !principal || !grant.permissions.every(isLiteral) || !grant.grantable.every(isLiteral)) return UNSETTLED;

  const ours = {
    ...grantProperties(principal, object, grant),
    Catalog: dig(written, 'Catalog'),
    ...dig(written, 'PermissionsWithGrantOption') ? {} : { PermissionsWithGrantOption: undefined },
  };
  const refusal = codeObstacle(grant, object, principal, lake)
    ?? respelling(differences(ours, withFoldedTags(written)));
  if (refusal) return refusal;

  const adopted = { site: grant, object, principal, ...keptAttributes(grant) };
  if (ours.Catalog !== undefined) adopted.overrides.push([['Properties', 'Catalog'], dig(raw, 'Catalog')]);
  const tags = [dig(raw, 'Resource', 'LFTag') ?? dig(raw, 'Resource', 'LFTagPolicy', 'Expression') ?? []].flat();
  if (differences(withFoldedTags(written), written).length > 0) {
    const texts = (tag: unknown): unknown[] =>
      [dig(tag, 'TagValues')].flat().filter((each) => typeof each === 'string');
    adopted.metadata.set(TAG_CASE_KEY, tags.map((tag) => ({ TagKey: dig(tag, 'TagKey'), TagValues: texts(tag) })));
  }
  return adopted;
}

/** Properties with their tags in lower case, as Lake Formation stores them. A key that is a function is left alone. */
function withFoldedTags(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withFoldedTags);
  if (!isObject(value)) return value;
  const { TagKey, TagValues } = value;
  const fold = (text: unknown): unknown => typeof text === 'string' && isLiteral(text) ? text.toLowerCase() : text;
  return typeof TagKey === 'string' && isLiteral(TagKey) && Array.isArray(TagValues)
    ? { ...value, TagKey: fold(TagKey), TagValues: TagValues.map(fold) }
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withFoldedTags(item)]));
}

/** Why no call of the constructs makes this grant, with its object and principal as they are written. */
export function codeObstacle(
  grant: KnownGrant, object: CatalogObject, principal: string, lake: Lake,
): string | undefined {
  const obstacle = grantRefusal(grant, lake) ?? tagObstacle(object);
  if (obstacle || principalCode(principal)) return obstacle;
  return 'its principal is not spelled as the constructs spell it, and a new spelling would replace it';
}

/** An override would hold the spelling, but it would also hide a later edit that narrows the grant. */
function respelling(paths: readonly string[][]): string | undefined {
  if (paths.length === 0) return undefined;
  const properties = listOf(paths.map((path) => path.join('.')));
  return `the constructs would write ${properties} differently, `
    + 'and any change to a grant revokes it and grants it again';
}

export function entryObstacle(site: Resource): string | undefined {
  const { template, logicalId } = site.origin;
  const entry = entryOf(site);
  const text = JSON.stringify(entry);
  if (template.pathOf(logicalId).length > 2) return 'it is made by Fn::ForEach';
  if ('Condition' in entry || /"Fn::If":|"AWS::NoValue"/.test(JSON.stringify(entry.Properties))) return 'it depends on a condition, and the constructs take none';
  if (CODE_IN_TEXT.test(text) || template.hasOwnMacros) {
    return 'the CDK or a macro would take some of its text for code';
  }
  if (/"Fn::ImportValue":"[^"]*:ExportsOutput|"Ref":"referenceto|"OutputName":"PublishOutput|ExportsReader|\/cdk\/exports\//.test(text)) {
    return 'it uses a reference between stacks that the CDK removes with its L1. Write it by hand, with the construct that it refers to and its logicalId';
  }
  const other = Object.keys(entry).find((key) => !KEPT_ATTRIBUTES.includes(key)) ?? (REMOVAL_POLICIES.has(entry.DeletionPolicy) ? undefined : 'DeletionPolicy');
  if (other !== undefined) return `the constructs cannot keep its ${other}`;
  return isLogicalId(logicalId) ? undefined : 'its logical ID is not valid';
}

/** An expression is a map in the code. A key that it lost would widen the grant. */
function tagObstacle({ kind, tags = [] }: CatalogObject): string | undefined {
  const keys = kind === 'tag' ? [] : tags.map(({ key }) => key);
  const isKept = keys.every((key) => isLiteral(key) && !/^(__proto__$|\$jsii\.)/.test(key))
    && Object.keys(Object.fromEntries(keys.map((key) => [key, true]))).join('\n') === keys.join('\n');
  return isKept ? undefined : 'its tag keys cannot be the keys of a map, in their order';
}

export function keptAttributes(site: Resource): Amendments & { readonly removalPolicy?: string } {
  const { Metadata, DeletionPolicy } = entryOf(site);
  const metadata = Object.entries(isObject(Metadata) ? Metadata : {}).filter(([key]) => key !== 'aws:cdk:path' && key !== LINK_MARKER_KEY);
  return { overrides: [], metadata: new Map(metadata), removalPolicy: REMOVAL_POLICIES.get(DeletionPolicy) };
}

function hasEmptyObject(value: unknown): boolean {
  return isObject(value) && (Object.keys(value).length === 0 || Object.values(value).some(hasEmptyObject));
}
