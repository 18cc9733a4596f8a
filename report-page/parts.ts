import { Target } from './addresses';
import { button, Child, el, linkTo, withAttributes } from './dom';
import { Lake, withStage } from './lake';
import { AdministratorRow, CarriedTag, PrincipalRow, ResourceRow, Verdict } from '../src/analysis/report/data';

const PAGE_SIZE = 50;
const SHOW_ALL = 'show-all';

export const KINDS: Readonly<Record<ResourceRow['kind'], string>> = {
  'database': 'Database',
  'table': 'Table',
  'other-tables': 'Other tables',
  'link': 'Link',
  'expression': 'Tag expression',
  'other': 'Resource',
};

const RECIPIENT = 'Its administrators can pass on what is shared';

/** The class that gives something its colour. */
export type Tone = Verdict | 'info' | 'neutral';

const MARKS: Readonly<Record<Tone, string>> = { 'yes': '✓', 'info': '✓', 'cannot-tell': '?', 'no': '✕', 'neutral': '–' };

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A name from the inputs. Right-to-left letters in it cannot reorder the words around it. */
export function named(name: string): HTMLElement {
  return withAttributes(el('bdi', name), { dir: 'ltr' });
}

export function mark(tone: Tone): HTMLElement {
  return withAttributes(el('span.mark', MARKS[tone]), { 'aria-hidden': 'true' });
}

export function badge(tone: Tone, label: string): HTMLElement {
  return el(`span.badge.${tone}`, mark(tone), label);
}

export function heading(kind: string, name: string, ...details: Child[]): HTMLElement {
  const title = withAttributes(el('h1', named(name)), { tabindex: '-1' });
  return el('div.heading', el('p.kind', kind), title, details.map((detail) => detail && el('p.muted', detail)));
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return el('section', el('h2', title), children);
}

export function resourceLink({ view }: Lake, resource: number): HTMLElement {
  return linkTo(['resource', resource], named(view.resources[resource].name));
}

export function principalLink({ view }: Lake, principal: number): HTMLElement {
  return linkTo(['principal', principal], named(view.principals[principal].name));
}

/** A list that draws only its first items until more are asked for, so that a long one opens as fast as a short one. */
export function paged<T>(
  selector: string, items: readonly T[], draw: (item: T) => Child, size: number = PAGE_SIZE,
): HTMLElement {
  const list = el(selector);
  const more = button('button.more', () => grow()?.querySelector<HTMLElement>('summary, a')?.focus());
  const grow = (): HTMLElement | undefined => {
    const start = list.childElementCount;
    const added = items.slice(start, start + Math.max(size, start)).map((item) => el('li', draw(item)));
    list.append(...added);
    const left = items.length - list.childElementCount;
    more.textContent = `Show more (${left.toLocaleString('en')} left)`;
    more.hidden = left === 0;
    return added[0];
  };
  more.addEventListener(SHOW_ALL, () => {
    while (!more.hidden) grow();
  });
  grow();
  return el('div', list, more);
}

/** Draws the rest of every list on the page. */
export function showWholeLists(): void {
  const next = (): Element | null => document.querySelector('.more:not([hidden])');
  for (let more = next(); more; more = next()) more.dispatchEvent(new Event(SHOW_ALL));
}

export function tagChip(lake: Lake, { tag, isSure, columns, isOnOtherColumns }: CarriedTag): HTMLElement {
  const except = isOnOtherColumns && ` (not on ${lake.names(columns).join(', ')})`;
  return el('span.tag', !isSure && 'cannot tell: ', named(lake.view.tags[tag].name), except);
}

/** A row of a list of links. */
export function entry(target: Target, name: string, ...detail: Child[]): HTMLElement {
  return linkTo(target, el('span.name', named(name)), el('span.muted', detail));
}

export function resourceEntry({ view }: Lake, resource: number): HTMLElement {
  const row = view.resources[resource];
  return entry(['resource', resource], row.name, `${KINDS[row.kind]} in ${withStage(row)}`);
}

export function columnEntry(lake: Lake, table: number, column: number): HTMLElement {
  const row = lake.view.resources[table];
  const name = lake.names(row.columns)[column];
  const tags = lake.tagsOfColumn(table, name).map((tag) => [' ', tagChip(lake, tag)]);
  return entry(['resource', table, column], `${row.name}.${name}`, `Column in ${withStage(row)}`, el('div', tags));
}

export function principalEntry({ view }: Lake, principal: number): HTMLElement {
  const row = view.principals[principal];
  return entry(['principal', principal], row.name, aboutPrincipal(row));
}

export function aboutPrincipal(row: PrincipalRow): string {
  return row.meaning ?? withStage(row.isRecipient ? { stage: row.stage, place: RECIPIENT } : row);
}

export function administratorList({ view }: Lake, administrators: readonly AdministratorRow[]): HTMLElement {
  return paged('ul.entries', administrators, ({ principal, role }) => {
    const { name, stage } = view.principals[principal];
    return entry(['principal', principal], name, withStage({ stage, place: role }));
  }, 6);
}

export function resourceList(lake: Lake, title: string, resources: readonly number[]): Child {
  return resources.length > 0
    && section(title, paged('ul.entries', resources, (each) => resourceEntry(lake, each), 12));
}
