import { listOf } from '../../../catalog';
import { Problem, resourcePage, Rule } from '../../findings';
import { Lake } from '../../model';
import { textAt, TYPES, valueAt } from '../../template';
import { nameOf } from '../../wording';

const LISTS = ['CreateDatabaseDefaultPermissions', 'CreateTableDefaultPermissions'];

export const emptyDefaultsAppended: Rule = {
  name: 'empty-defaults-appended',
  finds: 'Data lake settings that append an empty list of default permissions. '
    + 'A warning; a note where `MutationType` is not stated.',
  why: 'APPEND merges lists, so an empty one is reported to clear nothing, and new databases and tables still go to '
    + '`IAM_ALLOWED_PRINCIPALS`.',
  fix: 'Use a `LakeEnforcedDefaults`, or clear the defaults in the console.',
  page: resourcePage('lakeformation-datalakesettings'),
  *check(lake: Lake): Generator<Problem> {
    for (const site of lake.resources(TYPES.settings)) {
      const { properties } = site.origin;
      const mutation = textAt(properties, 'MutationType');
      const emptied = LISTS.filter((key) => isEmptyList(valueAt(properties, key)));
      if (emptied.length === 0 || (mutation !== 'APPEND' && mutation !== undefined)) continue;
      const how = mutation ? 'under APPEND, which very likely clears' : 'with no MutationType, which may clear';
      yield {
        severity: mutation ? 'warning' : 'info',
        at: site,
        property: [emptied[0]],
        message: `${nameOf(site)} sets ${listOf(emptied)} to [] ${how} nothing, `
          + 'so IAM alone may still control new databases and tables.',
        fix: {
          inApp: 'Leave this out, and add a LakeEnforcedDefaults to the stack.',
          inTemplate: 'Clear both "Use only IAM access control" settings in the Lake Formation console. '
            + "Add CreateTableDefaultPermissions: [] to each database's DatabaseInput, and leave this out.",
        },
      };
    }
  },
};

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}
