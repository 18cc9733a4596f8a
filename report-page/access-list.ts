import { button, Child, el, searchBox, withAttributes } from './dom';
import { grouped, Lake } from './lake';
import { badge, mark, named, paged, RECIPIENT, Tone } from './parts';
import { drawPath } from './path-drawing';
import { Row } from './rows';
import { Standing, STANDINGS } from '../src/analysis/report/data';

interface NamedRow extends Row {
  readonly name: string;
  readonly place: string;
}

const LOOKS: Readonly<Record<Standing, { readonly label: string; readonly tone: Tone }>> = {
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
  if (row.side === 'resource') {
    const { name, kind, place } = view.resources[row.position];
    return { ...row, name: kind === 'link' ? `link ${name}` : name, place };
  }
  const { name, account = '', isRecipient } = view.principals[row.position];
  return { ...row, name, place: isRecipient ? RECIPIENT : account };
}

/** Rows by their standings, with a count of each that also picks it, and a filter for a long list. */
export function accessList(lake: Lake, rows: readonly Row[], nobody: string = ''): HTMLElement {
  if (rows.length === 0) return el('p.empty', nobody);
  const sorted = rows.map((row) => withName(lake, row)).sort((a, b) => byName.compare(a.name, b.name));
  const byStanding = grouped(sorted, ({ standing }) => standing);
  const body = el('div');
  let picked: Standing | undefined;
  let text = '';

  const counts = STANDINGS.filter((standing) => byStanding.has(standing)).map((standing) => {
    const pick = (): void => {
      picked = picked === standing ? undefined : standing;
      draw();
    };
    const { label, tone } = LOOKS[standing];
    const count = el('strong', byStanding.get(standing)?.length.toLocaleString('en'));
    return { standing, toggle: button(`button.count.${tone}`, pick, mark(tone), label, count) };
  });
  const draw = (): void => {
    counts.forEach(({ standing, toggle }) => withAttributes(toggle, { 'aria-pressed': String(picked === standing) }));
    const shown = STANDINGS.flatMap((standing) => picked && picked !== standing ? [] : byStanding.get(standing) ?? [])
      .filter(({ name, place }) => `${name} ${place}`.toLowerCase().includes(text));
    body.replaceChildren(shown.length === 0 ? el('p.empty', 'Nothing in this list matches.')
      : paged('ul.rows', shown, (row) => drawRow(lake, row)));
  };
  const filter = rows.length > SHORT_LIST && searchBox('Filter this list', (typed) => {
    text = typed.trim().toLowerCase();
    draw();
  });
  draw();
  const tools = el('div.tools', counts.map(({ toggle }) => toggle), filter);
  return el('div', tools, body, byStanding.has('broken') && el('p.muted.rows-note', BROKEN));
}

function drawRow(lake: Lake, row: NamedRow): HTMLElement {
  const { label, tone } = LOOKS[row.standing];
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
