import { AccessModel } from '../../access';
import { guidePage, Problem, Rule } from '../../findings';
import { Database, Lake } from '../../model';
import { nameOf } from '../../wording';

const KEY = 'CreateTableDefaultPermissions';

export const iamOnlyDefault: Rule = {
  name: 'iam-only-default',
  finds: 'A database that holds table links and has no `CreateTableDefaultPermissions`, where no settings among the '
    + "inputs replace the account's default. A warning if the links are hand-written; advice if they are this "
    + "library's.",
  why: "Under an account's first settings, its new tables are given to `IAM_ALLOWED_PRINCIPALS`.",
  fix: 'Set `CreateTableDefaultPermissions` to `[]` on the database.',
  page: guidePage('change-settings'),
  *check(lake: Lake): Generator<Problem> {
    const reported = new Set<Database>();
    for (const link of lake.links.filter(({ object }) => object.kind === 'table')) {
      const database = lake.databaseAround(link);
      if (database?.tableDefault !== 'unset' || reported.has(database)) continue;
      const model = AccessModel.of(lake);
      const control = model.defaultFor(model.subjects.otherTablesOf(database));
      if (control !== 'unset' && control !== 'iam') continue;
      reported.add(database);
      yield {
        severity: link.marker ? 'info' : 'warning',
        at: database,
        related: link,
        message: `${nameOf(database)} holds a table link (${nameOf(link)}) and sets no ${KEY}, `
          + "so under an account's first settings IAM alone controls what is in it.",
        fix: {
          inApp: 'Use a TableLinkDatabase, or a CfnDatabase with createTableDefaultPermissions: [].',
          inTemplate: `Add ${KEY}: [] to its DatabaseInput.`,
        },
      };
    }
  },
};
