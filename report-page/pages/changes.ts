import { findingList, totalOf } from './findings';
import { ChangeRow, Changes, FactRow, Mention } from '../../src/analysis/report/data';
import { Child, el, linkTo } from '../dom';
import { badge, counted, heading, named, paged, section } from '../parts';

export function changesPage(changes: Changes): Child {
  const { old, headline, facts, rows, findings } = changes;
  const list = (title: string, kind: ChangeRow['kind']): Child => {
    const own = rows.filter((row) => row.kind === kind);
    return own.length > 0 && section(title, paged('ul.cards', own, drawChange, 20));
  };
  return [
    heading('Old and new', 'What changed', ['Since ', named(old), '. ', headline]),
    facts.length > 0 && section('In short', paged('ul.cards', facts, drawFact, 20)),
    totalOf(findings) > 0 && section('To review before the deploy', findingList(findings, 'diff')),
    list('Each right that is gained', 'gain'),
    list('Each right that is lost', 'loss'),
  ];
}

const MARKS: Readonly<Record<string, [style: string, label: string]>> = {
  '!': ['no', 'Sensitive'], '+': ['gain', '+ Gained'], '-': ['loss', '− Lost'], '~': ['cannot-tell', 'Changed'],
};

function drawFact({ mark, about, text, stages }: FactRow): Child {
  const [style, label] = MARKS[mark];
  return el('p.card-head', el(`span.badge.${style}`, label), el('strong', about), el('span', text), stages !== '' && el('span.muted', stages));
}

function drawChange({ kind, access, isSure, notes, principals, resources, leftOut }: ChangeRow): Child {
  const mentions = (title: string, page: string, all: readonly Mention[]): HTMLElement =>
    el('div', el('p.kind', title), paged('ul.plain', all, ({ name, place, position, tagged }) => [
      position === undefined ? named(name) : linkTo([page, position], named(name)),
      place && el('span.muted', ` ${place} `),
      tagged && el('span.tag', named(tagged)),
    ], 6));
  return [
    el(
      'p.card-head',
      el(`span.badge.${kind}`, kind === 'gain' ? '+ Gained' : '− Lost'),
      !isSure && badge('cannot-tell', 'Cannot tell'),
      el('strong', access),
    ),
    el('div.pair', mentions('Who', 'principal', principals), mentions('On', 'resource', resources)),
    leftOut > 0 && el('p.muted', `And on ${counted(leftOut, 'more resource')}, which "lakelinks diff" lists.`),
    notes.map((note) => el('p.muted', `Note: ${note}.`)),
  ];
}
