import { jsonOfLists, mapped, rightRecord, siteRecord } from './access-records';
import { inOrder } from './access-rows';
import { factLines, headline } from './diff-facts';
import { findingsText, stepsOf } from './diff-findings';
import { diffMarkdown } from './diff-markdown';
import { plannedSections, reasonsToFail, unplannedSections, Verdict } from './diff-rows';
import { diffSarif } from './diff-sarif';
import { sectionsText } from './review-layout';
import { reasonsCell, Section } from './review-rows';
import { Deploy, Diff, Item } from '../../analysis/diff';
import { withStagesFolded } from '../../analysis/review';
import { wordFix, wordParts } from '../../analysis/wording';

function* table(sections: readonly Section[], title: string = ''): Generator<string> {
  if (sections.length === 0) return;
  yield title;
  yield* sectionsText(sections, [' ', 'RESOURCE', 'CATALOG', 'ACCESS', 'BECAUSE OF'], (row, marks) =>
    [row.sign ?? '', row.resource, row.place, row.access + marks, reasonsCell(row)]);
  yield '\n';
}

function* text(whole: Diff, verdict: Verdict): Generator<string> {
  const diff = withStagesFolded(whole);
  const { facts, hasDetails } = verdict;
  yield `${headline(diff, facts)}\n`;
  yield* factLines(facts);
  const rest = [
    ...hasDetails ? table(plannedSections(diff)) : [],
    ...hasDetails ? table(unplannedSections(diff), 'Unplanned: where the account can differ from the templates.\n') : [],
    ...findingsText(diff),
    ...reasonsToFail(diff, verdict).map((reason) => `Failed. ${reason.replace(/`/g, '')}\n`),
  ];
  if (rest.length > 0) yield `\n${rest.join('').trimEnd()}\n`;
}

function deployRecord({ templates, without, unretained, keeping }: Deploy): object {
  const records = (items: readonly Item[]): object[] => items.map(({ site }) => siteRecord(site));
  return { templates, without: records(without), unretained: records(unretained), keeping: records(keeping) };
}

function json(diff: Diff, { facts }: Verdict): Iterable<string> {
  const { gained, lost, unplanned, findings, deploys } = diff;
  const steps = stepsOf(diff);
  return jsonOfLists({
    facts: mapped(facts, ({ kind, isSensitive, subjects, text: what, stages }) => ({ kind, isSensitive, subjects, text: what, stages })),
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

export const DIFF_FORMATS = new Map<string, (diff: Diff, verdict: Verdict) => Iterable<string>>([
  ['text', text],
  ['json', json],
  ['markdown', diffMarkdown],
  ['sarif', diffSarif],
]);
