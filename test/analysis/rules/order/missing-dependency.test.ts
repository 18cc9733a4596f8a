import { missingDependency } from '../../../../src/analysis/rules/order/missing-dependency';
import {
  admins, association, database, filter, grant, location, ordersTable, ordinaryDatabase, resource, roleArn, settings,
  source, tableLink, tag, testCases, WIRED,
} from '../../../support/cloudformation';
import { dataLocation } from '../../../support/workloads';

const Db = ordinaryDatabase('sales');
const G = grant(database('sales'), ['DESCRIBE']);
const LOCATIONS = { Far: location('arn:aws:s3:::lake'), Near: location('arn:aws:s3:::lake/sales/') };
const P = grant(dataLocation('arn:aws:s3:::lake/sales/orders'), ['DATA_LOCATION_ACCESS']);

testCases(missingDependency, [
  ['a link by name', ['warning at See', /Add Link to its DependsOn/], WIRED],
  ['a table, whose database comes with it', 'warning at F', { Db, Table: { ...ordersTable(), DependsOn: 'Db' }, F: filter() }],
  ['a tag, in an association', 'warning at A', { T: tag('gold'), A: association(database('a'), ['gold']) }],
  ['the database of a table link', 'warning at L', { Db, L: tableLink('sales') }],
  ['a role by name', 'warning at G', { Role: resource('IAM::Role', { RoleName: 'analyst' }), G }],
  ['a prefix of two locations', ['warning at P', /Add Near to its DependsOn/], { ...LOCATIONS, P }],
  ['a prefix that waits for either', 'clean', { ...LOCATIONS, P: { ...P, DependsOn: 'Far' } }],
  ['a prefix that another template registers too', 'clean', { Near: LOCATIONS.Near, P }, { Far: LOCATIONS.Far }],
  ['a prefix that only starts alike', 'clean', { L: location('arn:aws:s3:::lake/sale'), P }],
  ['an indirect wait', 'clean', { Db, Between: resource('SNS::Topic', { Name: { 'Fn::Sub': '${Db}' } }), G: { ...G, DependsOn: ['Between'] } }],
  ['another template', 'clean', { Db }, { G }],
  ['one that may not exist', 'clean', { Db: { ...Db, Condition: 'Create' }, G }],
]);

describe('the settings that make the deploy role an administrator', () => {
  const S = settings(admins(roleArn('deployer')));
  const deployed = (resources: object, role = 'deployer') => source(resources, { deployRoleArn: roleArn(role) });
  testCases(missingDependency, [
    ['two grants that do not wait', 'warning at G', deployed({ S, G, P })],
    ['a grant that waits', 'clean', deployed({ S, G: { ...G, DependsOn: 'S' } })],
    ['another administrator', 'clean', deployed({ S, G }, 'other')],
  ]);
});
