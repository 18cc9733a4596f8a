/** The key in a link's `Metadata` that says this library made it. Deployed stacks store it. */
export const LINK_MARKER_KEY = 'cdk-lakeformation-links';

const VERSION = 1;

export interface LinkMarker {
  readonly linkGrantsManagedElsewhere: boolean;
  readonly targetGrantsManagedElsewhere: boolean;
}

export function writeLinkMarker(marker: LinkMarker): object {
  const managedElsewhere = [
    ...marker.linkGrantsManagedElsewhere ? ['link-grants'] : [],
    ...marker.targetGrantsManagedElsewhere ? ['target-grants'] : [],
  ];
  return managedElsewhere.length > 0 ? { version: VERSION, managedElsewhere } : { version: VERSION };
}

/** A marker of a version this release does not know counts as none: its link is judged as hand-written. */
export function readLinkMarker(stored: unknown): LinkMarker | undefined {
  if (!hasKnownVersion(stored)) return undefined;
  const { managedElsewhere } = stored as { managedElsewhere?: unknown };
  const parts: unknown[] = Array.isArray(managedElsewhere) ? managedElsewhere : [];
  return {
    linkGrantsManagedElsewhere: parts.includes('link-grants'),
    targetGrantsManagedElsewhere: parts.includes('target-grants'),
  };
}

/** The key in a grant's `Metadata` that says a `LakeShare` made it. Deployed stacks store it too. */
export const SHARE_MARKER_KEY = 'cdk-lakeformation-links:share';
export const SHARE_MARKER = { version: VERSION };

/** Whether a marker of any kind is one that this release reads. CloudFormation hands numbers back as strings. */
export function hasKnownVersion(stored: unknown): boolean {
  const version = (stored as { version?: unknown } | null | undefined)?.version;
  return version === VERSION || version === `${VERSION}`;
}

/** The key in a grant's `Metadata` that says its principal queries the object with no link. */
export const DIRECT_MARKER_KEY = 'cdk-lakeformation-links:direct';
export const DIRECT_MARKER = { version: VERSION };

/** The key in a grant's `Metadata` that holds the marker and the `target` of the imported link that it is on. */
export const IMPORTED_LINK_KEY = 'cdk-lakeformation-links:link';

/** On an adopted grant: its `TagKey` and `TagValues` as they are deployed, where that is not in lower case. */
export const TAG_CASE_KEY = 'cdk-lakeformation-links:tag-case';
