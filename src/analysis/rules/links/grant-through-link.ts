import { display } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { describeGrant, describeLink } from '../../wording';

export const grantThroughLink: Rule = {
  name: 'grant-through-link',
  finds: 'A table grant whose database is a link. An error.',
  why: 'Queries follow a link, but grants must name the shared database itself.',
  fix: "Name the target's catalog id and database.",
  page: guidePage('regranting-shared-resources'),
  *check(lake: Lake): Generator<Problem> {
    for (const grant of lake.knownGrants) {
      const link = lake.databaseLinkAround(grant, grant);
      // A grant on a table link in there is sound in itself, and that link has a finding of its own.
      if (!link || lake.linkNamedBy(grant, grant)) continue;
      const { catalogId, database } = link.target.object;
      const object = { ...grant.object, catalogId, database };
      yield {
        severity: 'error',
        at: grant,
        related: link,
        message: `${describeGrant(grant)}, but that database is ${describeLink(link)}. A grant does not follow a link to its tables.`,
        fix: [`Name the target instead, in a stack in ${display(link.target.region)}:`, { kind: 'rename', object }],
      };
    }
  },
};
