import { LinkStop } from './follow-links';
import { Located, Principal } from '../../../catalog';
import { Link } from '../../model';
import { Links } from '../links';
import { bestOf } from '../merging';
import { AccessModel } from '../model';
import { Reason } from '../right';
import { DescribeStep, LinkStep, PathQuestion } from '../step';
import { Subject } from '../subjects';

const reasonOf = (site: Link | undefined): Reason[] => site ? [{ basis: 'link', site }] : [];

export function linkStep(link: Link): LinkStep {
  const answer = link.conditions.length === 0 && !link.isImported ? 'yes' : 'cannot-tell';
  const { object: { catalogId: account }, region } = link;
  const isElsewhere = link.isImported;
  return { piece: 'link', cause: 'followed', answer, account, region, link, because: reasonOf(link), isElsewhere };
}

export function describeStep(model: AccessModel, principal: Principal, link: Link): DescribeStep {
  const { answer, held } = bestOf(Links.of(model).sightOf(principal, link));
  const { object: { catalogId: account }, region } = link;
  return { piece: 'describe', answer, account, region, link, held, because: held.flatMap(({ because }) => because) };
}

export function stoppedStep({ object, region }: Located, { at: link, cause, outcome }: LinkStop): LinkStep {
  const account = object.catalogId;
  return { piece: 'link', cause, answer: 'no', account, region, link, outcome, because: reasonOf(link) };
}

export function noSuchNameStep(model: AccessModel, { named: { region }, account }: PathQuestion, meant: Subject): LinkStep {
  const link = Links.of(model).to(meant).find((each) => each.object.catalogId === account && each.region === region);
  return { piece: 'link', cause: 'no-such-name', answer: 'no', account, region, meant, link, because: reasonOf(link) };
}

/**
 * Athena needs a link to another account's data and Spark does not, and another app may make one.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/resource-links-about.html
 */
export function noLinkStep(account: string, meant: Subject): LinkStep {
  return { piece: 'link', cause: 'no-link', answer: 'cannot-tell', account, region: meant.region, meant, because: [] };
}
