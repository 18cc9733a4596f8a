import { accessList } from '../access-list';
import { Child } from '../dom';
import { Lake } from '../lake';
import { counted, heading, paged, resourceEntry, resourceList, section } from '../parts';
import { readerRows } from '../rows';

const NOBODY = 'The inputs let nobody read it.';

export function columnPage(lake: Lake, column: number): Child[] {
  const [name, tables] = lake.columns[column];
  const within = (table: number): number => lake.names(lake.view.resources[table].columns).indexOf(name);
  return [
    heading('Column', name, `In ${counted(tables.length, 'table')}, of those whose columns the inputs list.`),
    section('Who can read it', accessList(lake, readerRows(lake, lake.readersOfColumn(name)), NOBODY)),
    section('Tables', paged('ul.entries', tables, (table) => resourceEntry(lake, table, within(table)), 12)),
  ];
}

export function tagPage(lake: Lake, tag: number): Child[] {
  const { tags } = lake.view;
  const carriers = lake.resourcesWhere((resource) => resource.tags?.some((each) => each.tag === tag) === true);
  return [
    heading('LF-Tag', tags[tag].name, `The inputs put it on ${counted(carriers.length, 'resource')}.`),
    section('Who can read data with this tag', accessList(lake, readerRows(lake, lake.readersOfTag(tag)), NOBODY)),
    resourceList(lake, 'What carries it', carriers),
    resourceList(lake, 'Grants by this tag', tags[tag].expressions),
  ];
}
