import { accessList } from '../access-list';
import { Child, el } from '../dom';
import { Lake, Part } from '../lake';
import { heading, paged, principalEntry, section } from '../parts';
import { deadEndRows, heldRows, Row } from '../rows';

export function principalPage(lake: Lake, principal: number): Child[] {
  const { principals, groupLists, administrators } = lake.view;
  const { name, identifier, isRecipient } = principals[principal];
  const rowsOf = (part: Part): Row[] => heldRows(lake, 'resource', lake.heldBy(principal, lake.rightsOn(part)));
  const deadEnds = lake
    .resourcesWhere(({ link }) => link?.deadEnds.some((each) => each.principal === principal) === true)
    .flatMap((link) => lake.deadEndsOf(link)).filter((each) => each.principal === principal);
  const stopped = [...rowsOf('ineffective'), ...deadEndRows('resource', deadEnds)];
  const others = rowsOf('others');
  const groups = groupLists[principals[principal].groups];
  const roles = administrators.filter((each) => each.principal === principal).map(({ role }) => role);
  return [
    heading('Principal', name, identifier),
    roles.length > 0 && el('p.notice', `${[...new Set(roles)].join('. ')}. An administrator sees everything there, `
      + 'and one who is not read-only can grant itself anything.'),
    section(
      isRecipient ? 'What is shared with it' : 'What it can read',
      accessList(lake, rowsOf('readers'), 'The inputs let it read nothing in its own name.'),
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
