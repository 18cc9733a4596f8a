import { accessList } from '../access-list';
import { Child, el } from '../dom';
import { Held, Lake, Part, withStage } from '../lake';
import { heading, paged, principalEntry, section } from '../parts';
import { deadEndRows, heldRows, otherRows } from '../rows';

export function principalPage(lake: Lake, principal: number): Child[] {
  const { principals, groupLists, administrators } = lake.view;
  const { name, identifier, isRecipient, stage, meaning } = principals[principal];
  const held = (part: Part): Held[] => lake.heldBy(principal, lake.rightsOn(part));
  const deadEnds = lake
    .resourcesWhere(({ link }) => link?.deadEnds.some((each) => each.principal === principal) === true)
    .flatMap((link) => lake.deadEndsOf(link)).filter((each) => each.principal === principal);
  const stopped = [...heldRows(lake, 'resource', held('ineffective')), ...deadEndRows('resource', deadEnds)];
  const others = otherRows(lake, 'resource', held('others'));
  const groups = groupLists[principals[principal].groups];
  const roles = administrators.filter((each) => each.principal === principal).map(({ role }) => role);
  return [
    heading('Principal', name, withStage({ stage, place: identifier }), meaning),
    roles.length > 0 && el('p.notice', `${[...new Set(roles)].join('. ')}. An administrator sees everything there, `
      + 'and one who is not read-only can grant itself anything.'),
    section(
      isRecipient ? 'What is shared with it' : 'What it can read',
      accessList(lake, heldRows(lake, 'resource', held('readers')), 'The inputs let it read nothing in its own name.'),
    ),
    stopped.length > 0 && section('Access with no effect', accessList(lake, stopped)),
    groups.length > 0 && section(
      'Groups that it may be in',
      el('p.muted', 'It can also read what these can, where it is one of them.'),
      paged('ul.entries', groups, (group) => principalEntry(lake, group), 12),
    ),
    others.length > 0 && section('Other access', accessList(lake, others)),
  ];
}
