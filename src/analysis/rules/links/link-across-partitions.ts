import { partitionOf, spansPartitions } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { describeLink } from '../../wording';

export const linkAcrossPartitions: Rule = {
  name: 'link-across-partitions',
  finds: 'A link whose target is in another partition, such as China or GovCloud. A warning, since no page of AWS says what happens.',
  why: 'A target has no field for a partition, and accounts do not span them.',
  fix: "Make the link in the target's partition.",
  page: guidePage('setup-cross-region-access'),
  *check(lake: Lake): Generator<Problem> {
    for (const link of lake.links) {
      const [here, there] = [link.region, link.target.region];
      if (!spansPartitions(here, there)) continue;
      yield {
        severity: 'warning',
        at: link,
        message: `The ${describeLink(link)} is in ${here}, and its target is in ${there}, which is in partition ${partitionOf(there)}.`,
        fix: `Correct the target's Region, or make the link in ${partitionOf(there)}.`,
      };
    }
  },
};
