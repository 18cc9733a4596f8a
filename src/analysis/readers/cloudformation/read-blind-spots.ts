import { formsOf } from './resources';
import { isPlaceholder } from '../../../catalog';
import { BlindSpot, Resource, siteIn } from '../../model';
import { dig, Template, textAt } from '../../template';

const NESTING_TYPES: readonly unknown[] = [
  'AWS::CloudFormation::Stack', 'AWS::CloudFormation::StackSet', 'AWS::Serverless::Application',
];

/** The parts of some templates that deploy resources which are not among the inputs. */
export function readBlindSpots(templates: readonly Template[]): BlindSpot[] {
  const nested = new Set(templates.map(({ source: { parent } }) => `${parent?.source.file} ${parent?.logicalId}`));
  return templates.flatMap((template) => {
    const macro = (name: string): BlindSpot => ({ ...siteIn(template, name), cause: 'macro' });
    const spots = template.hasOwnMacros ? [macro('Transform')] : [];
    for (const logicalId in template.resources) {
      if (logicalId === 'Fn::Transform') spots.push(macro(logicalId));
      const type = dig(template.resources[logicalId], 'Type');
      if (!NESTING_TYPES.includes(type) || nested.has(`${template.source.file} ${logicalId}`)) continue;
      const forms = formsOf(template, logicalId).filter(mayHoldLakeFormation);
      spots.push(...forms.map((form): BlindSpot => ({ ...form, cause: 'other-template' })));
    }
    return spots;
  });
}

/** A stack set can hold its template as text. */
function mayHoldLakeFormation({ origin: { properties } }: Resource): boolean {
  const body = textAt(properties, 'TemplateBody');
  return body === undefined || isPlaceholder(body) || /LakeFormation/i.test(body);
}
