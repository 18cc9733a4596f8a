import { describeObject, describePrincipal, display, listOf, Located, locateObject, quote } from '../../catalog';
import { Grant, isResource, Link, Site } from '../model';
import { Authors } from '../template';

function authorsOf({ origin }: Site): Authors | undefined {
  return origin.kind === 'template' ? origin.template.source.authorsOf?.(origin.logicalId) : undefined;
}

/** The paths of the constructs that a user would change to change this site. */
export function constructsBehind(site: Site): readonly string[] {
  const authors = authorsOf(site);
  if (!authors) return [];
  return authors.requestedBy.length > 0 ? authors.requestedBy : [authors.constructPath];
}

/** Whether this library's constructs made the link or grant. */
export function isMadeHere(site: Site): boolean {
  return (authorsOf(site)?.requestedBy.length ?? 0) > 0;
}

/** A resource's logical ID, or words for what an account holds. */
export function shortNameOf({ origin }: Site): string {
  return origin.kind === 'template' ? origin.logicalId : origin.describe();
}

/** The site as its author knows it: by its constructs, if it has any. */
export function nameOf(site: Site): string {
  return listOf(constructsBehind(site)) || shortNameOf(site);
}

export function describeLink(link: Link): string {
  const { database = '', table } = link.object;
  if (!isResource(link)) return nameOf(link);
  return `link ${quote(table === undefined ? database : `${database}.${table}`)} (${nameOf(link)})`;
}

export function describeLocated(located: Located): string {
  return `${locateObject(located.object)}, ${display(located.region)}`;
}

/** "Stack/Set grants SELECT on table 'a.b' to role c". */
export function describeGrant(grant: Grant): string {
  const { object, principal, place } = grant;
  const maker = isResource(grant) ? nameOf(grant) : `Account ${place.account}`;
  const permissions = listOf(grant.permissions.map(display)) || 'nothing';
  const on = object ? ` on ${describeObject(object)}` : '';
  return `${maker} grants ${permissions}${on} to ${describePrincipal(principal)}`;
}
