import * as path from 'node:path';
import { adoptGrant, adoptLink, importGrant, importLink } from './adopt-resource';
import { AdoptedLink, Adoption, Candidate, Definition, Member, NotAdopted, Unit } from './adoption';
import { Names } from './code/names';
import { definitionsIn, importDefinition, keyOfDefinition } from './definitions';
import { acknowledgeExistingErrors } from './existing-errors';
import { ExistingResources } from './existing-resources';
import { contentKeyOf } from './proof/comparables';
import { scopeOf } from './scope';
import { entryOf } from './written';
import { groupBy, keyText, Match, objectKey, ownerOf, pascalCase, uniqueBy } from '../../catalog';
import { fileOf, Grant, idOf, isResource, Lake, Link, Site, siteKey } from '../model';
import { AccountSource, Inputs, readLake } from '../readers';
import { TemplateSource } from '../template';
import { isMadeHere } from '../wording';

type Outcome = Member | NotAdopted;

/** https://docs.aws.amazon.com/AWSCloudFormation/latest/APIReference/API_CreateChangeSet.html */
const MAX_IMPORTED = 200;
const MAX_SUFFIX_LENGTH = 40;

const MAY_BE_HELD = 'a template among the inputs may hold it, and two stacks must not. '
  + 'If --account, --region or --parameter can settle that, pass them';

/**
 * Sorts what the inputs hold into what the constructs can restate exactly, and the rest.
 *
 * @param databases the only ones to adopt, if any are given
 */
export function planAdoption({ templates, accounts }: Inputs, databases: readonly string[] = []): Adoption {
  const lake = readLake(templates, accounts);
  const existing = new ExistingResources(lake);
  const isInScope = scopeOf(lake, databases);
  const judged = <T extends Candidate>(sites: readonly T[], by: (site: T) => Outcome): Outcome[] =>
    sites.map((site) => isInScope(site) ? by(site) : passOver(site, 'it is outside --database'));
  const ofGrants = judged([...lake.links, ...lake.grants], (site) => judge(site, lake, existing));
  // Tags, filters, locations and associations are adopted only from accounts. In a template they work as they are.
  const live = definitionsIn(lake).filter(isLive);
  const ofOthers = [...groupBy(live, (site) => keyText([fileOf(site)], keyOfDefinition(site))).values()]
    .flatMap((all) => judged([all[0]], () => judgeDefinition(all, existing, accounts)));
  const members = [...ofGrants, ...ofOthers].filter((outcome): outcome is Member => !isNotAdopted(outcome));
  const left = [
    ...uniqueBy(ofGrants.filter(isNotAdopted), ({ site }) => siteKey(site)),
    ...ofOthers.filter(isNotAdopted),
  ];

  const names = new Names();
  const suffix = pascalCase(databases.join(' ').toLowerCase()).slice(0, MAX_SUFFIX_LENGTH);
  const units = [...groupBy(members, ({ site }) => fileOf(site)).values()].flatMap((group) => {
    const [{ site }] = group;
    return isResource(site)
      ? [templateUnit(site.origin.template.source, group, lake, names)]
      : liveUnits(group, lake, names, suffix);
  });
  const count = (type: string): number => lake.declared.filter((each) => isLive(each) && each.type === type).length;
  const named = { databases: count('database'), tables: count('table') };
  return { units, left, named, ...acknowledgeExistingErrors(templates, units) };
}

function isLive(site: Site): boolean {
  return !isResource(site);
}

function isNotAdopted(outcome: Outcome): outcome is NotAdopted {
  return 'reason' in outcome;
}

function passOver(site: Candidate, reason: string): NotAdopted {
  return { site, reason, isSettled: true };
}

function judge(site: Link | Grant, lake: Lake, existing: ExistingResources): Outcome {
  if (isMadeHere(site)) return passOver(site, "it is made by this library's constructs");
  if ('principal' in site && site.isImplicit) {
    return passOver(site, 'a creator or an administrator holds it without a grant');
  }
  const declared = isResource(site) ? 'different' : existing.isDeclared(site);
  return outcomeOf(site, declared, restate(site, lake), existing.conflicts.get(siteKey(site)));
}

/** @param listings each time that an account lists it, which should be once */
function judgeDefinition(
  listings: readonly Definition[], existing: ExistingResources, accounts: readonly AccountSource[],
): Outcome {
  const [site] = listings;
  if (!('tags' in site) && ownerOf(site.object) !== site.place.account) {
    return passOver(site, "it is a tag or filter in another account's catalog");
  }
  const isInconsistent = new Set(listings.map(contentKeyOf)).size > 1;
  const conflict = isInconsistent ? 'the account lists it twice, and differently' : undefined;
  return outcomeOf(site, existing.isDefined(site), importDefinition(site, accounts), conflict);
}

function outcomeOf(site: Candidate, declared: Match, adopted: Member | string, conflict?: string): Outcome {
  if (declared === 'same') return { ...passOver(site, 'a template among the inputs holds it'), isHeld: true };
  const isHeld = declared === 'unknown';
  if (typeof adopted === 'string') return { site, reason: adopted, isSettled: false, isHeld };
  const reason = isHeld ? MAY_BE_HELD : conflict;
  return reason ? { site, reason, isSettled: false, isHeld } : adopted;
}

function restate(site: Link | Grant, lake: Lake): Member | string {
  if ('principal' in site) return isResource(site) ? adoptGrant(site, lake) : importGrant(site, lake);
  return isResource(site) ? adoptLink(site, lake) : importLink(site, lake);
}

function unitOf(name: string, members: readonly Member[], lake: Lake): Unit {
  const links = members.filter((member) => 'target' in member);
  const bySite = new Map<Site | undefined, AdoptedLink>(links.map((link) => [link.site, link]));
  const grants = members.filter((member) => 'principal' in member).map((grant) => {
    const link = bySite.get(lake.linkNamedBy(grant.site, grant.site));
    // A grant that names its link some other way, such as by a Ref, goes on doing so.
    const isSpelledAlike = link && link.object.database === grant.object.database && link.object.table === grant.object.table
      && grant.site.object.catalogId === grant.site.place.account;
    return isSpelledAlike ? { ...grant, link } : grant;
  });
  const definitions = members.filter((member) => 'kind' in member);
  return { name, place: members[0].site.place, links, definitions, grants };
}

function templateUnit(source: TemplateSource, members: readonly Member[], lake: Lake, names: Names): Unit {
  const name = names.ofClass(source.stackName ?? path.basename(source.file).replace(/\..*$/, ''), 'Lake');
  const unit = { ...unitOf(name, members, lake), source };
  const adopted = new Set<unknown>(members.map(({ site }) => idOf(site)));
  for (const member of [...unit.links, ...unit.grants]) {
    const awaited = isResource(member.site) ? [entryOf(member.site).DependsOn ?? []].flat() : [];
    // The constructs put grants after their links and in a line, but know nothing of what else a resource waits for.
    if (awaited.every((id) => 'principal' in member && adopted.has(id))) continue;
    const link = 'principal' in member && member.link && idOf(member.link.site);
    member.overrides.push([['DependsOn'], [...new Set([...awaited, ...link ? [link] : []])]]);
  }
  return unit;
}

/** Each thing comes after all that it names, so that a stack waits only for earlier ones. */
function orderOf(member: Member): string {
  const key = objectKey(member.site.object);
  if ('target' in member) return keyText(['0'], key);
  if ('principal' in member) return keyText(['3', member.principal], key);
  if (member.kind === 'filter' || member.kind === 'location') return keyText(['1'], key);
  return member.kind === 'tag' ? keyText(['2', member.object.tags?.[0].key ?? '', '0'])
    : keyText(['2', member.key, '1'], keyOfDefinition(member.site));
}

/** One import takes only so many resources, so a large account becomes several stacks. */
function liveUnits(members: readonly Member[], lake: Lake, names: Names, suffix: string): Unit[] {
  const { account, region } = members[0].site.place;
  const sorted = members.map((member) => ({ member, key: orderOf(member) }))
    .sort((a, b) => a.key < b.key ? -1 : 1).map(({ member }) => member);
  const count = Math.ceil(sorted.length / MAX_IMPORTED);
  return Array.from({ length: count }, (_, index) => unitOf(
    names.ofClass(`Lake ${account} ${region}`, index > 0 ? `${suffix}Part${index + 1}` : suffix),
    sorted.slice(index * MAX_IMPORTED, (index + 1) * MAX_IMPORTED),
    lake,
  ));
}
