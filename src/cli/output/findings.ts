import { counted, findingHeading, jsonText } from './formatting';
import { describeMigration } from './migration';
import { Renderer, ReportedFinding, Result } from './result';
import { renderSarif } from './sarif';
import { BaselineEntry, Severity, Tally } from '../../analysis/findings';
import { wrapAfter } from '../../analysis/wording';
import { printable } from '../terminal';

const COLOURS: Record<Severity, number> = { error: 31, warning: 33, info: 36 };
const UNDER_LABEL = ' '.repeat('  Fix: '.length);

const renderText: Renderer = (result, { colour }) => {
  const entry = ({
    template, line, severity, rule, logicalId, constructPath, message, fix, notAccepted = [],
  }: ReportedFinding): string => [
    findingHeading(
      `${template}${line === undefined ? '' : `:${line}`}`,
      `${colour ? `\x1b[1;${COLOURS[severity]}m${severity}\x1b[0m` : severity} ${rule}`,
      logicalId === undefined ? undefined : constructPath ?? logicalId,
    ),
    wrapAfter('  ', printable(message), '  '),
    ...notAccepted.map((each) => wrapAfter('  New: ', printable(describeEntry(each)), UNDER_LABEL)),
    `${wrapAfter('  Fix: ', printable(fix), UNDER_LABEL)}\n\n`,
  ].join('\n');
  return `${result.findings.map(entry).join('')}${describeMigration(result.migration ?? [])}${summarize(result)}\n`;
};

function describeEntry({ principal, permission, resource, detail }: BaselineEntry): string {
  return [principal, permission, resource, detail].filter(Boolean).join(', ');
}

function summarize({ findings, acknowledged, baseline, migration, summary }: Result): string {
  const { templates, links, grants, environments } = summary;
  const of = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  const tally = [
    counted(of('error'), 'error'),
    counted(of('warning'), 'warning'),
    ...of('info') > 0 ? [counted(of('info'), 'note')] : [],
    ...acknowledged.length > 0 ? [`${acknowledged.length} acknowledged`] : [],
    ...baseline ? [`${baseline.accepted.length} accepted by the baseline`] : [],
  ];
  const contents = (key: keyof Tally): string => `${counted(links[key], 'link')} and ${counted(grants[key], 'grant')}`;
  const inputs = templates === 0 && environments ? '' : ` in ${counted(templates, 'template')}`;
  const lines = [`Checked ${contents('checked')}${inputs}: ${tally.join(', ')}.`];
  if (baseline?.gone.length) {
    const gone = counted(baseline.gone.length, 'line');
    lines.push(`No finding matches ${gone} of the baseline. --update-baseline drops such lines.`);
  }
  if (links.unjudged + grants.unjudged > 0 && templates > 0) {
    const sources = migration ? '--stack-name, --parameter and more inputs' : '--parameter, --account and --region';
    lines.push(`${contents('unjudged')} could not be fully judged, because of values that only a deployment knows. `
      + `${sources} give them.`);
  }
  if (environments) {
    const { checked, partlyChecked, notChecked } = environments;
    const groups = Object.entries({ 'Read': checked, 'Read only in part': partlyChecked, 'Not checked': notChecked });
    for (const [title, names] of groups) if (names.length > 0) lines.push(`${title}: ${printable(names.join(', '))}`);
  }
  return lines.map((line) => wrapAfter('', line, '  ')).join('\n');
}

export const FORMATS = new Map<string, Renderer>([['text', renderText], ['json', jsonText], ['sarif', renderSarif]]);
