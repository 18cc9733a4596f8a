import { isDeepStrictEqual } from 'node:util';
import { CatalogObject, display, isLiteral, mapObject, opaque, resourceProperty } from '../../catalog';
import { Grant, Resource } from '../model';
import { dig, intrinsicName, isObject, JsonObject } from '../template';

// Adopted code must refer to what the template refers to, so it is made from values as written and not as resolved.

/** A value with each scalar as text, and each intrinsic function as a placeholder that holds it. */
export function asWritten(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asWritten);
  const isDeferred = intrinsicName(value) !== undefined || (typeof value === 'string' && value.includes('{{resolve:'));
  if (isDeferred) return opaque(JSON.stringify(value), JSON.stringify(value));
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asWritten(item)]));
  return value === null || value === undefined ? undefined : String(value);
}

/** The template's own expression for a text of `asWritten`. */
export function expressionOf(text: string): unknown {
  return isLiteral(text) ? text : JSON.parse(display(text).slice('${'.length, -'}'.length));
}

export const WRITTEN_OWN_ACCOUNT = asWritten({ Ref: 'AWS::AccountId' }) as string;

/** A resource's entry in its template. */
export function entryOf({ origin: { template, logicalId } }: Resource): JsonObject {
  return dig(template.resources, logicalId) as JsonObject;
}

/** The `Resource` that the constructs write for an object. They repeat nothing, and end no location with a slash. */
export function writtenResource(object: CatalogObject): JsonObject {
  const locationArn = object.locationArn?.replace(/\/+$/, '');
  return resourceProperty({ ...mapObject(object, (text) => text, (list) => [...new Set(list)]), locationArn });
}

/** The properties that the constructs write for a grant. */
export function grantProperties(
  principal: string, object: CatalogObject, { permissions, grantable }: Grant,
): JsonObject {
  return {
    Principal: { DataLakePrincipalIdentifier: principal },
    Resource: writtenResource(object),
    Permissions: [...new Set(permissions)],
    PermissionsWithGrantOption: [...new Set(grantable)],
  };
}

/** The paths at which two values differ. A list counts as one value. */
export function differences(ours: unknown, theirs: unknown, path: string[] = []): string[][] {
  if (!isObject(ours) || !isObject(theirs)) return isDeepStrictEqual(ours, theirs) ? [] : [path];
  return [...new Set([...Object.keys(theirs), ...Object.keys(ours)])].flatMap((key) => differences(dig(ours, key), dig(theirs, key), [...path, key]));
}

/** The reverse of `asWritten`. */
export function asExpressions(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asExpressions);
  if (typeof value === 'string') return expressionOf(value);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asExpressions(item)]));
}
