import { CarriedTag } from '../../src/analysis/report/data';
import { accessList } from '../access-list';
import { Child, el, linkTo, withAttributes } from '../dom';
import { isTable, Lake } from '../lake';
import { heading, KINDS, named, paged, resourceLink, resourceList, section } from '../parts';
import { deadEndRows, heldRows } from '../rows';

const ABOUT = {
  'other-tables': 'Each table of this database that the inputs do not name, such as one that is created later.',
  'expression': 'Whatever carries these tags, now or later.',
};

export function resourcePage(lake: Lake, position: number, column?: number): Child[] {
  const resource = lake.view.resources[position];
  const { name, kind, place, database, link, tags = [] } = resource;
  const about = kind === 'other-tables' || kind === 'expression' ? ABOUT[kind] : undefined;
  const whole = tags.filter(({ columns, isOnOtherColumns }) => columns === undefined || isOnOtherColumns);
  return [
    heading(
      KINDS[kind],
      name,
      [database !== undefined && ['In the database ', resourceLink(lake, database), ' of '], place],
      link && ['It leads to ', resourceLink(lake, link.target), ` in ${lake.view.resources[link.target].place}.`],
      about,
    ),
    whole.length > 0 && el('p.tags', whole.map((carried) => linkTo(['tag', carried.tag], tagChip(lake, carried)))),
    isTable(resource) ? tableSections(lake, position, column) : otherSections(lake, position),
    resourceList(lake, 'Links to it', lake.linksTo(position)),
  ];
}

function tableSections(lake: Lake, table: number, column?: number): Child {
  const names = lake.names(lake.view.resources[table].columns);
  const picked = column === undefined ? undefined : names[column];
  const anyColumn = lake.rightsOn('readers', [table]);
  const readers = lake.heldIn(picked === undefined ? anyColumn : lake.readersOfColumn(picked, [table]));
  const listed = new Set(readers.map(({ principal }) => principal));
  const others = [
    ...lake.heldIn(anyColumn).filter(({ principal }) => !listed.has(principal)),
    ...lake.heldIn(lake.rightsOn('others', [table])),
  ];
  return [
    names.length > 0
      && section('Columns', el('p.muted', 'Pick one to see who can read it.'), columnChips(lake, table, picked)),
    section(
      picked === undefined ? 'Who can read it' : `Who can read the column ${picked}`,
      accessList(lake, heldRows(lake, 'principal', readers), 'The inputs let nobody read it.'),
    ),
    withNoEffect(lake, table, lake.linksTo(table)),
    others.length > 0 && section('Other access', accessList(lake, heldRows(lake, 'principal', others))),
  ];
}

function otherSections(lake: Lake, position: number): Child {
  const { kind } = lake.view.resources[position];
  const held = lake.heldIn([...lake.rightsOn('readers', [position]), ...lake.rightsOn('others', [position])]);
  return [
    resourceList(lake, 'Tables', lake.resourcesWhere(({ database }) => database === position)),
    withNoEffect(lake, position, [position]),
    section(
      kind === 'link' ? 'Who can see it' : kind === 'database' ? 'Access to the database itself' : 'Who has access',
      accessList(lake, heldRows(lake, 'principal', held), 'The inputs grant nothing on it.'),
    ),
  ];
}

/** The grants on a resource that have no effect, and those on some links that lead their holders nowhere. */
function withNoEffect(lake: Lake, resource: number, links: readonly number[]): Child {
  const rows = [
    ...heldRows(lake, 'principal', lake.heldIn(lake.rightsOn('ineffective', [resource]))),
    ...deadEndRows('principal', links.flatMap((link) => lake.deadEndsOf(link))),
  ];
  return rows.length > 0 && section('Access with no effect', accessList(lake, rows));
}

function columnChips(lake: Lake, table: number, picked?: string): HTMLElement {
  const { columns, tags = [] } = lake.view.resources[table];
  const names = lake.names(columns);
  const chip = (name: string | undefined): HTMLElement => {
    const own = tags.filter((tag) => !tag.isOnOtherColumns && lake.names(tag.columns).some((each) => each === name));
    const link = name === undefined ? linkTo(['resource', table], 'Any column')
      : linkTo(['resource', table, names.indexOf(name)], named(name), own.map((tag) => tagChip(lake, tag)));
    return withAttributes(link, { 'aria-current': String(name === picked) });
  };
  const size = Math.max(40, names.indexOf(picked ?? '') + 2);
  return paged('ul.chips', [undefined, ...names], chip, size);
}

function tagChip(lake: Lake, { tag, isSure, columns, isOnOtherColumns }: CarriedTag): HTMLElement {
  const except = isOnOtherColumns && ` (not on ${lake.names(columns).join(', ')})`;
  return el('span.tag', !isSure && 'cannot tell: ', named(lake.view.tags[tag].name), except);
}
