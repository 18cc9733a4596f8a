import { compare, display, isPlaceholder, isRegion, ownerOf } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { isResource, Lake, Link, Resource } from '../../model';
import { textAt } from '../../template';
import { describeLink } from '../../wording';
import { NAME, ObjectShape, shapeProblems, TEXT } from '../shapes';

const WHERE = { CatalogId: TEXT, Region: { expected: "a Region's code, such as eu-west-1", isValid: isRegion } };
const DATABASE_LINK: ObjectShape = {
  required: {
    DatabaseInput: {
      required: { TargetDatabase: { required: { DatabaseName: NAME }, optional: WHERE } },
      optional: { Name: NAME },
      isOpen: true,
    },
  },
  isOpen: true,
};
const TABLE_LINK: ObjectShape = {
  required: {
    DatabaseName: NAME,
    TableInput: {
      required: { TargetTable: { required: { DatabaseName: NAME, Name: NAME }, optional: WHERE } },
      optional: { Name: NAME },
      isOpen: true,
    },
  },
  isOpen: true,
};

export const linkShape: Rule = {
  name: 'link-shape',
  finds: "A link with an incomplete target, a bad name or Region, or (on a database link) a description or location. An error. Also a link whose own `CatalogId` is another account's: an error if that is its target's, and otherwise a warning.",
  why: 'Every field of a target is optional in the schema, and Glue does not check that the target exists. It is reported to refuse a database link with a description or a location.',
  fix: 'Give a link only its own account, its name and its whole target.',
  page: guidePage('create-resource-link-database'),
  *check(lake: Lake): Generator<Problem> {
    for (const link of lake.links.filter(isResource)) {
      yield* shapeProblems([link], link.object.kind === 'database' ? DATABASE_LINK : TABLE_LINK);
      yield* ['Description', 'LocationUri'].flatMap((key) => refusedField(link, key));
      yield* foreignCatalog(link);
    }
  },
};

function refusedField(link: Link & Resource, key: string): Problem[] {
  const value = textAt(link.origin.properties, 'DatabaseInput', key);
  // An unknown value may be empty, which Glue accepts.
  if (!value || isPlaceholder(value)) return [];
  const message = `The ${describeLink(link)} has a ${key}, and Glue refuses that on a database link.`;
  return [{ severity: 'error', at: link, property: ['DatabaseInput', key], message, fix: `Remove ${key}. A link shows its target's.` }];
}

function foreignCatalog(link: Link): Problem[] {
  const { catalogId } = link.object;
  if (compare(ownerOf(link.object), link.place.account) !== 'different') return [];
  return [{
    severity: catalogId === link.target.object.catalogId ? 'error' : 'warning',
    at: link,
    property: ['CatalogId'],
    message: `The ${describeLink(link)} would be created in catalog ${display(catalogId)}, and not in its stack's account.`,
    fix: "Set its CatalogId to { Ref: AWS::AccountId }. The owner's id belongs only in its target.",
  }];
}
