import { sourcesOf } from './cloudformation';
import { Lake, Path } from '../../report-page/lake';
import { heldRows, Row } from '../../report-page/rows';
import { readLake } from '../../src/analysis/readers';
import { LakeViewer, ReportData } from '../../src/analysis/report';

/** The lake as the page sees it, which is after a trip through JSON. */
export function pageLakeOf(...inputs: object[]): Lake {
  return new Lake(JSON.parse(JSON.stringify(new LakeViewer(readLake(sourcesOf(inputs))).view)));
}

export function dataIn(html: string): ReportData {
  return JSON.parse(/<script type="application\/json" id="data">(.*?)<\/script>/s.exec(html)![1]);
}

export function positionOf(lake: Lake, name: string): number {
  return lake.resourcesWhere((resource) => resource.name === name)[0];
}

/** The rows of a table's readers, by their principals' names. */
export function readersOf(lake: Lake, table: string, column?: string): Record<string, Row> {
  const tables = [positionOf(lake, table)];
  const found = column === undefined ? lake.rightsOn('readers', tables) : lake.readersOfColumn(column, tables);
  const rows = heldRows(lake, 'principal', lake.heldIn(found));
  return Object.fromEntries(rows.map((row) => [lake.view.principals[row.position].name, row]));
}

/** The paths to a table of its readers, and of those whose grants give nothing. */
export function pathsTo(lake: Lake, name: string): Path[] {
  const table = positionOf(lake, name);
  const held = lake.heldIn([...lake.rightsOn('readers', [table]), ...lake.rightsOn('ineffective', [table])]);
  const deadEnds = lake.linksTo(table).flatMap((link) => lake.deadEndsOf(link));
  return [...held.flatMap((each) => lake.pathsOf(each)), ...deadEnds];
}
