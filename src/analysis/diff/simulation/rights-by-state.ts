import { onItsColumns } from './columns';
import { DeployState } from './history';
import { changingItemsOf } from './right-intervals';
import { SubjectHistories, SubjectHistory } from './subject-history';
import { Timeline } from './timeline';
import { isAccountOrWider } from '../../../catalog';
import { Basis, grantOf, Holders, Right, Subject } from '../../access';
import { Site } from '../../model';

/** One subject, and the rights on it, in the old templates and in the new ones. */
export interface Comparison {
  readonly old: Subject;
  readonly now: Subject;
  /** The rights before the deploy. */
  readonly held: readonly Right[];
  /** The rights that the new templates give. */
  readonly holds: readonly Right[];
  /** Both of those, and the rights that one side's grants would give on a table that only the other side has. */
  readonly given: readonly Right[];
  /** Whose rights these are. Undefined for everyone's. */
  readonly holders?: Holders;
}

interface SubjectSimulation {
  readonly timeline: Timeline;
  readonly histories: SubjectHistories;
  readonly comparison: Comparison;
  readonly history: SubjectHistory;
  /** The rights that are simulated. */
  readonly affected: readonly Right[];
}

/**
 * Returns a function that lists the rights which the old and new grants together would give in a deploy state.
 *
 * Most rights depend only on their own grant, so they are reused from the two sides. Two kinds must be evaluated again
 * in each state, because a deploy can mix the sides: an old grant by tags can match a new tag, and an old re-grant can
 * pass on a new share, or the other way round.
 */
export function rightsByState(simulation: SubjectSimulation): (state: DeployState) => Right[] {
  const { histories, history, affected, comparison: { old, now, holders } } = simulation;
  const tagGrants = new Set<Site>(histories.grantsByChangingTags(history, holders));
  const dependsOnTags = (right: Right): boolean => {
    const grant = grantOf(right);
    return tagGrants.size > 0 && (hasBasis(right, 'tag') || (grant !== undefined && tagGrants.has(grant)));
  };
  const reused = affected.filter((right) => !dependsOnTags(right));
  const evaluators = sitesToEvaluate(simulation, tagGrants, affected.filter(dependsOnTags))
    .filter((sites) => sites.length > 0)
    .map((sites) => histories.evaluatorFor(now, history, sites));

  return (state) => {
    const definition = history.definition
      ? state.items.find((item) => item.kind === 'object')?.site
      : now.definition ?? old.definition;
    // In this state the subject has been deleted, or has not been created yet.
    if (history.definition && !definition) return [];
    return onItsColumns([...reused, ...evaluators.flatMap((evaluate) => evaluate(state, definition))], definition);
  };
}

/** The grants to evaluate again in each state, with the shares and filters that they need. Each list is one lake. */
function sitesToEvaluate(
  { timeline, comparison, affected }: SubjectSimulation, tagGrants: ReadonlySet<Site>, byTags: readonly Right[],
): Site[][] {
  const isChanging = (right: Right): boolean => changingItemsOf(timeline, right, comparison.now).length > 0;
  const regrants = affected.filter((right) => hasBasis(right, 'share') && grantOf(right));
  const shares = regrants.length === 0 ? [] : comparison.given.filter(({ principal }) => isAccountOrWider(principal));
  const canMixSides = tagGrants.size > 0 || (regrants.some(isChanging) && shares.some(isChanging));
  if (!canMixSides) return [];

  const reasons = [...byTags, ...regrants, ...shares].flatMap(({ because }) => because);
  const sites = [...new Set([...tagGrants, ...reasons.map(({ site }) => site)])];
  // If an old share is wider than the new one, the model credits a re-grant to the old share alone. A second lake
  // without the old shares shows what the re-grant still gives once they are deleted.
  const oldShares = new Set<Site | undefined>(shares.filter((share) => comparison.held.includes(share)).map(grantOf));
  return [sites, sites.filter((site) => !oldShares.has(site))];
}

function hasBasis({ because }: Right, wanted: Basis): boolean {
  return because.some(({ basis }) => basis === wanted);
}
