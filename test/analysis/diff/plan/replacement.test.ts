import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { REPLACEMENTS } from '../../../../src/analysis/diff/plan/replacement';
import { TYPES } from '../../../../src/analysis/template/types';
import { OWN, resource as declared } from '../../../support/cloudformation';
import { findingLines } from '../../../support/diffs';

// The CDK CLI ships the service specification that `cdk diff` tells replacements by.
const file = path.join(path.dirname(require.resolve('aws-cdk/package.json')), 'db.json.gz');
const { resource, typeDefinition } = JSON.parse(gunzipSync(readFileSync(file)).toString()).schema;
const definitions = new Map<string, any>(typeDefinition.entities.map((each: any) => [each.$id, each]));

function pathsIn({ properties }: any, effect: string, above: string[] = []): string[] {
  return Object.entries<any>(properties).flatMap(([name, { causesReplacement, type }]) => {
    if (causesReplacement === effect) return [[...above, name].join('.')];
    const isOpen = type.type === 'ref' && causesReplacement !== 'yes' && above.length < 3;
    return isOpen ? pathsIn(definitions.get(type.reference.$ref), effect, [...above, name]) : [];
  });
}

function specified(type: string, effect: string): string[] {
  const found = resource.entities.find(({ cloudFormationType }: any) => cloudFormationType === type);
  const nested = effect === 'yes' ? (found.additionalReplacementProperties ?? []).map((each: string[]) => each.join('.')) : [];
  return [...new Set<string>([...pathsIn(found, effect), ...nested])].sort();
}

/** A change in these is only ever reported as one, so it does not matter whether they are replaced. */
const NOT_SIMULATED: string[] = [
  TYPES.crawler, TYPES.deliveryStream, TYPES.partition, TYPES.permissionSet, TYPES.samFunction, TYPES.workGroup,
];
const simulated = Object.values(TYPES).filter((type) => !NOT_SIMULATED.includes(type));

/** The specification lists these, but the types' registry schemas do not mark them create-only. */
const UPDATED_IN_PLACE: Record<string, string> = {
  [TYPES.database]: 'DatabaseInput.Name',
  [TYPES.bucket]: 'ObjectLockEnabled',
};

test.each(simulated)('%s is replaced by the properties that the service specification lists', (type) => {
  expect(REPLACEMENTS.get(type)?.by ?? [])
    .toEqual(specified(type, 'yes').filter((each) => each !== UPDATED_IN_PLACE[type]));
});

test('the only property that may or may not replace is the one that is reported as a change of role', () => {
  expect(simulated.flatMap((type) => specified(type, 'maybe').map((property) => `${type} ${property}`)))
    .toEqual(['AWS::LakeFormation::Resource UseServiceLinkedRole']);
});

test('a database cannot be renamed, and can be edited', () => {
  const named = (Name: string, Description = '') =>
    ({ Db: declared('Glue::Database', { CatalogId: OWN, DatabaseInput: { Name, Description } }) });

  expect(findingLines(named('sales'), named('orders'))).toEqual(['error database-renamed at Db']);
  expect(findingLines(named('sales'), named('sales', 'Orders'))).toEqual([]);
});
