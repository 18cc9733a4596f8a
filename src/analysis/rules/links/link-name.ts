import { isLiteral, quote } from '../../../catalog';
import { Problem, Rule } from '../../findings';
import { isResource, Lake } from '../../model';
import { GLUE_KEYS } from '../../readers';
import { textAt } from '../../template';
import { describeLink, nameOf } from '../../wording';

export const linkName: Rule = {
  name: 'link-name',
  finds: 'A link with no name, or a hand-written one with other characters than letters, digits and underscores. A warning; advice if they are only hyphens.',
  why: 'Athena cannot use the name that CloudFormation makes up, and other characters need quoting in every query.',
  fix: 'Name it with lower-case letters, digits and underscores.',
  page: 'https://docs.aws.amazon.com/athena/latest/ug/tables-databases-columns-names.html',
  *check(lake: Lake): Generator<Problem> {
    for (const link of lake.links.filter(isResource)) {
      const keys = GLUE_KEYS[link.object.kind === 'table' ? 'table' : 'database'];
      const name = textAt(link.origin.properties, keys.name) ?? textAt(link.origin.properties, keys.input, 'Name');
      if (name === undefined) {
        const message = `The link ${nameOf(link)} has no name, and Athena cannot use the one that CloudFormation makes up.`;
        yield { severity: 'warning', at: link, message, fix: `Set ${keys.input}.Name.` };
      } else if (!link.marker && isLiteral(name) && /\W/.test(name)) {
        yield {
          severity: /[^\w-]/.test(name) ? 'warning' : 'info',
          at: link,
          message: `The name of ${describeLink(link)} must be quoted in every query, and some engines cannot use it.`,
          fix: `Name it ${quote(name.toLowerCase().replace(/\W/g, '_'))}, unless it must match its target's for a shared view.`,
        };
      }
    }
  },
};
