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

export const dependencyCycle: Rule = {
  name: 'dependency-cycle',
  finds: 'A grant that waits for itself, usually through its role. An error.',
  why: 'CloudFormation refuses the template, and the CDK only warns of it.',
  fix: 'Let the resource that uses the grant wait for it, and not its role.',
  page: resourcePage('lakeformation-principalpermissions'),
  *check(lake: Lake): Generator<Problem> {
    for (const [template, holders] of grantHolders(lake)) {
      const { cycle } = walkDependencies(holders.keys(), (id) => template.dependencies.of(id));
      const member = cycle?.find((id) => holders.has(id));
      const grant = member && holders.get(member);
      if (!cycle || !grant) continue;
      const steps = [...cycle, cycle[0]].map((id) => template.source.authorsOf?.(id)?.constructPath ?? id);
      yield {
        severity: 'error',
        at: grant,
        message: `These resources wait for each other, so none can deploy: ${steps.join(' -> ')}.`,
        fix: grant.origin.template === template ? IN_ONE_STACK : ACROSS_NESTED_STACKS,
      };
    }
  },
};

/** For each template, the resources that are grants or nested stacks with grants, each with one such grant. */
function grantHolders(lake: Lake): Map<Template, Map<string, Resource>> {
  const holders = new Map<Template, Map<string, Resource>>();
  for (const grant of lake.grants.filter(isResource)) {
    let logicalId: string | undefined = grant.origin.logicalId;
    let template: Template | undefined = grant.origin.template;
    while (template && logicalId) {
      remember(holders, template, () => new Map<string, Resource>()).set(logicalId, grant);
      logicalId = template.source.parent?.logicalId;
      template = template.parent;
    }
  }
  return holders;
}
