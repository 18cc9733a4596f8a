import { Problem, resourcePage, Rule } from '../../findings';
import { Lake } from '../../model';
import { isPresent, textAt, TYPES, valueAt } from '../../template';
import { nameOf } from '../../wording';

export const settingsReplace: Rule = {
  name: 'settings-replace',
  finds: 'Data lake settings with `MutationType: REPLACE`, or with administrators and no `MutationType`. A warning.',
  why: 'REPLACE removes every administrator of the account and Region who is not listed. AWS does not state the default, and stacks without one are reported to do the same.',
  fix: 'Set `MutationType: APPEND`, or acknowledge that this stack owns the whole list.',
  page: resourcePage('lakeformation-datalakesettings'),
  *check(lake: Lake): Generator<Problem> {
    for (const site of lake.resources(TYPES.settings)) {
      const mutation = textAt(site.origin.properties, 'MutationType');
      const isUnstated = mutation === undefined && isPresent(valueAt(site.origin.properties, 'Admins'));
      if (mutation !== 'REPLACE' && !isUnstated) continue;
      yield {
        severity: 'warning',
        at: site,
        property: ['MutationType'],
        message: `${nameOf(site)} ${isUnstated ? 'sets no MutationType, so it may remove' : 'removes'} every data lake administrator that it does not list.`,
        fix: 'Set MutationType to APPEND, which adds to each list and clears none. '
          + 'If this stack owns the whole list, acknowledge this finding.',
      };
    }
  },
};
