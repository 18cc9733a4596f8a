import { Problem, resourcePage, Rule } from '../../findings';
import { Lake } from '../../model';
import { textAt, TYPES } from '../../template';
import { nameOf } from '../../wording';
import { ObjectShape, shapeProblems, TEXT, TextShape } from '../shapes';

const FLAG: TextShape = { expected: 'true or false', isValid: (text) => /^(true|false|yes|no|on|off)$/i.test(text) };
const LOCATION: ObjectShape = {
  required: { ResourceArn: TEXT, UseServiceLinkedRole: FLAG },
  optional: { RoleArn: TEXT, WithFederation: FLAG, HybridAccessEnabled: FLAG },
};

export const locationShape: Rule = {
  name: 'location-shape',
  finds: 'A registered location that lacks a required property, or has neither a role nor the service-linked one. '
    + 'An error. Also a warning for an unknown property.',
  why: 'Lake Formation reaches the data as that role.',
  fix: 'Set `RoleArn`, or `UseServiceLinkedRole: true`.',
  page: resourcePage('lakeformation-resource'),
  *check(lake: Lake): Generator<Problem> {
    yield* shapeProblems(lake.resources(TYPES.location), LOCATION);
    for (const site of lake.resources(TYPES.location)) {
      const isOwnRole = /^(false|no|off)$/i.test(textAt(site.origin.properties, 'UseServiceLinkedRole') ?? '');
      if (!isOwnRole || textAt(site.origin.properties, 'RoleArn')) continue;
      const message = `${nameOf(site)} turns the service-linked role off and names no other.`;
      yield { severity: 'error', at: site, property: ['UseServiceLinkedRole'], message, fix: 'Add RoleArn, or set UseServiceLinkedRole to true.' };
    }
  },
};
