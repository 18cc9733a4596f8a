import { sourcesOf } from './cloudformation';
import { AccessModel } from '../../src/analysis/access/model';
import { listAccess } from '../../src/analysis/listing';
import { readLake } from '../../src/analysis/readers/read-lake';
import { parseTypedName, subjectsNamed } from '../../src/analysis/search';
import { labelOf, labelOfSubject } from '../../src/analysis/wording';
import { accessCell, inOrder } from '../../src/cli/output/access-rows';

export const modelOf = (...inputs: object[]) => AccessModel.of(readLake(sourcesOf(inputs)));

/** "role analyst: SELECT on sales.orders" for each row of the access table. */
export function accessLines(inputs: object[], { resource = undefined as string | undefined, implicit = false } = {}) {
  const model = modelOf(...inputs);
  const subjects = resource === undefined ? undefined : subjectsNamed(model, parseTypedName(resource));
  return inOrder(listAccess(model, { subjects, implicit }))
    .map(({ subject, right }) => `${labelOf(right.principal)}: ${accessCell(right)} on ${labelOfSubject(subject)}`);
}
