import { hasGain, hasLoss } from '../../../../src/analysis/diff/diff';
import { enforcement, optIn, OWN, resource } from '../../../support/cloudformation';
import { App, compared, findingLines, retained, rightLine, stack, waiting } from '../../../support/diffs';
import { READ } from '../lake';

const Enforce = enforcement();
const NEW = { Sales: resource('Glue::Database', { CatalogId: OWN, DatabaseInput: { Name: 'sales' } }) };
const ENDED = 'warning iam-control-ended at Enforce';
const LOCKS_OUT = 'error rollback-locks-out at Enforce';

test.each<[string, App, App, string[], string]>([
  ['a database is enforced', {}, { Enforce }, [ENDED], 'loss'],
  ['one more table is', { Enforce: enforcement('a') }, { Enforce: enforcement('a', 'b') }, [ENDED], 'loss'],
  ['the rest of a database is', { Some: enforcement('a') }, { Enforce }, [ENDED], 'loss'],
  ['a database that the same deploy creates is', {}, { ...NEW, Enforce }, [], ''],
  ['an enforcement is renamed', { Old: Enforce }, { Enforce }, [], ''],
  ['one is removed', { ...NEW, Enforce }, NEW, ['info enforcement-removed at Enforce'], ''],
  ['a new grant comes first', {}, { READ, Enforce: waiting(Enforce, 'READ') }, [ENDED, LOCKS_OUT], 'gain loss'],
  ['it came in the deploy before', { READ }, { READ, Enforce }, [ENDED], 'loss'],
  ['it comes in an earlier stack', [{}, {}], [{ READ }, stack({ Enforce }, { after: [0] })], [ENDED], 'gain loss'],
  ['it comes with the database', {}, { ...NEW, READ, Enforce }, [], 'gain'],
  ['and only a table is enforced', {}, { ...NEW, READ, Enforce: enforcement('orders') }, [], 'gain'],
  ['a new grant comes in a later stack', [{}, {}], [{ Enforce }, stack({ READ }, { after: [0] })], [ENDED, 'warning access-gap at Enforce'], 'gain loss'],
  ['an old one lies there', [{}, { READ }], [{ Enforce }, stack({ READ }, { after: [0] })], [ENDED], 'loss'],
  ['a reader is opted in', { READ }, { READ, In: optIn('orders') }, ['info opted-in at In'], 'loss'],
  ['and out', { READ, In: optIn('orders') }, { READ }, ['warning opted-out at In'], 'gain'],
  ['an opt-in is retained', { READ, In: retained(optIn('orders')) }, { READ }, [], ''],
  ['one is widened', { READ, In: optIn('orders') }, { READ, All: optIn() }, ['info opted-in at All'], 'loss'],
  ['one is removed from what is enforced', { READ, Enforce, In: optIn('orders') }, { READ, Enforce }, [], ''],
  ['a format is not known', {}, { Enforce: { ...Enforce, Properties: { FormatVersion: '2' } } }, ['info not-modelled at Enforce'], ''],
])('%s', (_, before, after, findings, fails) => {
  const diff = compared(before, after);

  expect(findingLines(before, after)).toEqual(findings);
  expect([hasGain(diff) && 'gain', hasLoss(diff) && 'loss'].filter(Boolean).join(' ')).toBe(fails);
});

test("on a database of the app, the group's loss is real", () => {
  const { lost } = compared(NEW, { ...NEW, Enforce });

  expect(lost.map((each) => [rightLine(each), each.staysLive])).toEqual([[expect.stringMatching(/on sales\.\* to IAM_ALLOWED_PRINCIPALS/), false]]);
});
