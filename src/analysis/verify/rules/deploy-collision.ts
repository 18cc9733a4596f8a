import { describeObject } from '../../../catalog';
import { Problem, resourcePage, Rule } from '../../findings';
import { privilegesOf } from '../../model';
import { nameOf } from '../../wording';
import { Comparison } from '../comparison';
import { holderOf, privilegesOn, where } from '../describe-account';
import { revokes } from '../surplus';

export const deployCollision: Rule<Comparison> = {
  name: 'deploy-collision',
  finds: 'A grant or link that its stack does not hold yet, where its principal already holds something on the object, or its name is taken. An error.',
  why: 'The create fails, or the two become one grant that either owner can revoke.',
  fix: 'Import what is there, or give the resource the logical ID that it has.',
  page: resourcePage('lakeformation-principalpermissions'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      for (const { declared, live } of place.matcher.all) {
        for (const grant of declared.filter((each) => comparison.stateOf(each) === 'new')) {
          const held = live.filter((each) => revokes(grant, each));
          if (held.length === 0) continue;
          yield {
            severity: 'error',
            at: grant,
            message: `Deploying ${nameOf(grant)} would make a new grant, but in ${where(place)}, ${holderOf(grant, place)} already holds `
              + `${privilegesOn(held.map(privilegesOf), grant)}. `
              + 'The deploy would fail, or a later one would revoke both.',
            fix: 'If a stack holds that grant, keep it there under its logical ID. If not, bring it in with "cdk import", or revoke it first.',
          };
        }
      }
      for (const link of place.links) {
        if (comparison.stateOf(link) !== 'new' || link.conditions.length > 0 || !place.liveObject(link.object)) continue;
        yield {
          severity: 'error',
          at: link,
          message: `Deploying ${nameOf(link)} would make a new link, but ${describeObject(link.object)} already exists in ${where(place)}.`,
          fix: 'Give the link another name, or keep the logical ID that it has. To change its target, remove it in one deploy and add it in the next.',
        };
      }
    }
  },
};
