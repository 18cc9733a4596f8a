import { Candidate } from './adoption';
import {
  ALL_COLUMNS, describeColumns, describeGranted, describeObject, describePrincipal, listOf, quote,
} from '../../catalog';
import { nameOfSubject, placeOf } from '../wording';

export const NOUNS = ['link', 'grant', 'tag', 'tag association', 'filter', 'location'] as const;

export function nounOf(site: Candidate): (typeof NOUNS)[number] {
  if ('principal' in site) return 'grant';
  if ('tags' in site) return 'tag association';
  return site.type === 'data-filter' ? 'filter' : site.type;
}

/** All that it says, in words. */
export function describeCandidate(site: Candidate): string {
  const object = describeGranted(site.object);
  if ('principal' in site) {
    const options = site.grantable.length > 0 ? ` (grantable: ${listOf(site.grantable)})` : '';
    return `${listOf(site.permissions) || 'nothing'}${options} on ${object} to ${describePrincipal(site.principal)}`;
  }
  if ('tags' in site) return `${listOf(site.tags.map(describeObject))} on ${object}`;
  switch (site.type) {
    case 'tag': return object;
    case 'link': return `the link ${object} to ${quote(nameOfSubject(site.target))} in ${placeOf(site.target)}`;
    case 'location': return `${object} (as ${site.roleArn ?? 'no role'}${site.mayBeHybrid ? ', in hybrid mode' : ''})`;
    case 'data-filter': {
      const columns = describeColumns(site.object.columns ?? ALL_COLUMNS);
      return `${object} (${columns}; ${site.rows === undefined ? 'all rows' : `rows where ${site.rows}`})`;
    }
  }
}
