import { remember } from '../../../catalog';
import { Problem, resourcePage, Rule } from '../../findings';
import { isResource, Lake, Resource } from '../../model';
import { Template, walkDependencies } from '../../template';
import { Fix } from '../../wording';

const IN_ONE_STACK: Fix = ['A grant waits for its role, so the role must not wait for the grant.', {
  inApp: 'Replace node.addDependency(grant) with grant.applyBefore(construct).',
  inTemplate: 'Remove one DependsOn from the cycle.',
}];
const ACROSS_NESTED_STACKS = 'Keep the grants in the parent stack, where they can wait for every nested one: '
  + 'link.grants.read(grantee, { scope: parentStack })';
const BESIDE_GRANTS = 'Remove one wait from the cycle. Keep settings, enforcements and grants in the parent stack, '
  + 'where they can wait for every nested one.';

export const dependencyCycle: Rule = {
  name: 'dependency-cycle',
  finds: 'A grant, enforcement, opt-in, tag association or catalog object that waits for itself, usually through a '
    + 'role or a nested stack. An error.',
  why: 'CloudFormation refuses the template, and the CDK only warns of it.',
  fix: 'Let the resource that uses the grant wait for it, and not its role.',
  page: resourcePage('lakeformation-principalpermissions'),
  *check(lake: Lake): Generator<Problem> {
    for (const [template, holders] of holdersIn(lake)) {
      const { cycle } = walkDependencies(holders.keys(), (id) => template.dependencies.of(id));
      const members = cycle?.flatMap((id) => holders.get(id) ?? []) ?? [];
      if (!cycle || members.length === 0) continue;
      const grants = new Set<unknown>(lake.grants);
      const grant = members.find((each) => grants.has(each));
      const forGrant = grant?.origin.template === template ? IN_ONE_STACK : ACROSS_NESTED_STACKS;
      const steps = [...cycle, cycle[0]].map((id) => template.source.authorsOf?.(id)?.constructPath ?? id);
      yield {
        severity: 'error',
        at: grant ?? members[0],
        message: `These resources wait for each other, so none can deploy: ${steps.join(' -> ')}.`,
        fix: grant ? forGrant : BESIDE_GRANTS,
      };
    }
  },
};

/** For each template, the lake's resources and the nested stacks that hold any, each with one: a grant if it can. */
function holdersIn(lake: Lake): Map<Template, Map<string, Resource>> {
  const holders = new Map<Template, Map<string, Resource>>();
  const { declared, associations, migration: { enforcements, optIns }, grants } = lake;
  for (const site of [...declared, ...associations, ...optIns, ...enforcements, ...grants].filter(isResource)) {
    let logicalId: string | undefined = site.origin.logicalId;
    let template: Template | undefined = site.origin.template;
    while (template && logicalId) {
      remember(holders, template, () => new Map<string, Resource>()).set(logicalId, site);
      logicalId = template.source.parent?.logicalId;
      template = template.parent;
    }
  }
  return holders;
}
