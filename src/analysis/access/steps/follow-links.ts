import { GlueCall, Located } from '../../../catalog';
import { Link } from '../../model';
import { AccessModel } from '../model';
import { linkOf, Subject } from '../subjects';

/** What keeps a call from getting through its links. */
export interface LinkStop {
  readonly outcome: 'fails' | 'empty';
  readonly at: Link;
  readonly cause: 'link-in-link' | 'not-followed' | 'chain';
}

/** Where a call ends up, given the name that it was passed. */
export interface Destination {
  readonly link?: Link;
  readonly actsOn: Subject;
  readonly stop?: LinkStop;
}

/** @see https://docs.aws.amazon.com/lake-formation/latest/dg/resource-links-glue-apis.html */
export function followLinks({ subjects }: AccessModel, call: GlueCall, named: Located): Destination {
  const databaseLink = named.object.database === undefined ? undefined : linkOf(subjects.databaseOf(named));
  const { object: { catalogId, database }, region } = databaseLink?.target ?? named;
  const inner = subjects.at({ object: { ...named.object, catalogId, database }, region });
  const tableLink = call.takes === 'table' ? linkOf(inner) : undefined;
  const link = databaseLink ?? tableLink;
  if (!link) return { actsOn: inner };

  const handling = databaseLink && tableLink ? call.bothLinks : databaseLink ? call.databaseLink : call.tableLink;
  if (handling === 'fails' || handling === 'empty') {
    const inLink = call.databaseLink === 'target' ? tableLink : undefined;
    const stop: LinkStop = { outcome: handling, at: inLink ?? link, cause: inLink ? 'link-in-link' : 'not-followed' };
    return { link, actsOn: inner, stop };
  }
  if (handling === 'link') return databaseLink && tableLink ? { link, actsOn: inner } : { actsOn: subjects.at(named) };

  // Glue follows only the first link of a chain.
  const actsOn = databaseLink ? inner : subjects.at(link.target);
  const next = linkOf(subjects.databaseOf(actsOn)) ?? linkOf(actsOn);
  return { link, actsOn, stop: next && { outcome: 'fails', at: next, cause: 'chain' } };
}

/** The name of a table through a link to it or to its database. */
export function nameThrough(link: Link, { object: { kind, table } }: Located): Located {
  return { object: link.object.kind === 'table' ? link.object : { ...link.object, kind, table }, region: link.region };
}
