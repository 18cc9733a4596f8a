// Set DIFF_RUNS for a longer run, and DIFF_SEED for other edits.
import fc from 'fast-check';
import { deployed, faultsOf, missed, missedInRollbacks, printedFor, randomFrom } from './oracle';
import { synthesized } from './synthesized';
import { circumstances, designs, trialOf } from './trials';
import { design, Design, newReader, Part, Stack, templatesOf, tidy } from '../../support/simulator';

const RUNS = Number(process.env.DIFF_RUNS ?? 150);
const seed = Number(process.env.DIFF_SEED ?? 13);
const ORDERS = 3;
jest.setTimeout(RUNS * 1000);

describe.each([
  ['hand-written templates', templatesOf, RUNS],
  ["this library's constructs", synthesized, Math.ceil(RUNS / 50)],
])('with %s', (_, write, numRuns) => {
  test('diff shows every right that differs at any step of a deploy, and raises every failure', () => {
    fc.assert(fc.property(designs, circumstances, (pair, given) => {
      const { cloud, after, intended, printed } = trialOf(pair, given, write);

      expect(missed(cloud, after, intended, printed, given.seed, ORDERS)).toEqual([]);
    }), { seed, numRuns });
  });

  test('a failure at any step, and its rollback, leave nothing that diff did not warn of', () => {
    fc.assert(fc.property(designs, circumstances, (pair, given) => {
      const { cloud, before, after, intended, printed } = trialOf(pair, given, write);

      expect(missedInRollbacks(cloud, before, after, intended, printed, given.seed)).toEqual([]);
    }), { seed, numRuns });
  });

  test('a printed series of deploys never fails, gives nobody more on the way, and ends with the new templates', () => {
    fc.assert(fc.property(designs, circumstances, (pair, given) => {
      const { cloud, before, after, intended, printed } = trialOf(pair, given, write);
      const own = printed.findings.map(({ deploys }) => deploys).filter((deploys) => deploys.length > 0);
      fc.pre(intended !== undefined && own.length > 0);
      // The text gives a finding's own series where there is one, and the joint series where there are more.
      const series = own.length === 1 ? own[0] : printed.deploys;

      expect(faultsOf(series, cloud, before, after, intended, printed, given.seed)).toEqual([]);
    }), { seed, numRuns: Math.ceil(numRuns / 3), maxSkipsPerRun: 1000 });
  });
});

describe('a rollback', () => {
  const given = { seed: 0, refusesDuplicates: false };
  const reading = (permissions: string[], retain?: Part['retain']) => templatesOf({
    parts: [
      { kind: 'role', name: 'Ann', isNamed: true, stack: 'Data' },
      { kind: 'grant', who: 'Ann', on: { kind: 'table', table: 'legacy.people', limit: {} }, permissions, retain, stack: 'Data' },
    ] as Part[],
    gone: [],
    retainsInner: false,
  });

  test.each([0, 1, 2])('puts an edited grant back after a failure at step %i', (step) => {
    const cloud = deployed(reading(['SELECT']), given)!;
    const trial = cloud.copy().deploy(reading(['INSERT']), randomFrom(0), undefined, step);

    expect(trial.troubles).toEqual(['The deploy fails: it is interrupted']);
    expect(trial.calls).toBe(step * 2);
    expect(trial.accounts.cells()).toEqual(cloud.accounts.cells());
  });

  test('of an edited grant that is retained revokes the old one too, and diff says so', () => {
    const [before, after] = [['SELECT'], ['SELECT', 'INSERT']].map((permissions) => reading(permissions, 'always'));
    const [cloud, printed] = [deployed(before, given)!, printedFor(before, after)];
    const missedBy = (told: typeof printed) => missedInRollbacks(cloud, before, after, undefined, told, 0);

    expect(missedBy(printed)).toEqual([]);
    expect(missedBy({ ...printed, findings: [] })).toContainEqual(expect.stringMatching(/^locked out: Ann SELECT/));
  });
});

describe('an edit that takes nothing from anyone raises nothing', () => {
  const options = { seed, numRuns: Math.ceil(RUNS / 3) };
  const given = { seed: 0, refusesDuplicates: true };

  function shuffled(old: Design, random: () => number): Design {
    const mixed = <T>(items: T[]) => items.map((item) => ({ item, at: random() })).sort((a, b) => a.at - b.at).map(({ item }) => item);
    const parts = mixed(old.parts).map((part): Part => ({
      ...part.kind === 'grant' ? { ...part, permissions: mixed(part.permissions) } : part,
      retain: random() < 0.2 ? 'on-deletion' : part.retain,
    }));
    return { ...old, parts: [...parts, { kind: 'bucket', name: 'logs', stack: 'Apps' }] };
  }

  function deployable(each: Design): Stack[] {
    const app = templatesOf(each);
    fc.pre(deployed(app, given) !== undefined);
    return app;
  }

  test('another order, other removal policies and an unrelated bucket', () => {
    fc.assert(fc.property(design, fc.nat(), (old, order) => {
      const [before, after] = [old, shuffled(old, randomFrom(order))].map(deployable);

      expect(deployed(before, given)!.deploy(after, randomFrom(order)).calls).toBe(0);
      expect(printedFor(before, after)).toEqual({ gained: [], lost: [], unplanned: [], findings: [], deploys: [], facts: [] });
    }), options);
  });

  test('a new reader', () => {
    fc.assert(fc.property(design, newReader, (old, parts) => {
      const { gained, ...rest } = printedFor(deployable(old), deployable(tidy({ ...old, parts: [...old.parts, ...parts] })));

      expect(rest).toEqual({ lost: [], unplanned: [], findings: [], deploys: [], facts: expect.anything() });
      expect(gained.filter(({ principal }) => principal.label !== 'role Newcomer')).toEqual([]);
    }), options);
  });
});
