import { parseAddress } from './addresses';
import { Child, el, linkTo, searchBox, withAttributes } from './dom';
import { withStage } from './lake';
import { columnPage, tagPage } from './pages/across-tables';
import { brokenPathsPage } from './pages/broken-paths';
import { changesPage } from './pages/changes';
import { findingsPage, totalOf } from './pages/findings';
import { overviewPage, resultsPage } from './pages/overview';
import { principalPage } from './pages/principal';
import { resourcePage } from './pages/resource';
import { heading, named, showWholeLists } from './parts';
import { addresses, data, lake } from './report';
import { Search } from './search';

const PAGES = new Map<string, (position: number, column?: number) => Child[]>([
  ['resource', (position, column) => resourcePage(lake, position, column)],
  ['principal', (position) => principalPage(lake, position)],
  ['column', (position) => columnPage(lake, position)],
  ['tag', (position) => tagPage(lake, position)],
]);

const search = new Search(lake);
const main = el('main');
const tabs = el('nav');
const status = withAttributes(el('p.for-screen-readers'), { role: 'status' });

// A search is one entry of the history, so that Back returns to it.
const box = searchBox('Search for a principal, table, column or tag', (text) => {
  const isSearching = parseAddress(location.hash).page === 'search';
  history[isSearching ? 'replaceState' : 'pushState'](null, '', addresses.of(['search'], { q: text }));
  show();
  status.textContent = main.querySelector('h1')?.textContent ?? '';
});

const stagePicker = withAttributes(document.createElement('select'), { 'aria-label': 'Stage' });
stagePicker.append(new Option('All Stages', ''), ...lake.stages.map((stage) => new Option(stage, stage)));
stagePicker.addEventListener('change', () => {
  const { page, query } = parseAddress(location.hash);
  query.delete('stage');
  lake.stage = stagePicker.value || undefined;
  history.replaceState(null, '', addresses.of([page], Object.fromEntries(query)));
  show();
});

function pageAt(page: string, query: URLSearchParams): Child {
  const text = query.get('q')?.trim();
  if (lake.stage && !lake.stages.includes(lake.stage)) return missingPage(`The Stage ${lake.stage}`);
  if (page === 'search' && text) return [stageNotice(), resultsPage(lake, search.find(text))];
  if (page === '' || page === 'search') return [stageNotice(), overviewPage(lake, data)];
  if (page === 'broken') return [stageNotice(), brokenPathsPage(lake)];
  if (page === 'findings') return findingsPage(data);
  if (page === 'changes' && data.changes) return changesPage(data.changes);
  const found = addresses.find(page, query);
  const parts = found && PAGES.get(page)?.(found.position, found.column);
  if (parts) return [(page === 'tag' || page === 'column') && stageNotice(), withCaveat(parts)];
  const name = [query.get('name'), query.get('column')].filter(Boolean).join('.');
  return missingPage([name || 'That page', query.get('in')].filter(Boolean).join(' in '));
}

function missingPage(name: string): Child {
  lake.stage = lake.stages.find((stage) => stage === lake.stage);
  return [
    heading('Saved link', 'Not in this report'),
    el('p.empty', named(name), ' is not in this report. Search above, or go to the ', linkTo([], 'overview'), '.'),
  ];
}

function stageNotice(): Child {
  return lake.stage && el('p.muted.stage', 'Showing the Stage ', named(lake.stage), ', and what is in no Stage.');
}

/** A list of readers must not pass for complete where something can grant unseen. */
function withCaveat([title, ...rest]: readonly Child[]): Child {
  const [first, ...others] = data.blindSpots;
  const more = others.length > 0 && [' The ', linkTo([], 'overview'), ` lists ${others.length} more.`];
  return [title, first && el('p.notice', `Cannot tell whether this is all: ${first}.`, more), rest];
}

function show(): void {
  const { page, query } = parseAddress(location.hash);
  lake.stage = query.get('stage') || undefined;
  main.replaceChildren(el('div', pageAt(page, query)));
  stagePicker.value = lake.stage ?? '';
  const tab = (name: string, ...label: Child[]): HTMLElement =>
    withAttributes(linkTo([name], label), { 'aria-current': name === page ? 'page' : 'false' });
  tabs.replaceChildren(
    tab('', 'Overview'),
    tab('broken', 'Broken paths'),
    tab('findings', 'Findings', el('span.number', totalOf(data.findings).toLocaleString('en'))),
    ...data.changes ? [tab('changes', 'What changed')] : [],
  );
  const found = page === 'resource' ? addresses.find(page, query) : undefined;
  const place = found ? withStage(data.resources[found.position]) : lake.stage;
  document.title = [main.querySelector('h1')?.textContent, place, 'Lake access report'].filter(Boolean).join(' - ');
}

function load(): void {
  box.value = parseAddress(location.hash).query.get('q') ?? '';
  show();
}

/** Moves the focus too, since the link that had it is gone. */
function navigate(): void {
  const wasOnColumn = document.activeElement?.closest('.chips');
  load();
  if (!wasOnColumn) scrollTo(0, 0);
  main.querySelector<HTMLElement>(wasOnColumn ? '.chips [aria-current=true]' : 'h1')?.focus({ preventScroll: true });
}

function isSearchClear(): boolean {
  return box.value.trim() !== '' && search.find(box.value).isClear;
}

function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  const results = [...main.querySelectorAll<HTMLElement>('.entries a')];
  const place = results.findIndex((result) => result === target);
  if (key === '/' && !(target instanceof HTMLInputElement)) box.select();
  else if (key === 'Enter' && target === box && isSearchClear()) results[0]?.click();
  else if (key === 'ArrowDown' && (target === box || place >= 0)) results[place + 1]?.focus();
  else if (key === 'ArrowUp' && place >= 0) (results[place - 1] ?? box).focus();
  else return;
  event.preventDefault();
}

const searchArea = withAttributes(el('div', box), { role: 'search' });
document.body.append(
  el('header', el('div', el('p.brand', 'Lake access report'), searchArea, lake.stages.length > 0 && stagePicker, tabs)),
  el('p.made.muted', 'Made from ', named(data.inputs.join(', ')), ` on ${data.madeAt.slice(0, 10)}.`),
  main,
  el('footer', el('p', 'Press / to search, Tab to move, and Enter to open.')),
  status,
);
addEventListener('hashchange', navigate);
addEventListener('keydown', onKey);
addEventListener('beforeprint', showWholeLists);
load();
