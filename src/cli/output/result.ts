import {
  BaselineEntry, Finding, isAcknowledgedInTemplate, isAcknowledgedInTree, Report, RuleEntry, Severity, Tally,
} from '../../analysis/findings';
import { fileOf, isResource, Resource } from '../../analysis/model';
import { textAt } from '../../analysis/template';
import { DatabaseProgress } from '../../analysis/verify/progress';
import { Survey } from '../../analysis/verify/survey';
import { constructsBehind, wordFix } from '../../analysis/wording';
import { placeName } from '../../catalog';
import { NewFinding, Sifted } from '../baseline';
import { InputSource } from '../input/document';
import { EXIT } from '../terminal';

/** A finding as every format reports it. These keys are the JSON output, which programs rely on. */
export interface ReportedFinding {
  readonly rule: string;
  readonly severity: Severity;
  /** For a finding that is about no resource, an account and Region, with no line or logical ID. */
  readonly template: string;
  readonly line?: number;
  readonly logicalId?: string;
  readonly constructPath?: string;
  readonly message: string;
  readonly fix: string;
  /** The part that is new, where a baseline accepts the rest. */
  readonly notAccepted?: readonly BaselineEntry[];
}

/** The accounts and Regions that `verify` was to read, or that snapshots hold. */
interface Environments {
  readonly checked: readonly string[];
  readonly partlyChecked: readonly string[];
  readonly notChecked: readonly string[];
}

export interface Result {
  readonly findings: readonly ReportedFinding[];
  readonly acknowledged: readonly ReportedFinding[];
  readonly summary: { readonly templates: number; readonly links: Tally; readonly grants: Tally; readonly environments?: Environments };
  /** Where one is in force: the findings that it accepts, and its entries that match none. */
  readonly baseline?: { readonly accepted: readonly ReportedFinding[]; readonly gone: readonly BaselineEntry[] };
  /** Only `verify` has it. */
  readonly migration?: readonly DatabaseProgress[];
}

interface RenderOptions {
  readonly colour: boolean;
  readonly rules: readonly RuleEntry[];
}

export type Renderer = (result: Result, options: RenderOptions) => string;

export function exitCodeOf(findings: ReadonlyArray<{ readonly severity: Severity }>, isStrict?: boolean): number {
  return findings.some(({ severity }) => severity === 'error' || (isStrict && severity === 'warning')) ? EXIT.findings : EXIT.clean;
}

/** @param sift applies a baseline to the findings that are not acknowledged */
export function resultOf(
  report: Report, sources: readonly InputSource[], environments?: Environments,
  sift?: (findings: readonly Finding[]) => Sifted | undefined,
): Result {
  const { findings, links, grants } = report;
  const isAcknowledged = (finding: Finding): boolean => {
    const acknowledges = isResource(finding.at) && sourceOf(finding.at).acknowledges;
    return isAcknowledgedInTemplate(finding) || Boolean(acknowledges && isAcknowledgedInTree(finding, acknowledges));
  };
  const open = findings.filter((finding) => !isAcknowledged(finding));
  const sifted = sift?.(open);
  return {
    findings: inOrder(sifted?.findings ?? open),
    acknowledged: inOrder(findings.filter(isAcknowledged)),
    baseline: sifted && { accepted: inOrder(sifted.accepted), gone: sifted.gone },
    summary: { templates: sources.length, links, grants, environments },
  };
}

/** The analyser hands back the sources that it was given. */
function sourceOf({ origin }: Resource): InputSource {
  return origin.template.source as InputSource;
}

/** By template and line, and then those that are about an account. */
function inOrder(findings: readonly Finding[]): ReportedFinding[] {
  const reported = findings.map(toReported);
  const inTemplates = reported.filter(({ line }) => line !== undefined)
    .sort((a, b) => a.template === b.template ? Number(a.line) - Number(b.line) : a.template < b.template ? -1 : 1);
  return [...inTemplates, ...reported.filter(({ line }) => line === undefined)];
}

function toReported({ rule, severity, at, property, message, fix, notAccepted }: NewFinding): ReportedFinding {
  const words = { message, fix: wordFix(fix, at), notAccepted };
  if (!isResource(at)) return { rule, severity, template: fileOf(at), ...words };
  const { template, logicalId } = at.origin;
  const inside = property ? ['Properties', ...property] : [];
  const line = sourceOf(at).document.lineOf([...template.pathOf(logicalId), ...inside]);
  const constructPath = constructsBehind(at)[0] ?? textAt(template.resources, logicalId, 'Metadata', 'aws:cdk:path');
  return { rule, severity, template: fileOf(at), line, logicalId, constructPath, ...words };
}

export function environmentsOf({ readings, unread }: Survey): Environments {
  const read = readings.filter(({ catalog }) => catalog);
  return {
    checked: read.filter(({ isComplete }) => isComplete).map(placeName),
    partlyChecked: read.filter(({ isComplete }) => !isComplete).map(placeName),
    notChecked: unread.map(placeName),
  };
}
