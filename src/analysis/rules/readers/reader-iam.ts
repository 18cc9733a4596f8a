import { iamGaps, iamProblem } from './iam-gaps';
import { describeObject } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';
import { describeLink } from '../../wording';

export const readerIam: Rule = {
  name: 'reader-iam',
  finds: 'A role or user that is granted a table, and whose IAM keeps it from querying that: by a Deny, by its '
    + 'permissions boundary, or because its policies are all among the inputs and lack an action or an ARN. An error where '
    + 'a Deny or a boundary stops a `grants` call, and otherwise a warning; '
    + 'advice if it has neither `glue:GetTable` nor `lakeformation:GetDataAccess` at all, since its IAM is then likely '
    + 'attached elsewhere.',
  why: 'A query needs IAM as well as Lake Formation permissions, on both the link and its target, and on the catalog and '
    + 'database above each.',
  fix: 'Add the statements that the finding lists.',
  page: guidePage('cross-account-read-data'),

  check: (lake: Lake): Problem[] => iamGaps(lake).filter(({ lacksDataAccess }) => !lacksDataAccess).map((gap) =>
    iamProblem(lake, gap, gap.link ? `read through ${describeLink(gap.link)}` : `query ${describeObject(gap.grant.object)}`)),
};
