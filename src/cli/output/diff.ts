import { jsonOfLists, mapped, rightRecord, siteRecord } from './access-records';
import { inOrder } from './access-rows';
import { findingsText, stepsOf } from './diff-findings';
import { diffMarkdown } from './diff-markdown';
import { NO_OPTIONS, plannedSections, reasonsToFail, summary, unplannedSections, Verdict } from './diff-rows';
import { diffSarif } from './diff-sarif';
import { sectionsText } from './review-layout';
import { reasonsCell, Section } from './review-rows';
import { Deploy, Diff, Item } from '../../analysis/diff';
import { wordFix, wordParts } from '../../analysis/wording';

function* table(sections: readonly Section[], title: string = ''): Generator<string> {
  if (sections.length === 0) return;
  yield title;
  yield* sectionsText(sections, [' ', 'RESOURCE', 'CATALOG', 'ACCESS', 'BECAUSE OF'], (row, marks) =>
    [row.sign ?? '', row.resource, row.place, row.access + marks, reasonsCell(row)]);
  yield '\n';
}

function* text(diff: Diff, verdict: Verdict = NO_OPTIONS): Generator<string> {
  yield* table(plannedSections(diff));
  yield* table(unplannedSections(diff), 'Unplanned: where the account can differ from the templates.\n');
  yield* findingsText(diff);
  const reasons = reasonsToFail(diff, verdict);
  if (reasons.length > 0) yield `Failed. ${reasons.join(' ').replace(/`/g, '')}\n`;
  yield `${summary(diff)}\n`;
}

function deployRecord({ templates, without, unretained, keeping }: Deploy): object {
  const records = (items: readonly Item[]): object[] => items.map(({ site }) => siteRecord(site));
  return { templates, without: records(without), unretained: records(unretained), keeping: records(keeping) };
}

function json(diff: Diff): Iterable<string> {
  const { gained, lost, unplanned, findings, deploys } = diff;
  const steps = stepsOf(diff);
  return jsonOfLists({
    gained: mapped(inOrder(gained), ({ subject, right }) => rightRecord(subject, right)),
    lost: mapped(inOrder(lost), ({ subject, right, staysLive }) => ({ ...rightRecord(subject, right), staysLive })),
    unplanned: mapped(inOrder(unplanned), ({ subject, right, kind, when }) => ({
      ...rightRecord(subject, right),
      change: kind,
      when,
    })),
    findings: mapped(findings, ({ rule, severity, at, message, fix, deploys: own }) => ({
      rule,
      severity,
      ...siteRecord(at),
      message,
      fix: wordFix(fix, at),
      steps: wordParts(fix, at),
      deploys: own.map(deployRecord),
    })),
    deploys: deploys.map((deploy, index) => ({ step: steps[index], ...deployRecord(deploy) })),
  });
}

export const DIFF_FORMATS = new Map<string, (diff: Diff, verdict?: Verdict) => Iterable<string>>([
  ['text', text],
  ['json', json],
  ['markdown', diffMarkdown],
  ['sarif', diffSarif],
]);
