import { iamGaps, iamProblem } from './iam-gaps';
import { describeObject } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Lake } from '../../model';

export const readerWithoutDataAccess: Rule = {
  name: 'reader-without-data-access',
  finds: 'A role or user that is granted data which Lake Formation hands out, and that lacks '
    + '`lakeformation:GetDataAccess` on `*`. A warning; advice if it cannot call `glue:GetTable` either, since its IAM '
    + 'is then likely attached elsewhere. `reader-iam` covers those who read through a link.',
  why: 'Engines get the credentials for registered data through that action, which takes no other resource than `*`.',
  fix: 'Allow it on `*`.',
  page: guidePage('access-control-underlying-data'),

  check: (lake: Lake): Problem[] => iamGaps(lake).filter(({ lacksDataAccess }) => lacksDataAccess).map((gap) =>
    iamProblem(lake, gap, `get the credentials for ${describeObject(gap.table.object)}`)),
};
