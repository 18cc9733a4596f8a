import { Problem, resourcePage, Rule } from '../../findings';
import { Lake } from '../../model';
import { TYPES } from '../../template';
import { nameOf } from '../../wording';
import {
  COLUMN_CHOICE, DATABASE, NAME, ObjectShape, shapeProblems, TABLE, TAG_KEY, TAG_PAIR, tagValues, TEXT,
} from '../shapes';
import { STRAY_KEYS } from '../stray-keys';

const TAG: ObjectShape = { required: { TagKey: TAG_KEY, TagValues: tagValues(1000) }, optional: { CatalogId: TEXT } };

const ASSOCIATION: ObjectShape = {
  required: {
    LFTags: { items: TAG_PAIR, min: 1, max: 50 },
    Resource: {
      exactlyOne: {
        Database: DATABASE,
        Table: TABLE,
        TableWithColumns: {
          required: { CatalogId: TEXT, DatabaseName: NAME, Name: NAME, ColumnNames: COLUMN_CHOICE.ColumnNames },
          refused: { ColumnWildcard: 'List the columns in ColumnNames. If all of them are meant, tag the table.' },
        },
      },
      refused: { Catalog: 'Only a database, a table or columns can be tagged.' },
    },
  },
};

export const tagShape: Rule = {
  name: 'tag-shape',
  finds: "An LF-Tag or tag association that lacks a part, exceeds CloudFormation's limits, or tags anything but a "
    + 'database, a table or named columns. Also a saved tag expression, for which CloudFormation has no type. An '
    + 'error. '
    + STRAY_KEYS,
  why: 'The stack fails when it reaches the resource.',
  fix: 'Correct the property that the finding names.',
  page: resourcePage('lakeformation-tagassociation'),
  *check(lake: Lake): Generator<Problem> {
    yield* shapeProblems(lake.resources(TYPES.tag), TAG);
    yield* shapeProblems(lake.resources(TYPES.tagAssociation), ASSOCIATION);
    for (const site of lake.resources('AWS::LakeFormation::LFTagExpression')) {
      const message = `${nameOf(site)} is a saved tag expression, and CloudFormation has no such type.`;
      yield { severity: 'error', at: site, message, fix: "Write the tags out in each grant's LFTagPolicy." };
    }
  },
};
