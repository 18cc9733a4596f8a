import { counted } from './formatting';
import { Reviewed, Section, sectionsOf } from './review-rows';
import { Diff, UnplannedChange } from '../../analysis/diff';
import { Fact } from '../../analysis/review';

/** What the command's options make of a diff. */
export interface Verdict {
  /** Those of --fail-on that the change meets. */
  readonly failsOn: readonly string[];
  readonly isStrict?: boolean;
  /** Whether the text is to list every right after the facts. */
  readonly hasDetails?: boolean;
  readonly hasSensitiveTags?: boolean;
  readonly facts: readonly Fact[];
}

const FAILURES: Record<string, string> = {
  gain: 'Someone gains access',
  loss: 'Someone loses access',
  sensitive: 'Someone does or may gain sensitive data',
};

const UNPLANNED_NOTES = {
  gain: { during: 'only during the deploy', after: 'left by the deploy, though no template gives it' },
  loss: { during: 'only during the deploy', after: 'the new templates give it, but the deploy can leave it out' },
};

function sectionsIn({ models }: Diff, items: readonly Reviewed[]): Section[] {
  return sectionsOf(items, [models.after, models.before]);
}

/** What the two sides' templates differ in. */
export function plannedSections(diff: Diff, sign?: Reviewed['sign'], arrange: typeof sectionsOf = sectionsOf): Section[] {
  const stays = 'what gives it stays deployed, so nothing is revoked';
  const { gained, lost } = diff.brief;
  const items = [
    ...lost.map((loss): Reviewed => ({ ...loss, sign: '-', note: loss.staysLive ? stays : undefined })),
    ...gained.map((gain): Reviewed => ({ ...gain, sign: '+' })),
  ];
  return arrange(items.filter((item) => item.sign === (sign ?? item.sign)), [diff.models.after, diff.models.before]);
}

export function unplannedSections(diff: Diff, sign?: Reviewed['sign']): Section[] {
  const items = shownUnplanned(diff).map(({ kind, when, ...holding }): Reviewed =>
    ({ ...holding, sign: kind === 'gain' ? '+' : '-', note: UNPLANNED_NOTES[kind][when] }));
  return sectionsIn(diff, items.filter((item) => item.sign === (sign ?? item.sign)));
}

/** Gaps are told by their findings, since one edited wildcard has a gap on every table. */
function shownUnplanned({ brief: { unplanned } }: Diff): UnplannedChange[] {
  return unplanned.filter(({ kind, when }) => kind === 'gain' || when === 'after');
}

/** A sentence for each reason to fail. It holds no text from the inputs. */
export function reasonsToFail({ findings }: Diff, { failsOn, isStrict }: Verdict): string[] {
  const described = (severity: string): string | undefined => {
    const rules = findings.filter((finding) => finding.severity === severity).map(({ rule }) => rule);
    return rules.length === 0 ? undefined : `${counted(rules.length, severity)} (${[...new Set(rules)].join(', ')})`;
  };
  const [errors, warnings] = [described('error'), isStrict && described('warning')];
  return [
    ...errors ? [`It has ${errors}.`] : [],
    ...failsOn.map((what) => `${FAILURES[what]}, and \`--fail-on ${what}\` is set.`),
    ...warnings ? [`It has ${warnings}, and \`--strict\` is set.`] : [],
  ];
}
