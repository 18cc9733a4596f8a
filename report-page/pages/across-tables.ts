import { accessList } from '../access-list';
import { Child } from '../dom';
import { Lake } from '../lake';
import { columnEntry, counted, heading, paged, resourceList, section } from '../parts';
import { readerRows } from '../rows';

const NOBODY = 'The inputs let nobody read it.';

export function columnPage(lake: Lake, column: number): Child[] {
  const [name, all] = lake.columns[column];
  const tables = lake.inStage(all);
  const readers = readerRows(lake, lake.foundInStage(lake.readersOfColumn(name)));
  const within = (table: number): number => lake.names(lake.view.resources[table].columns).indexOf(name);
  return [
    heading('Column', name, `In ${counted(tables.length, 'table')}, of those whose columns the inputs list.`),
    section('Who can read it', accessList(lake, readers, NOBODY)),
    section('Tables', paged('ul.entries', tables, (table) => columnEntry(lake, table, within(table)), 12)),
  ];
}

export function tagPage(lake: Lake, tag: number): Child[] {
  const { tags } = lake.view;
  const carriers = lake.inStage(lake.resourcesWhere((each) => each.tags?.some((own) => own.tag === tag) === true));
  const readers = readerRows(lake, lake.foundInStage(lake.readersOfTag(tag)));
  return [
    heading('LF-Tag', tags[tag].name, `The inputs put it on ${counted(carriers.length, 'resource')}.`),
    section('Who can read data with this tag', accessList(lake, readers, NOBODY)),
    resourceList(lake, 'What carries it', carriers),
    resourceList(lake, 'Grants by this tag', lake.inStage(tags[tag].expressions)),
  ];
}
