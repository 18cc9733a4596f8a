import { accessList } from '../access-list';
import { Child, el, linkTo, withAttributes } from '../dom';
import { isTable, Lake, withStage } from '../lake';
import { administratorList, heading, KINDS, named, paged, resourceLink, resourceList, section, tagChip } from '../parts';
import { deadEndRows, heldRows, otherRows } from '../rows';

const ABOUT = {
  'other-tables': 'Each table of this database that the inputs do not name, such as one that is created later.',
  'expression': 'Whatever carries these tags, now or later.',
};

const GRANTERS = 'The data lake administrators of its account can, and those of an account that may pass it on. '
  + 'Below are those whom the inputs name. Whoever holds it as "grantable" can give it to others.';

export function resourcePage(lake: Lake, position: number, column?: number): Child[] {
  const resource = lake.view.resources[position];
  const { name, kind, database, link, tags = [] } = resource;
  const about = kind === 'other-tables' || kind === 'expression' ? ABOUT[kind] : undefined;
  const picked = column === undefined ? undefined : lake.names(resource.columns)[column];
  const carried = picked !== undefined ? lake.tagsOfColumn(position, picked)
    : tags.filter(({ columns, isOnOtherColumns }) => columns === undefined || isOnOtherColumns);
  return [
    heading(
      picked === undefined ? KINDS[kind] : 'Column',
      picked === undefined ? name : `${name}.${picked}`,
      [database !== undefined && ['In the database ', resourceLink(lake, database), ' of '], withStage(resource)],
      link && ['It leads to ', resourceLink(lake, link.target), ` in ${withStage(lake.view.resources[link.target])}.`],
      about,
    ),
    carried.length > 0 && el('p.tags', carried.map((each) => linkTo(['tag', each.tag], tagChip(lake, each)))),
    isTable(resource) ? tableSections(lake, position, picked) : otherSections(lake, position),
    resourceList(lake, 'Links to it', lake.linksTo(position)),
  ];
}

function tableSections(lake: Lake, table: number, picked?: string): Child {
  const { columns, granters } = lake.view.resources[table];
  const names = lake.names(columns);
  const anyColumn = lake.rightsOn('readers', [table]);
  const readers = lake.heldIn(picked === undefined ? anyColumn : lake.readersOfColumn(picked, [table]));
  const listed = new Set(readers.map(({ principal }) => principal));
  // On a column's page, the tags of the other columns that a reader has would pass for this column's.
  const readerRows = heldRows(lake, 'principal', readers)
    .map((row) => picked === undefined ? row : { ...row, tags: [] });
  const unlisted = lake.heldIn(anyColumn).filter(({ principal }) => !listed.has(principal));
  const ofOtherColumns = heldRows(lake, 'principal', unlisted)
    .map((row) => ({ ...row, tags: [], instead: 'Not this one' }));
  const others = otherRows(lake, 'principal', lake.heldIn(lake.rightsOn('others', [table])));
  return [
    names.length > 0
      && section('Columns', el('p.muted', 'Pick one to see who can read it.'), columnChips(lake, table, picked)),
    section(
      picked === undefined ? 'Who can read it' : `Who can read the column ${picked}`,
      accessList(lake, readerRows, 'The inputs let nobody read it.'),
    ),
    withNoEffect(lake, table, lake.linksTo(table)),
    granters !== undefined && section(
      'Who can grant themselves this table',
      el('p.muted', GRANTERS),
      administratorList(lake, lake.view.granterLists[granters]),
    ),
    ofOtherColumns.length > 0 && section('Who reads only other columns', accessList(lake, ofOtherColumns)),
    others.length > 0 && section('Other access', accessList(lake, others)),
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
