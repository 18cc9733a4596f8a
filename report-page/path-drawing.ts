import { el } from './dom';
import { Lake, Path, withStage } from './lake';
import { KINDS, mark, named, principalLink, resourceLink } from './parts';
import { PathStep, Verdict } from '../src/analysis/report/data';

const TITLES: Readonly<Record<PathStep['piece'], string>> = {
  'describe': 'Grant on the link',
  'link': 'Link',
  'object': 'Target',
  'target-grant': 'Grant',
  'share': 'Share',
  'column': 'Columns',
  'iam': 'IAM',
  'key': 'Key',
  'storage': 'Storage',
  'location': 'Location',
  'view': 'View',
  'files': 'Files in S3',
};

const STATES: Readonly<Record<Verdict, string>> = {
  'yes': 'In place',
  'cannot-tell': 'Cannot tell',
  'no': 'Broken here',
};

/** The principal, each piece on its way, and the resource, joined by lines. */
export function drawPath(lake: Lake, { principal, resource, link, steps }: Path): HTMLElement {
  const { resources } = lake.view;
  const piece = ({ piece: kind, answer, text, source, fix }: PathStep): HTMLElement => el(
    `li.piece.${answer}`,
    el('span.state', mark(answer), STATES[answer]),
    el('strong', TITLES[kind]),
    el('span', text),
    fix && el('span.step-fix', `Fix: ${fix}`),
    source && el('span.source', named(source)),
  );
  return el(
    'figure',
    link !== undefined
      && el('figcaption', 'Through the link ', resourceLink(lake, link), ` in ${withStage(resources[link])}`),
    el(
      'ol.path',
      el('li.end', el('span.kind', 'Principal'), principalLink(lake, principal)),
      steps.map(piece),
      el('li.end', el('span.kind', KINDS[resources[resource].kind]), resourceLink(lake, resource)),
    ),
  );
}
