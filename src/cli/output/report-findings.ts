import { siteRecord } from './access-records';
import { ReportedFinding } from './result';
import { Diff } from '../../analysis/diff';
import { FindingList, FindingRow } from '../../analysis/report';
import { wordParts } from '../../analysis/wording';

/** Nobody reads more, and one mistake that is made for every role would otherwise be most of the file. */
export const MAX_FINDINGS = 1000;

export function checkFindings(findings: readonly ReportedFinding[]): FindingList {
  return listed(findings.map(({ severity, rule, template, line, logicalId, constructPath, message, fix }) => {
    const where = placeText(line === undefined ? template : `${template}:${line}`, constructPath ?? logicalId);
    return { severity, rule, where, message, fix: [fix] };
  }));
}

export function diffFindings({ findings }: Diff): FindingList {
  return listed(findings.map(({ severity, rule, at, message, fix }) => {
    const { template, logicalId, constructPath } = siteRecord(at);
    return { severity, rule, where: placeText(template, constructPath ?? logicalId), message, fix: wordParts(fix, at) };
  }));
}

function placeText(file: string, name: string | undefined): string {
  return name === undefined ? file : `${name} in ${file}`;
}

function listed(rows: readonly FindingRow[]): FindingList {
  const [errors, warnings, notes] = ['error', 'warning', 'info']
    .map((wanted) => rows.filter(({ severity }) => severity === wanted));
  return {
    shown: [...errors, ...warnings, ...notes].slice(0, MAX_FINDINGS),
    counts: { error: errors.length, warning: warnings.length, info: notes.length },
  };
}
