import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { describeLink, describeLocated } from '../../wording';

export const linkChain: Rule = {
  name: 'link-chain',
  finds: 'A link to a link, or to itself. An error.',
  why: 'Glue creates it, but follows only the first link.',
  fix: 'Point it at the final target.',
  page: guidePage('resource-links-about'),
  *check(lake: Lake): Generator<Problem> {
    for (const link of lake.links) {
      const next = lake.linkNamedBy(link.target, link) ?? lake.databaseLinkAround(link.target, link);
      if (!next) continue;
      if (next === link) {
        yield {
          severity: 'error',
          at: link,
          message: `The ${describeLink(link)} points at itself.`,
          fix: "Give the target its owner's catalog id or its Region, or give the link another name.",
        };
        continue;
      }
      const table = next.target.object.table ?? link.target.object.table;
      const target = { ...next.target, object: { ...next.target.object, kind: link.object.kind, table } };
      yield {
        severity: 'error',
        at: link,
        message: `The ${describeLink(link)} points at ${describeLink(next)}, and Glue follows only the first link.`,
        fix: [`Point it at ${describeLocated(target)}:`, { kind: 'retarget', target }],
      };
    }
  },
};
