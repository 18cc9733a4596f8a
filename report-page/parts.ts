import { button, Child, el, linkTo, withAttributes } from './dom';
import { Lake } from './lake';
import { ResourceRow, Verdict } from '../src/analysis/report/data';

const PAGE_SIZE = 50;

export const KINDS: Readonly<Record<ResourceRow['kind'], string>> = {
  'database': 'Database',
  'table': 'Table',
  'other-tables': 'Other tables',
  'link': 'Link',
  'expression': 'Tag expression',
  'other': 'Resource',
};

export const RECIPIENT = 'Its administrators can pass on what is shared';

/** The class that gives something its colour. */
export type Tone = Verdict | 'info';

const MARKS: Readonly<Record<Tone, string>> = { 'yes': '✓', 'info': '✓', 'cannot-tell': '?', 'no': '✕' };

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
  grow();
  return el('div', list, more);
}

/** A row of a list of links. */
export function entry(address: ReadonlyArray<string | number>, name: string, detail: string): HTMLElement {
  return linkTo(address, el('span.name', named(name)), el('span.muted', detail));
}

export function resourceEntry({ view }: Lake, resource: number, ...within: Array<string | number>): HTMLElement {
  const { name, kind, place } = view.resources[resource];
  return entry(['resource', resource, ...within], name, `${KINDS[kind]} in ${place}`);
}

export function principalEntry({ view }: Lake, principal: number): HTMLElement {
  const { name, account, isRecipient } = view.principals[principal];
  return entry(['principal', principal], name, isRecipient ? RECIPIENT : account ? `In account ${account}` : '');
}

export function resourceList(lake: Lake, title: string, resources: readonly number[]): Child {
  return resources.length > 0
    && section(title, paged('ul.entries', resources, (each) => resourceEntry(lake, each), 12));
}
