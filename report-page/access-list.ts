import { saveCsv } from './csv';
import { button, Child, el, searchBox, withAttributes } from './dom';
import { grouped, Lake, withStage } from './lake';
import { aboutPrincipal, badge, mark, named, paged, Tone } from './parts';
import { drawPath } from './path-drawing';
import { Row } from './rows';
import { Standing, STANDINGS } from '../src/analysis/report/data';

interface NamedRow extends Row {
  readonly name: string;
  readonly place: string;
  readonly look: Look;
}

interface Look {
  readonly label: string;
  readonly tone: Tone;
}

const LOOKS: Readonly<Record<Standing, Look>> = {
  'reads': { label: 'Can read', tone: 'yes' },
  'granted': { label: 'Granted', tone: 'info' },
  'shared': { label: 'Shared', tone: 'info' },
  'cannot-tell': { label: 'Cannot tell', tone: 'cannot-tell' },
  'broken': { label: 'Path broken', tone: 'no' },
};

const SHORT_LIST = 8;
const BROKEN = 'A broken path stops a query, but it is no protection: any grant on it stays in force.';
const byName = new Intl.Collator('en', { numeric: true });

function withName({ view }: Lake, row: Row): NamedRow {
  const look: Look = row.instead ? { label: row.instead, tone: 'neutral' } : LOOKS[row.standing];
  if (row.side === 'resource') {
    const resource = view.resources[row.position];
    const { name, kind } = resource;
    return { ...row, look, name: kind === 'link' ? `link ${name}` : name, place: withStage(resource) };
  }
  const principal = view.principals[row.position];
  return { ...row, look, name: principal.name, place: aboutPrincipal(principal) };
}

/** Rows by their standings, with a count of each that also picks it, and a filter for a long list. */
export function accessList(lake: Lake, rows: readonly Row[], nobody: string = ''): HTMLElement {
  if (rows.length === 0) return el('p.empty', nobody);
  const sorted = rows.map((row) => withName(lake, row))
    .sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) || byName.compare(a.name, b.name));
  const body = el('div');
  let picked: string | undefined;
  let text = '';
  let shown = sorted;

  const counts = [...grouped(sorted, ({ look }) => look.label)].map(([label, own]) => {
    const pick = (): void => {
      picked = picked === label ? undefined : label;
      draw();
    };
    const { tone } = own[0].look;
    const count = el('strong', own.length.toLocaleString('en'));
    return { label, toggle: button(`button.count.${tone}`, pick, mark(tone), label, count) };
  });
  const draw = (): void => {
    counts.forEach(({ label, toggle }) => withAttributes(toggle, { 'aria-pressed': String(picked === label) }));
    shown = sorted.filter(({ name, place, look }) =>
      (!picked || picked === look.label) && `${name} ${place}`.toLowerCase().includes(text));
    body.replaceChildren(shown.length === 0 ? el('p.empty', 'Nothing in this list matches.')
      : paged('ul.rows', shown, (row) => drawRow(lake, row)));
  };
  const filter = rows.length > SHORT_LIST && searchBox('Filter this list', (typed) => {
    text = typed.trim().toLowerCase();
    draw();
  });
  draw();
  const save = button('button.save', () => saveCsv(
    [rows[0].side, 'where', 'answer', 'access', 'tags', 'why'],
    shown.map(({ name, place, look, access, tags = [], why }) =>
      [name, place, look.label, access, tags.join('; '), why]),
    body.closest('details, section')?.querySelector('h2, .name')?.textContent ?? '',
  ), 'Save as CSV');
  const tools = el('div.tools', counts.map(({ toggle }) => toggle), filter, save);
  const isAnyBroken = sorted.some(({ look }) => look === LOOKS.broken);
  return el('div', tools, body, isAnyBroken && el('p.muted.rows-note', BROKEN));
}

function drawRow(lake: Lake, row: NamedRow): HTMLElement {
  const { label, tone } = row.look;
  const tags = row.tags?.map((tag) => el('span.tag', named(tag)));
  const details = el('details', el(
    'summary',
    badge(tone, label),
    el('span.cell', el('span.name', named(row.name)), el('span.muted', row.place)),
    el('span.cell', el('span', row.access, tags), el('span.muted', row.why)),
  ));
  const opened = (): Child => [
    row.paths && paged('ul.paths', row.paths(), (path) => drawPath(lake, path), 4),
    row.rows && accessList(lake, row.rows()),
  ];
  details.addEventListener('toggle', () => details.append(el('div.opened', opened())), { once: true });
  return details;
}
