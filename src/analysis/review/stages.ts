import { Names } from './names';
import { groupBy, listOf } from '../../catalog';
import { Diff, DiffFinding } from '../diff';
import { constructsBehind, stageOf } from '../wording';

/** The same diff, with one finding for each cause, and for those that differ only in their Stage. */
export function withStagesFolded(diff: Diff): Diff {
  const names = new Names([diff.models.after.lake, diff.models.before.lake]);
  const keyOf = (finding: DiffFinding): unknown => {
    const { rule, severity, at, message } = finding;
    const stage = stageOf(at);
    if (stage === undefined) return finding;
    return JSON.stringify([rule, severity, constructsBehind(at), message]).replaceAll(`${stage}/`, '')
      .replace(/\b\d{12}\b/g, (account) => names.ofAccount(account));
  };
  const findings = [...groupBy(diff.brief.findings, keyOf).values()].flatMap((same) => {
    const [first] = same;
    const own = same.filter(({ at }) => stageOf(at) === stageOf(first.at));
    const others = [...new Set(same.flatMap(({ at }) => stageOf(at) ?? []))].slice(1);
    return others.length === 0 ? same : own.map((each) => ({ ...each, message: `${each.message} The same in ${listOf(others)}.` }));
  });
  // Copying the diff would build its full lists.
  return Object.create(diff, { findings: { value: findings }, brief: { value: { ...diff.brief, findings } } });
}
