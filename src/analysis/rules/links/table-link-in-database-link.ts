import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { describeLink } from '../../wording';

export const tableLinkInDatabaseLink: Rule = {
  name: 'table-link-in-database-link',
  finds: 'A table link whose database is a link. An error.',
  why: 'Glue does not create a table link through a database link.',
  fix: 'Put it in an ordinary local database.',
  page: guidePage('resource-links-glue-apis'),
  *check(lake: Lake): Generator<Problem> {
    for (const link of lake.links) {
      const around = lake.databaseLinkAround(link, link);
      if (!around) continue;
      yield {
        severity: 'error',
        at: link,
        message: `The table ${describeLink(link)} is inside the database ${describeLink(around)}, where Glue cannot create it.`,
        fix: ['Put it in an ordinary database:', {
          inApp: "database: new TableLinkDatabase(stack, 'Links', { databaseName: 'links' }).database",
          inTemplate: 'set DatabaseName to an AWS::Glue::Database that has no TargetDatabase.',
        }],
      };
    }
  },
};
