// Builds plain templates for the analyser's tests.
import { check } from '../../src/analysis/check';
import { Finding, Rule } from '../../src/analysis/findings/finding';
import { idOf } from '../../src/analysis/model/site';
import { readLake } from '../../src/analysis/readers/read-lake';
import { TemplateSource } from '../../src/analysis/template/source';
import { wordFix } from '../../src/analysis/wording';

export const OWN = '444455556666';
export const PRODUCER = '111122223333';
export const roleArn = (name: string, account = OWN) => `arn:aws:iam::${account}:role/${name}`;

export const database = (Name: unknown, CatalogId: unknown = OWN) => ({ Database: { CatalogId, Name } });
export const table = (DatabaseName: unknown, Name: unknown, CatalogId: unknown = OWN) => ({ Table: { CatalogId, DatabaseName, Name } });
export const allTables = (DatabaseName: unknown, CatalogId: unknown = OWN) => ({ Table: { CatalogId, DatabaseName, TableWildcard: {} } });
export const columns = (DatabaseName: string, Name: string, ColumnNames: string[], CatalogId = OWN) =>
  ({ TableWithColumns: { CatalogId, DatabaseName, Name, ColumnNames } });
export const dataFilter = (DatabaseName: string, TableName: string, Name: string, TableCatalogId = OWN) =>
  ({ DataCellsFilter: { TableCatalogId, DatabaseName, TableName, Name } });
export const tagged = (ResourceType: string, CatalogId = OWN) =>
  ({ LFTagPolicy: { CatalogId, ResourceType, Expression: [{ TagKey: 'tier', TagValues: ['gold'] }] } });

export function grant(Resource: unknown, Permissions: unknown[], principal: unknown = roleArn('analyst'), PermissionsWithGrantOption: string[] = []) {
  return {
    Type: 'AWS::LakeFormation::PrincipalPermissions',
    Properties: { Principal: { DataLakePrincipalIdentifier: principal }, Resource, Permissions, PermissionsWithGrantOption },
  };
}

export function legacyGrant(Resource: unknown, Permissions: string[]) {
  return {
    Type: 'AWS::LakeFormation::Permissions',
    Properties: { DataLakePrincipal: { DataLakePrincipalIdentifier: roleArn('analyst') }, Resource, Permissions },
  };
}

export function databaseLink(Name: unknown = 'sales_link', target: object = {}, CatalogId: unknown = OWN) {
  const TargetDatabase = { CatalogId: PRODUCER, DatabaseName: 'sales', ...target };
  return { Type: 'AWS::Glue::Database', Properties: { CatalogId, DatabaseInput: { Name, TargetDatabase } } };
}

export function tableLink(DatabaseName: unknown = 'links', target: object = {}, Name = 'orders_link') {
  const TargetTable = { CatalogId: PRODUCER, DatabaseName: 'sales', Name: 'orders', ...target };
  return { Type: 'AWS::Glue::Table', Properties: { CatalogId: OWN, DatabaseName, TableInput: { Name, TargetTable } } };
}

export function ordinaryDatabase(Name: string) {
  return { Type: 'AWS::Glue::Database', Properties: { CatalogId: OWN, DatabaseInput: { Name } } };
}

/** The link as this library would have made it. */
export function marked(link: object, ...managedElsewhere: string[]) {
  return { ...link, Metadata: { 'cdk-lakeformation-links': { version: 1, managedElsewhere } } };
}

/** A database link with both of a reader's grants. */
export const WIRED = {
  Link: databaseLink(),
  See: grant(database('sales_link'), ['DESCRIBE']),
  Read: grant(allTables('sales', PRODUCER), ['SELECT']),
};

let count = 0;

export function source(Resources: object, where: Partial<TemplateSource> = {}, sections: object = {}): TemplateSource {
  return { file: `template-${count++}.json`, account: OWN, region: 'us-east-1', body: { ...sections, Resources }, ...where };
}

/** Each input is a template source, or just its resources. */
export const sourcesOf = (inputs: object[]) => inputs.map((input) => 'body' in input ? input as TemplateSource : source(input));
export const checked = (...inputs: object[]) => check(readLake(sourcesOf(inputs)));
export const worded = (finding: Finding) => ({ ...finding, fix: wordFix(finding.fix, finding.at) });

/** "severity at logicalId" for each of one rule's findings. Each input is a template source, or just its resources. */
export function found(rule: Rule, ...inputs: object[]): string[] {
  return findings(rule, ...inputs).map((finding) => `${finding.severity} at ${idOf(finding.at)}`);
}

export function findings(rule: Rule, ...inputs: object[]) {
  return checked(...inputs).findings.filter((finding) => finding.rule === rule.name).map(worded);
}

export function resource(type: string, Properties: object, attributes: object = {}) {
  return { Type: `AWS::${type}`, Properties, ...attributes };
}

/** The table `sales.orders`, partitioned by `day`. */
export function ordersTable(input: object = {}) {
  const StorageDescriptor = { Columns: [{ Name: 'id' }, { Name: 'Email' }, { Name: 'address' }] };
  return resource('Glue::Table', {
    CatalogId: OWN,
    DatabaseName: 'sales',
    TableInput: { Name: 'orders', PartitionKeys: [{ Name: 'day' }], StorageDescriptor, ...input },
  });
}

export const excluding = (...ExcludedColumnNames: string[]) =>
  ({ TableWithColumns: { CatalogId: OWN, DatabaseName: 'sales', Name: 'orders', ColumnWildcard: { ExcludedColumnNames } } });

export function filter(properties: object = {}) {
  return resource('LakeFormation::DataCellsFilter', {
    TableCatalogId: OWN,
    DatabaseName: 'sales',
    TableName: 'orders',
    Name: 'eu',
    RowFilter: { FilterExpression: "area = 'eu'" },
    ColumnWildcard: {},
    ...properties,
  });
}

export const tag = (...TagValues: unknown[]) => resource('LakeFormation::Tag', { TagKey: 'tier', TagValues });
export const association = (Resource: object, TagValues: unknown[], CatalogId = OWN) =>
  resource('LakeFormation::TagAssociation', { Resource, LFTags: [{ CatalogId, TagKey: 'tier', TagValues }] });
export const location = (ResourceArn: unknown, properties: object = {}) =>
  resource('LakeFormation::Resource', { ResourceArn, UseServiceLinkedRole: true, ...properties });
export const settings = (properties: object) => resource('LakeFormation::DataLakeSettings', properties);
export const admins = (...identifiers: string[]) => ({ Admins: identifiers.map((DataLakePrincipalIdentifier) => ({ DataLakePrincipalIdentifier })) });

export const ORGANIZATION = `arn:aws:organizations::${PRODUCER}:organization/o-abcde12345`;
export const UNKNOWN = { 'Fn::ImportValue': 'unknown' };

/**
 * One test for each case of a rule. A case is a title, its findings as "severity at logicalId" with
 * an optional pattern for the first one's message and fix, and then its templates.
 */
export function testCases(rule: Rule, cases: Array<[title: string, expected: string | [string, RegExp], ...inputs: object[]]>) {
  test.each(cases.map(([title, expected, ...inputs]) => ({ title, expected, inputs })))('$title', ({ expected, inputs }) => {
    const [places, wording] = typeof expected === 'string' ? [expected] : expected;

    expect(found(rule, ...inputs).join(', ') || 'clean').toBe(places);
    if (wording) expect(findings(rule, ...inputs).map(({ message, fix }) => `${message} ${fix}`)[0]).toMatch(wording);
  });
}

const provided = (Type: string, properties: object) =>
  ({ Type: `Custom::${Type}`, Properties: { ServiceToken: 'arn', FormatVersion: '1', CatalogId: OWN, DatabaseName: 'sales', ...properties } });

/** Of the consumer's own `sales`, or of some of its tables. */
export const enforcement = (...TableNames: string[]) => provided('LakeEnforcement', TableNames.length > 0 ? { TableNames } : {});

export const optIn = (TableName?: string, Principal = roleArn('analyst')) =>
  provided('LakeOptIn', { Principal, Kind: TableName ? 'table' : 'all-tables', TableName });
