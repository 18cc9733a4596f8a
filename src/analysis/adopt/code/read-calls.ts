import { reaches } from '../../../catalog';
import { AdoptedGrant, AdoptedLink, Unit } from '../adoption';

/** Grants that are exactly what one call of `link.grants.read` makes. */
export interface ReadCall {
  readonly link: AdoptedLink;
  readonly principal: string;
  readonly tables?: readonly string[];
  readonly grants: readonly AdoptedGrant[];
}

function isJust(permission: string, { site, metadata }: AdoptedGrant): boolean {
  return site.permissions.join() === permission && site.grantable.length === 0 && metadata.size === 0;
}

export function findReadCalls({ grants }: Unit): ReadCall[] {
  return grants.flatMap((onLink) => {
    const { link, principal } = onLink;
    if (!link || !isJust('DESCRIBE', onLink)) return [];
    const onTarget = grants.filter((grant) => grant.principal === principal && isJust('SELECT', grant) && reaches(grant.site, link.site.target) === 'same');
    const isDatabase = link.object.kind === 'database';
    const all = onTarget.filter(({ object }) => isDatabase && object.kind === 'all-tables');
    const read = all.length > 0 ? all : onTarget.filter(({ object }) => object.kind === 'table');
    const tables = isDatabase && all.length === 0 ? read.map(({ object }) => object.table ?? '') : undefined;
    return read.length > 0 ? [{ link, principal, tables, grants: [onLink, ...read] }] : [];
  });
}
