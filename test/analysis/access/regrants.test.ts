import fc from 'fast-check';
import { AccessModel } from '../../../src/analysis/access/model';
import { grantOf } from '../../../src/analysis/access/right';
import { objectsOf } from '../../../src/analysis/access/subjects';
import { check } from '../../../src/analysis/check';
import { siteKey } from '../../../src/analysis/model/site';
import { describeGrant } from '../../../src/analysis/wording';
import { modelOf } from '../../support/access';
import { OWN, PRODUCER } from '../../support/cloudformation';
import { CELLS, has, randomLake, templatesOf } from '../../support/random-lakes';

const reportedIn = (model: AccessModel) =>
  new Set(check(model.lake).findings.filter(({ rule }) => rule.startsWith('regrant-')).map(({ at }) => siteKey(at)));

test('check reports a re-grant exactly where the model says that it is not shared', () => {
  const seen = { reported: 0, quiet: 0 };
  fc.assert(fc.property(randomLake, (lake) => {
    const model = modelOf(...templatesOf(lake));
    const reported = reportedIn(model);

    for (const grant of model.lake.knownGrants) {
      const subject = model.subjects.at({ object: objectsOf(grant)[0], region: grant.region });
      const isUnshared = model.permissionsOn(subject).some((right) => grantOf(right) === grant
        && (right.obstacle === 'not-shared' || right.doubts.some(({ kind }) => kind === 'not-shared')));

      expect([describeGrant(grant), reported.has(siteKey(grant))]).toEqual([describeGrant(grant), isUnshared]);
      if (grant.place.account === OWN) seen[isUnshared ? 'reported' : 'quiet']++;
    }
  }), { seed: 7, numRuns: 300 });
  expect(Math.min(seen.reported, seen.quiet)).toBeGreaterThan(100);
});

test('a re-grant of a table is reported exactly where a separate evaluator finds one of its permissions unusable', () => {
  const seen = { reported: 0, quiet: 0 };
  const reader = `arn:aws:iam::${OWN}:role/cat`;
  const permissions = fc.subarray(['SELECT', 'INSERT', 'ALTER'], { minLength: 1, maxLength: 2 });
  fc.assert(fc.property(randomLake, permissions, (random, asked) => {
    const shares = random.grants.filter(({ by, to }) => by === PRODUCER && to === OWN);
    const regrant = {
      kind: 'table' as const, database: 'sales', table: 'orders', permissions: asked, by: OWN, to: reader,
    };
    const lake = { ...random, administrator: null, grants: [...shares, regrant] };
    const isUsable = (permission: string) => CELLS.some((cell) =>
      cell.permission === permission && cell.database === 'sales' && cell.table === 'orders' && has(lake, reader, cell, true));

    const isReported = reportedIn(modelOf(...templatesOf(lake))).size > 0;
    expect(isReported).toBe(!asked.every(isUsable));
    seen[isReported ? 'reported' : 'quiet']++;
  }), { seed: 8, numRuns: 400 });
  expect(Math.min(seen.reported, seen.quiet)).toBeGreaterThan(30);
});
