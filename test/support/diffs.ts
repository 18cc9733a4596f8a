// Compares plain templates, for the tests of `diff`.
import { source } from './cloudformation';
import { diff, Diff } from '../../src/analysis/diff/diff';
import { idOf } from '../../src/analysis/model/site';
import { factsOf, Sensitivity } from '../../src/analysis/review';
import { TemplateSource } from '../../src/analysis/template/source';
import { labelOf, labelOfSubject, wordParts } from '../../src/analysis/wording';
import { accessCell } from '../../src/cli/output/access-rows';
import { DIFF_FORMATS } from '../../src/cli/output/diff';
import { Verdict } from '../../src/cli/output/diff-rows';

/** The resources of one stack, or a list of stacks. A stack is its resources, or what `stack` returns. */
export type App = object | object[];

/** A stack that deploys after those at some positions of its list, and has more sections than its resources. */
export function stack(
  Resources: object, { after = [] as number[], sections = {}, ...where }: Partial<TemplateSource> & { after?: number[]; sections?: object } = {},
) {
  return source(Resources, { deploysAfter: after.map((index) => `Stack${index}`), ...where }, sections);
}

function sourcesOf(app: App): TemplateSource[] {
  return [app].flat().map((each, index) => {
    const { body, ...where } = 'body' in each ? each as TemplateSource : source(each);
    return { ...where, body: JSON.parse(JSON.stringify(body)), file: `Stack${index}`, stackName: `Stack${index}` };
  });
}

export function between(before: TemplateSource[], after: TemplateSource[]): Diff {
  const [old, now] = [before, after].map((templates) => ({ templates, accounts: [], nameOf: ({ file }: TemplateSource) => file }));
  return diff(old, now);
}

export const compared = (before: App, after: App) => between(sourcesOf(before), sourcesOf(after));

/** "severity rule at logicalId" for each finding. */
export function findingLines(before: App, after: App): string[] {
  return compared(before, after).findings.map(({ severity, rule, at }) => `${severity} ${rule} at ${idOf(at)}`);
}

export function rightLine({ subject, right }: Diff['gained'][0]): string {
  const holder = labelOf(right.principal);
  return `${accessCell(right)} on ${labelOfSubject(subject)}${holder === 'role analyst' ? '' : ` to ${holder}`}`;
}

/** "gain during: SELECT on sales.orders" for each right that the deploy gives or takes beside the templates. */
export function unplannedLines(before: App, after: App): string[] {
  return compared(before, after).unplanned.map((each) => `${each.kind} ${each.when}: ${rightLine(each)}`);
}

export function stepsOf(before: App, after: App, rule: string): string[] {
  const { fix, at } = compared(before, after).findings.find((each) => each.rule === rule)!;
  return wordParts(fix, at);
}

export const waiting = (resource: object, ...DependsOn: string[]) => ({ ...resource, DependsOn });
export const retained = (resource: object) => ({ ...resource, DeletionPolicy: 'Retain' });

/** What the command prints, given no options but `--details`. */
export function printedAs(format: string, result: Diff, more: Partial<Verdict> = {}) {
  const facts = factsOf(result, new Sensitivity(result, []));
  return [...DIFF_FORMATS.get(format)!(result, { failsOn: [], hasDetails: true, facts, ...more })].join('');
}
