import { readerWithoutDataAccess } from '../../../../src/analysis/rules/readers/reader-without-data-access';
import {
  allTables, association, columns, database, grant, location, roleArn, source, table, tagged, testCases,
} from '../../../support/cloudformation';
import { allow, deny, role } from '../../../support/iam';
import { convertingStream, GOVERNED, ifOn, salesDatabase, TO_IAM, WITH_CONDITION } from '../../../support/workloads';

const GLUE = allow('glue:Get*');
const ACCESS = 'lakeformation:GetDataAccess';
const READER = { ...GOVERNED, R: role('analyst', [GLUE]), G: grant(table('sales', 'orders'), ['SELECT']) };
const HYBRID = { ...READER, Near: location('arn:aws:s3:::lake/sales', { HybridAccessEnabled: true }) };
const holding = (...statements: object[]) => ({ ...READER, R: role('analyst', [GLUE, ...statements]) });

testCases(readerWithoutDataAccess, [
  ['a reader', ['warning at G', /credentials for table 'sales.orders'.*Allow lakeformation:GetDataAccess on \*/], READER],
  ['the action on an ARN', 'warning at G', holding(allow(ACCESS, { Resource: 'arn:aws:s3:::lake/*' }))],
  ['the action denied', 'warning at G', holding(allow(ACCESS), deny('lakeformation:*'))],
  ['two grants of one role', 'warning at G', { ...READER, G: grant(columns('sales', 'orders', ['id']), ['SELECT']), H: READER.G }],
  ['a writer of all tables', 'warning at G', { ...READER, G: grant(allTables('sales'), ['INSERT']) }],
  ['a reader by tags', 'warning at G', { ...READER, A: association(database('sales'), ['gold']), G: grant(tagged('TABLE'), ['SELECT']) }],
  ["a table under its database's location", 'warning at G',
    { ...READER, Db: salesDatabase({ LocationUri: 's3://lake/sales' }), G: grant(table('sales', 'returns'), ['SELECT']) }],
  ['a hybrid location, under a table that IAM does not hold', 'warning at G', HYBRID],
  ['a role with no IAM here', 'info at G', { ...READER, R: role('analyst') }],

  ['the action by a wildcard', 'clean', holding(allow('lakeformation:Get*'))],
  ['a policy that is not among the inputs', 'clean',
    { ...READER, R: role('analyst', [GLUE], { ManagedPolicyArns: ['arn:aws:iam::444455556666:policy/readers'] }) }],
  ['a statement under the condition of the location', 'clean',
    source({ ...holding(ifOn(allow(ACCESS))), Location: { ...GOVERNED.Location, Condition: 'On' } }, {}, WITH_CONDITION)],
  ['only DESCRIBE', 'clean', { ...READER, G: grant(table('sales', 'orders'), ['DESCRIBE']) }],
  ['data that is not registered', 'clean', { ...READER, Location: location('arn:aws:s3:::lake/hr') }],
  ['a nearer location in hybrid mode', 'clean', { ...HYBRID, Db: salesDatabase({ CreateTableDefaultPermissions: undefined }) }],
  ['a table that is left to IAM', 'clean', { ...READER, Db: salesDatabase({ CreateTableDefaultPermissions: TO_IAM }) }],
  ['a stream that reads only the schema', 'clean', { ...READER, S: convertingStream({}, { RoleARN: roleArn('analyst') }) }],
]);
