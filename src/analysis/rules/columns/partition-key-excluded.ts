import { listOf, quote, topColumn } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { nameOf } from '../../wording';

export const partitionKeyExcluded: Rule = {
  name: 'partition-key-excluded',
  finds: 'A partition key among the excluded columns of a grant or data filter. An error.',
  why: 'Partition keys cannot be hidden.',
  fix: 'Take it out of the list. If it must stay hidden, partition by something else.',
  page: guidePage('data-filtering-notes'),
  *check(lake: Lake): Generator<Problem> {
    for (const use of lake.uses) {
      const table = use.object.columns?.mode === 'exclude' ? lake.tableOf(use) : undefined;
      const keys = table?.partitionKeys.filter((key) => use.object.columns?.names.map(topColumn).includes(key)) ?? [];
      if (!table || keys.length === 0) continue;
      yield {
        severity: 'error',
        at: use,
        related: table,
        message: `${nameOf(use)} excludes ${listOf(keys.map(quote))}, but ${nameOf(table)} is partitioned by that, and a partition key cannot be hidden.`,
        fix: 'Take it out of the excluded columns. If it must stay hidden, partition the table by something else.',
      };
    }
  },
};
