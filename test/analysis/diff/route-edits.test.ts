// `diff` misses no way to the data that an edit of IAM or storage opens or closes, by the independent evaluator.
// To search further, set ROUTE_EDITS to a number of edits, and perhaps LAKE_SEED.
import fc from 'fast-check';
import { hasGain, hasLoss } from '../../../src/analysis/diff';
import { between } from '../../support/diffs';
import {
  accountOf, fullName, inEveryWorld, Lake, namesIn, outcomeOf, principalsOf, readsOf, templatesOf, wiredLake, World,
} from '../../support/random-lakes';

const numRuns = Number(process.env.ROUTE_EDITS ?? 60);
const seed = Number(process.env.LAKE_SEED ?? 22);

const without = <T>(list: readonly T[] = [], index: number) => list.filter((_, at) => at !== index % list.length);
const edited = <T>(list: readonly T[], index: number, edit: (item: T) => Partial<T>) =>
  list.map((item, at) => at === index % list.length ? { ...item, ...edit(item) } : item);

/** Each takes something away. The other way round, it adds that. */
const EDITS: Array<(lake: Lake, a: number, b: number) => Partial<Lake>> = [
  ({ identities }, a, b) => ({ identities: edited(identities, a, ({ statements }) => ({ statements: without(statements, b) })) }),
  ({ identities }, a) => ({ identities: edited(identities, a, () => ({ statements: [] })) }),
  ({ identities }) => ({ identities: identities.map((each) => ({ ...each, managedPolicies: [] })) }),
  ({ identities }) => ({ identities: identities.map((each) => ({ ...each, boundary: undefined })) }),
  ({ identities }) => ({ identities: identities.map((each) => ({ ...each, groups: each.groups && [] })) }),
  ({ buckets }, a, b) => ({ buckets: edited(buckets, a, ({ policy }) => ({ policy: without(policy, b) })) }),
  ({ locations }, a) => ({ locations: without(locations, a) }),
];

/** Who reads each table past its permissions, and whose queries work. */
function waysIn(lake: Lake, world: World, principals: string[]) {
  return principals.flatMap((principal) => [
    ...lake.tables.flatMap((table) => readsOf(lake, world, principal, table)
      .filter(({ route, columns }) => route === 'files' && columns.length > 0).map(() => `${principal} reads the files of ${fullName(table)}`)),
    ...(/:(role|user)\//.test(principal) ? namesIn(lake, accountOf(principal)) : [])
      .filter(({ name, table }) => outcomeOf(lake, world, { principal, name }) === 'works'
        && readsOf(lake, world, principal, table).some(({ route }) => route === 'grant'))
      .map(({ table }) => `${principal} queries ${fullName(table)}`),
  ]);
}

/** The ways that one lake surely has, and the other surely lacks. */
function onlyIn(lake: Lake, other: Lake) {
  const principals = [...new Set([lake, other].flatMap(principalsOf))];
  return principals.flatMap((principal) => {
    const [own, others] = [lake, other].map((each) => inEveryWorld((world) => waysIn(each, world, [principal]), { outside: false }));
    return own[0].filter((way) => own.every((ways) => ways.includes(way)) && !others.some((ways) => ways.includes(way)));
  });
}

test('a way that opens is a gain, and one that closes is a loss', () => {
  let changes = 0;
  fc.assert(fc.property(wiredLake, fc.nat(EDITS.length - 1), fc.nat(20), fc.nat(20), (lake, edit, a, b) => {
    const other = { ...lake, ...EDITS[edit](lake, a, b) };
    const [closed, opened] = [onlyIn(lake, other), onlyIn(other, lake)];
    const [forth, back] = [[lake, other], [other, lake]].map(([old, now]) => between(templatesOf(old), templatesOf(now)));
    changes += Math.min(1, closed.length + opened.length);

    expect({
      lossUnseen: hasLoss(forth) ? [] : closed,
      gainUnseen: hasGain(forth) ? [] : opened,
      lossUnseenBack: hasLoss(back) ? [] : opened,
      gainUnseenBack: hasGain(back) ? [] : closed,
    }).toEqual({ lossUnseen: [], gainUnseen: [], lossUnseenBack: [], gainUnseenBack: [] });
  }), { seed, numRuns, unbiased: true, endOnFailure: true });

  expect(changes).toBeGreaterThan(numRuns / 10);
});
