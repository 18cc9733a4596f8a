import { Child, el, linkTo, searchBox, withAttributes } from './dom';
import { Lake } from './lake';
import { columnPage, tagPage } from './pages/across-tables';
import { changesPage } from './pages/changes';
import { findingsPage, totalOf } from './pages/findings';
import { overviewPage, resultsPage } from './pages/overview';
import { principalPage } from './pages/principal';
import { resourcePage } from './pages/resource';
import { Search } from './search';
import { ReportData } from '../src/analysis/report/data';

const data: ReportData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const lake = new Lake(data);
const search = new Search(lake);

const main = el('main');
const status = withAttributes(el('p.for-screen-readers'), { role: 'status' });
const box = searchBox('Search for a principal, table, column or tag', (text) => {
  show(text.trim() === '' ? pageAt(location.hash) : resultsPage(lake, search.find(text)));
  status.textContent = main.querySelector('h1')?.textContent ?? '';
});
const tabs = [
  linkTo([], 'Overview'),
  linkTo(['findings'], 'Findings', el('span.number', totalOf(data.findings).toLocaleString('en'))),
  ...data.changes ? [linkTo(['changes'], 'What changed')] : [],
];

function pageAt(hash: string): Child {
  const [page, ...numbers] = hash.slice(1).split('/');
  const [position, column] = numbers.map(Number);
  if (page === 'resource' && data.resources[position]) return withCaveat(resourcePage(lake, position, column));
  if (page === 'principal' && data.principals[position]) return withCaveat(principalPage(lake, position));
  if (page === 'column' && lake.columns[position]) return withCaveat(columnPage(lake, position));
  if (page === 'tag' && data.tags[position]) return withCaveat(tagPage(lake, position));
  if (page === 'changes' && data.changes) return changesPage(data.changes);
  return page === 'findings' ? findingsPage(data) : overviewPage(lake, data);
}

/** A list of readers must not pass for complete where something can grant unseen. */
function withCaveat([title, ...rest]: readonly Child[]): Child {
  const [first, ...others] = data.blindSpots;
  const more = others.length > 0 && [' The ', linkTo([], 'overview'), ` lists ${others.length} more.`];
  return [title, first && el('p.notice', `Cannot tell whether this is all: ${first}.`, more), rest];
}

function show(page: Child): void {
  main.replaceChildren(el('div', page));
  const current = box.value.trim() === '' ? location.hash || '#' : undefined;
  for (const tab of tabs) tab.setAttribute('aria-current', tab.getAttribute('href') === current ? 'page' : 'false');
}

/** Moves the focus too, since the link that had it is gone. */
function navigate(): void {
  const wasOnColumn = document.activeElement?.closest('.chips');
  box.value = '';
  show(pageAt(location.hash));
  document.title = `${main.querySelector('h1')?.textContent} - Lake access report`;
  if (!wasOnColumn) scrollTo(0, 0);
  main.querySelector<HTMLElement>(wasOnColumn ? '.chips [aria-current=true]' : 'h1')?.focus({ preventScroll: true });
}

function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  const results = [...main.querySelectorAll<HTMLElement>('.entries a')];
  const place = results.findIndex((result) => result === target);
  if (key === '/' && !(target instanceof HTMLInputElement)) box.select();
  else if (key === 'Enter' && target === box && box.value.trim() !== '') results[0]?.click();
  else if (key === 'ArrowDown' && (target === box || place >= 0)) results[place + 1]?.focus();
  else if (key === 'ArrowUp' && place >= 0) (results[place - 1] ?? box).focus();
  else return;
  event.preventDefault();
}

const searchArea = withAttributes(el('div', box), { role: 'search' });
document.body.append(
  el('header', el('div', el('p.brand', 'Lake access report'), searchArea, el('nav', tabs))),
  main,
  el('footer', el('p', 'Press / to search, Tab to move, and Enter to open.')),
  status,
);
addEventListener('hashchange', navigate);
addEventListener('keydown', onKey);
// A link to the page that a search is covering changes no address.
addEventListener('click', ({ target }) => {
  const address = target instanceof Element ? target.closest('a')?.getAttribute('href') : undefined;
  if (address === (location.hash || '#')) navigate();
});
show(pageAt(location.hash));
