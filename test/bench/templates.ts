// Lakes that are written as plain templates, because the constructs would take far longer to make them.
const [OWN, PRODUCER] = ['444455556666', '111122223333'];
const RESOURCES_PER_TEMPLATE = 450;

export const range = (count: number) => [...Array(count).keys()];
export const named = (prefix: string, count: number, make: (index: number) => object) =>
  Object.fromEntries(range(count).map((index) => [`${prefix}${index}`, make(index)]));

export const role = (name: string) => `arn:aws:iam::${OWN}:role/${name}`;
export const onDatabase = (Name: unknown) => ({ Database: { CatalogId: OWN, Name } });
const onAllTables = (DatabaseName: unknown, CatalogId: string) => ({ Table: { CatalogId, DatabaseName, TableWildcard: {} } });

export const database = (Name: unknown, TargetDatabase?: object) =>
  ({ Type: 'AWS::Glue::Database', Properties: { CatalogId: OWN, DatabaseInput: { Name, TargetDatabase } } });
export const grant = (principal: unknown, Resource: object, Permissions: string[]) => ({
  Type: 'AWS::LakeFormation::PrincipalPermissions',
  Properties: { Principal: { DataLakePrincipalIdentifier: principal }, Resource, Permissions, PermissionsWithGrantOption: [] },
});

/** Templates by file name, each with the resources of some of the indexes. */
function inTemplates(count: number, resourcesOf: (index: number) => object, parametersOf: (index: number) => string[] = () => []) {
  const size = RESOURCES_PER_TEMPLATE / Object.keys(resourcesOf(0)).length;
  return Object.fromEntries(range(Math.ceil(count / size)).map((part) => {
    const indexes = range(Math.min(size, count - part * size)).map((index) => part * size + index);
    const Parameters = Object.fromEntries(indexes.flatMap(parametersOf).map((name) => [name, { Type: 'String' }]));
    const Resources = Object.assign({}, ...indexes.map(resourcesOf));
    return [`${Object.keys(Resources)[0]}.template.json`, { Parameters, Resources }];
  }));
}

/** A link, and the two grants by which one principal reads through it. */
function wired(index: number, name: unknown, target: unknown, reader: unknown) {
  return {
    [`Link${index}`]: database(name, { CatalogId: PRODUCER, DatabaseName: target }),
    [`Describe${index}`]: grant(reader, onDatabase({ Ref: `Link${index}` }), ['DESCRIBE']),
    [`Select${index}`]: grant(reader, onAllTables(target, PRODUCER), ['SELECT']),
  };
}

const sub = (text: string) => ({ 'Fn::Sub': text });
const namesOf = (index: number) => [`Name${index}`, `Target${index}`, `Reader${index}`];
const wiredBy = (intrinsic: string) => (index: number) => {
  const [name, target, reader] = namesOf(index).map((each) => ({ [intrinsic]: each }));
  return wired(index, name, target, reader);
};

const TABLES_PER_DATABASE = 100;
const tier = (value: string) => [{ CatalogId: OWN, TagKey: 'tier', TagValues: [value] }];
const tagging = (Resource: object, value: string) =>
  ({ Type: 'AWS::LakeFormation::TagAssociation', Properties: { Resource, LFTags: tier(value) } });
const tableAt = (index: number) =>
  ({ CatalogId: OWN, DatabaseName: `sales${Math.floor(index / TABLES_PER_DATABASE)}`, Name: `table${index}` });

/** Databases that are tagged open, with two readers of that tag for every five tables. */
function openLake(tables: number) {
  const StorageDescriptor = { Columns: range(10).map((index) => ({ Name: `column${index}`, Type: 'string' })) };
  const Expression = [{ TagKey: 'tier', TagValues: ['open'] }];
  return {
    ...inTemplates(tables / TABLES_PER_DATABASE, (index) =>
      ({ [`Sales${index}`]: database(`sales${index}`), [`Open${index}`]: tagging(onDatabase(`sales${index}`), 'open') })),
    ...inTemplates(tables, (index) => {
      const { Name, ...place } = tableAt(index);
      const Properties = { ...place, TableInput: { Name, StorageDescriptor } };
      return { [`Table${index}`]: { Type: 'AWS::Glue::Table', Properties } };
    }),
    ...inTemplates(tables * 2 / 5, (index) => ({
      [`Select${index}`]:
        grant(role(`reader${index}`), { LFTagPolicy: { CatalogId: OWN, ResourceType: 'TABLE', Expression } }, ['SELECT']),
    })),
  };
}

export const WRITTEN_LAKES = {
  open: openLake,
  retagged: (tables: number) => ({
    ...openLake(tables),
    ...inTemplates(tables / 5, (index) =>
      ({ [`Pii${index}`]: tagging({ TableWithColumns: { ...tableAt(index * 5), ColumnNames: ['column1'] } }, 'pii') })),
  }),
  prefixed: (links: number) => inTemplates(links, (index) =>
    wired(index, sub(`\${Env}_link${index}`), sub(`\${Env}_sales${index}`), sub(role(`\${Env}-reader${index}`))), () => ['Env']),
  parameters: (links: number) => inTemplates(links, wiredBy('Ref'), namesOf),
  imports: (links: number) => inTemplates(links, wiredBy('Fn::ImportValue')),
  oneTarget: (links: number) => inTemplates(links, (index) => wired(index, `link${index}`, 'sales', role(`reader${index}`))),
  wildcards: (readers: number) => ({
    ...inTemplates(readers, (index) => ({ [`Select${index}`]: grant(role(`reader${index}`), onAllTables('sales', OWN), ['SELECT']) })),
    ...inTemplates(readers * 5, (index) => ({
      [`Table${index}`]: {
        Type: 'AWS::Glue::Table',
        Properties: { CatalogId: OWN, DatabaseName: 'sales', TableInput: { Name: `table${index}` } },
      },
    })),
  }),
};
