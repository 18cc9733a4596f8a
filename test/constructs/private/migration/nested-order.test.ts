import { NestedStack, Stack } from 'aws-cdk-lib';
import fc from 'fast-check';
import { DeployRoleAdministrator, LakeDatabase, LakeEnforcedDefaults, LakeEnforcement } from '../../../../src';
import { newRole, newStack, reportedIn, warningsIn } from '../../../support/apps';
import { awaitedBy, resourcesOf } from '../../../support/templates';

/** A parent, two stacks nested in it, and one nested in the first of those. */
function templates(): Stack[] {
  const parent = newStack();
  const x = new NestedStack(parent, 'X');
  return [parent, x, new NestedStack(parent, 'Y'), new NestedStack(x, 'Inner')];
}

const place = fc.nat(3);
const layouts = fc.record({
  administrator: place,
  defaults: fc.uniqueArray(place, { maxLength: 2 }),
  databases: fc.array(fc.record({ grants: place, enforcement: place, optIn: fc.boolean(), enforceFirst: fc.boolean() }),
    { minLength: 1, maxLength: 3 }),
});

test('no layout of grants, opt-ins and enforcements has a cycle', () => {
  fc.assert(fc.property(layouts, ({ administrator, defaults, databases }) => {
    const stacks = templates();
    new DeployRoleAdministrator(stacks[administrator], 'Admin');
    for (const index of defaults) new LakeEnforcedDefaults(stacks[index], 'Defaults');
    databases.forEach(({ grants, enforcement, optIn, enforceFirst }, index) => {
      const database = LakeDatabase.named(`db${index}`);
      const steps = [
        () => database.grants.read(newRole(stacks[grants], `Reader${index}`), { optIn }),
        () => new LakeEnforcement(stacks[enforcement], `Enforce${index}`, { database }),
      ];
      for (const step of enforceFirst ? steps.reverse() : steps) step();
    });

    for (const resources of stacks.map((stack) => resourcesOf(stack))) {
      const nested = Object.keys(resources).filter((id) => resources[id].Type === 'AWS::CloudFormation::Stack');
      expect(nested.filter((id) => awaitedBy(resources, id).has(id))).toEqual([]);
    }
  }), { seed: 1, numRuns: 30, endOnFailure: true });
});

test('an enforcement in a nested stack waits for the grants in its parent', () => {
  const [parent, x] = templates();
  const database = LakeDatabase.named('marts');
  database.grants.read(newRole(parent));
  new LakeEnforcement(x, 'Enforce', { database });

  expect(reportedIn(parent)).toEqual([]);
  expect(resourcesOf(parent)[parent.getLogicalId(x.nestedStackResource!)].DependsOn)
    .toContainEqual(expect.stringMatching(/^LakeGrant/));
});

test("of two that need each other's stack first, one warns", () => {
  const [parent, x, y] = templates();
  for (const [name, grants, enforcement] of [['a', x, y], ['b', y, x]] as const) {
    const database = LakeDatabase.named(name);
    database.grants.read(newRole(grants));
    new LakeEnforcement(enforcement, 'Enforce', { database });
  }

  expect(warningsIn(parent)).toEqual([expect.stringMatching(/cannot wait for the grants.* in Eu\/Y/)]);
});

test('a cycle through nested stacks with no grant is an error', () => {
  const [parent, x, y] = templates();
  new LakeEnforcement(x, 'Enforce', { database: LakeDatabase.named('a') }).node.addDependency(newRole(y));
  new LakeEnforcement(y, 'Enforce', { database: LakeDatabase.named('b') }).node.addDependency(newRole(x));

  expect(reportedIn(parent)).toContainEqual(expect.stringMatching(/^(error|fatal) .*dependency-cycle/));
});
