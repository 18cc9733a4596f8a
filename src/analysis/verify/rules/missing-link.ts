import { names } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { isLink } from '../../model';
import { describeLink, describeLocated } from '../../wording';
import { Comparison, isSettled } from '../comparison';
import { orHidden, where } from '../describe-account';

export const missingLink: Rule<Comparison> = {
  name: 'missing-link',
  finds: 'A declared link that is not there, or that leads somewhere else. An error; a warning if its stack does not hold it yet.',
  why: "CloudFormation does not notice a dropped link, and cannot change a link's target in place.",
  fix: 'Remove the link in one deploy and add it in the next.',
  page: guidePage('resource-links-glue-apis'),
  *check(comparison: Comparison): Generator<Problem> {
    const fix = 'If the template has changed, deploy it. If not, remove the link and its grants in one deploy, and add them in the next.';
    for (const place of comparison.places) {
      for (const link of place.links.filter((each) => isSettled(each) && each.conditions.length === 0)) {
        const [live, subject] = [place.liveObject(link.object), `In ${where(place)}, ${describeLink(link)}`];
        if (comparison.stateOf(link) === 'new') {
          if (!live) yield { severity: 'warning', at: link, message: `${subject} is not deployed yet.`, fix: 'Deploy the stack.' };
        } else if (!live) {
          yield { severity: place.reading.isComplete ? 'error' : 'warning', at: link, message: `${subject} does not exist.${orHidden(place.reading)}`, fix };
        } else if (!isLink(live) || (isSettled(link.target) && isSettled(live.target) && names(live.target, link.target) === 'different')) {
          const actual = isLink(live) ? `leads to ${describeLocated(live.target)}` : `is an ordinary ${link.object.kind}`;
          yield { severity: 'error', at: link, message: `${subject} should lead to ${describeLocated(link.target)}, but ${actual}.`, fix };
        }
      }
    }
  },
};
