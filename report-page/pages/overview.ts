import { breaksOf } from './broken-paths';
import { tallyOf, totalOf } from './findings';
import { ReportData } from '../../src/analysis/report/data';
import { Child, el, linkTo } from '../dom';
import { Lake } from '../lake';
import {
  administratorList, columnEntry, counted, entry, heading, paged, principalEntry, resourceEntry, resourceList, section,
} from '../parts';
import { Category, Results } from '../search';

const CATEGORIES: Readonly<Record<Category, string>> = {
  resource: 'Tables, databases and links',
  column: 'Columns',
  tag: 'Tags',
  principal: 'Principals',
};

export function overviewPage(lake: Lake, { findings, changes }: ReportData): Child {
  const { tags, blindSpots } = lake.view;
  const isInStage = (principal: number): boolean => lake.isInStage(lake.view.principals[principal]);
  const principals = [...lake.view.principals.keys()].filter(isInStage);
  const administrators = lake.view.administrators.filter(({ principal }) => isInStage(principal));
  const stopped = new Set(breaksOf(lake).map(({ principal }) => principal)).size;
  const [databases, tables, links] = ['database', 'table', 'link']
    .map((wanted) => lake.inStage(lake.resourcesWhere(({ kind }) => kind === wanted)));
  // Each account's empty `default` would otherwise push the others out of sight.
  const withTables = new Set(tables.map((table) => lake.view.resources[table].database));
  databases.sort((a, b) => Number(withTables.has(b)) - Number(withTables.has(a)));
  const figures = [[principals, 'principal'], [databases, 'database'], [tables, 'table'], [links, 'link']] as const;
  const list = (category: Category, all: readonly number[]): Child =>
    all.length > 0 && section(CATEGORIES[category], entries(lake, category, all, 6));
  const recipients = principals.filter((principal) => lake.view.principals[principal].isRecipient);
  return [
    heading('Overview', 'Who can read what', 'Search above, or start below.'),
    el('ul.figures', figures.map(([{ length }, noun]) =>
      el('li', el('strong', length.toLocaleString('en')), ` ${noun}${length === 1 ? '' : 's'}`))),
    totalOf(findings) > 0 && el(
      findings.counts.error > 0 ? 'p.notice.error' : 'p.notice.info',
      `The checks found ${tallyOf(findings)}. `,
      linkTo(['findings'], 'See the findings'),
    ),
    stopped > 0 && el(
      'p.notice', `A path is broken for ${counted(stopped, 'principal')}. `, linkTo(['broken'], 'See the broken paths'),
    ),
    changes && el('p.notice.info', `${changes.headline} `, linkTo(['changes'], 'See what changed')),
    resourceList(lake, 'Databases', databases),
    list('tag', [...tags.keys()]),
    recipients.length > 0 && section('Shared with', entries(lake, 'principal', recipients, 12)),
    administrators.length > 0 && section('Administrators', administratorList(lake, administrators)),
    list('principal', principals),
    blindSpots.length > 0 && section('What may grant more', paged('ul.plain', blindSpots, (text) => `${text}.`, 12)),
  ];
}

export function resultsPage(lake: Lake, { found, tableColumns, count, isClear }: Results): Child {
  if (count === 0) {
    return [heading('Search', 'Nothing found'), el('p.empty', 'No principal, table, column or tag has that name.')];
  }
  return [
    heading('Search', counted(count, 'result'), isClear ? 'Enter opens the first.' : 'Several match, so pick one.'),
    found.map(([category, positions]) => section(CATEGORIES[category], entries(lake, category, positions, 12))),
    tableColumns.length > 0 && section(
      'Columns of a table', paged('ul.entries', tableColumns, (each) => columnEntry(lake, ...each), 12),
    ),
  ];
}

function entries(lake: Lake, category: Category, positions: readonly number[], size: number): HTMLElement {
  return paged('ul.entries', positions, (position) => {
    if (category === 'resource') return resourceEntry(lake, position);
    if (category === 'principal') return principalEntry(lake, position);
    if (category === 'tag') return entry(['tag', position], lake.view.tags[position].name, 'LF-Tag');
    const [name, tables] = lake.columns[position];
    return entry(['column', position], name, `In ${counted(lake.inStage(tables).length, 'table')}`);
  }, size);
}
