import { append, groupBy } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Grant, isResource, Lake } from '../../model';
import { Template, walkDependencies } from '../../template';
import { nameOf } from '../../wording';

/** About where stacks are reported to start failing. It is no quota. */
const MANY = 10;

export const unorderedGrants: Rule = {
  name: 'unordered-grants',
  finds: `${MANY} or more grants in one template that can all be made at once. Advice.`,
  why: 'Grants made in parallel can fail with `ConcurrentModificationException`.',
  fix: 'Chain them with `DependsOn`.',
  page: guidePage('troubleshooting'),
  *check(lake: Lake): Generator<Problem> {
    for (const [template, grants] of groupBy(lake.grants.filter(isResource), ({ origin }) => origin.template)) {
      const wave = largestWave(template, new Map(grants.map((grant) => [grant.origin.logicalId, grant])));
      if (wave.length < MANY) continue;
      yield {
        severity: 'info',
        at: wave[0],
        message: `${nameOf(wave[0])} and ${wave.length - 1} other grants wait for none of each other, and Lake Formation can fail grants that are made at once.`,
        fix: {
          inApp: 'Make them with a LakeFormationGrantSet, which applies them in turn.',
          inTemplate: 'Give each a DependsOn on the one before.',
        },
      };
    }
  },
};

/** The most grants that have the same number of grants before them, and so can start together. */
function largestWave(template: Template, grants: ReadonlyMap<string, Grant>): Grant[] {
  const depths = new Map<string, number>();
  const waves = new Map<number, Grant[]>();
  for (const id of walkDependencies(grants.keys(), (each) => template.dependencies.of(each)).order) {
    const depth = template.dependencies.of(id).reduce((deepest, other) => Math.max(deepest, depths.get(other) ?? 0), 0);
    const grant = grants.get(id);
    depths.set(id, grant ? depth + 1 : depth);
    if (grant) append(waves, depth, grant);
  }
  return [...waves.values()].reduce((largest, wave) => wave.length > largest.length ? wave : largest, []);
}
