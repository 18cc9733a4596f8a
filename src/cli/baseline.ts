import { existsSync } from 'node:fs';
import { IsChecked } from './baseline-scope';
import { baselineText, readBaseline } from './input/baseline-file';
import { InputError } from './input-error';
import { counted } from './output/formatting';
import { checkWritable, saveWhole } from './output/saved-file';
import { printable, Terminal } from './terminal';
import { Baseline, BaselineEntry, entriesOf, Finding } from '../analysis/findings';
import { listOf } from '../catalog';

export const BASELINE_OPTIONS = {
  'baseline': { type: 'string', value: '<file>', help: 'Fail only on findings that are not in it. Made if missing' },
  'update-baseline': { type: 'boolean', help: 'Accept all findings, and drop the entries that are gone' },
} as const;

/** A finding that a baseline does not accept in full. */
export interface NewFinding extends Finding {
  /** The part that is new, where the rest is accepted. */
  readonly notAccepted?: readonly BaselineEntry[];
}

export interface Sifted {
  readonly findings: readonly NewFinding[];
  readonly accepted: readonly Finding[];
  /** The entries that were checked, and match no finding. */
  readonly gone: readonly BaselineEntry[];
}

/** The baseline that a command was given. */
export class BaselineFile {
  /** It fails before any other work is done, and on any file that writing a baseline would destroy. */
  public static open(values: { 'baseline'?: string; 'update-baseline'?: boolean }): BaselineFile | undefined {
    const { baseline: file, 'update-baseline': isUpdate = false } = values;
    if (file === undefined && !isUpdate) return undefined;
    if (!file || file === '-') throw new InputError('--baseline needs the name of a file, such as accepted.json.');
    const entries = existsSync(file) ? readBaseline(file) : undefined;
    if (isUpdate || !entries) checkWritable(file, 'baseline');
    return new BaselineFile(file, entries, isUpdate);
  }

  private constructor(
    private readonly file: string, private readonly entries: readonly BaselineEntry[] | undefined,
    private readonly isUpdate: boolean,
  ) {}

  /**
   * Writes the file if it is new or is to be updated, and tells the new findings from the accepted ones.
   * Undefined for the run that creates it unasked, so that a misspelled name accepts nothing.
   */
  public apply(findings: readonly Finding[], isChecked: IsChecked, { stderr }: Terminal): Sifted | undefined {
    if (this.entries && !this.isUpdate) return sift(findings, new Baseline(this.entries), isChecked);

    // It is read again, since it may have been written or edited while the accounts were read.
    const old = new Baseline(existsSync(this.file) ? readBaseline(this.file) : []);
    const entries = findings.flatMap(entriesOf).map((entry) => ({ ...entry, reason: old.takeReason(entry) }));
    const kept = old.leftOver.filter((entry) => !isChecked(entry));
    saveWhole(this.file, 'baseline', baselineText([...entries, ...kept]));
    stderr.write(`Wrote ${printable(this.file)}, which accepts ${counted(findings.length, 'finding')} from now on.\n`);
    if (kept.length > 0) {
      const places = printable(listOf([...new Set(kept.map(({ environment }) => environment))]));
      stderr.write(`Kept ${counted(kept.length, 'line')} that this run could not check, in ${places}. `
        + 'Delete any that no longer apply.\n');
    }
    return this.isUpdate ? { findings: [], accepted: findings, gone: [] } : undefined;
  }
}

function sift(findings: readonly Finding[], baseline: Baseline, isChecked: IsChecked): Sifted {
  const fresh: NewFinding[] = [];
  const accepted: Finding[] = [];
  for (const finding of findings) {
    const entries = entriesOf(finding);
    const notAccepted = entries.filter((entry) => !baseline.take(entry));
    if (entries.length > 0 && notAccepted.length === 0) {
      accepted.push(finding);
      continue;
    }
    const severity = finding.severity === 'info' && finding.isWatched ? 'warning' : finding.severity;
    fresh.push({ ...finding, severity, notAccepted: notAccepted.length < entries.length ? notAccepted : undefined });
  }
  return { findings: fresh, accepted, gone: baseline.leftOver.filter(isChecked) };
}
