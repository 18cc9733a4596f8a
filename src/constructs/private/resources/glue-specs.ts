import { Arn, ArnFormat, CfnResource, Fn, Token } from 'aws-cdk-lib';
import type * as glue from 'aws-cdk-lib/aws-glue';
import { IConstruct } from 'constructs';
import { DATABASE_NAME, noteCopiedName, TABLE_NAME } from './copied-names';
import { bindTo, BoundResource, knownPartition, ResourceSpec } from './resource-spec';
import { isLiteral } from '../../../catalog';
import { foldCase, isDeferred, peek, Symbols, trailingReference } from '../cdk';
import { Input, received } from '../input';

// Recognized by resource type, since `instanceof` would load the whole Glue module.
export function isCfnDatabase(construct: unknown): construct is glue.CfnDatabase {
  return CfnResource.isCfnResource(construct) && construct.cfnResourceType === 'AWS::Glue::Database' && 'catalogId' in construct;
}

export function isCfnTable(construct: unknown): construct is glue.CfnTable {
  return CfnResource.isCfnResource(construct) && construct.cfnResourceType === 'AWS::Glue::Table' && 'catalogId' in construct;
}

/** The L1 that a construct is or wraps. */
export function mainResourceOf(construct: IConstruct | undefined): CfnResource | undefined {
  if (CfnResource.isCfnResource(construct)) return construct;
  return construct?.node?.defaultChild && mainResourceOf(construct.node.defaultChild);
}

/**
 * A name with the resource that defines it. The Ref of a Glue L1 becomes its declared name: one
 * object then has one key, and what a table's Ref returns does not matter.
 */
export function traceName(name: string): { readonly name: string; readonly definedBy: CfnResource[] } {
  const reference = trailingReference(name);
  const target = reference?.isRef && reference.before === '' ? reference.resource : undefined;
  return isCfnDatabase(target) || isCfnTable(target) ? { name: declaredName(target), definedBy: [target] } : { name, definedBy: [] };
}

function declaredName(resource: glue.CfnDatabase | glue.CfnTable): string {
  const [outer, inner] = isCfnDatabase(resource) ? [resource.databaseName, resource.databaseInput] : [resource.name, resource.tableInput];
  const name = outer ?? (inner as { name?: string } | undefined)?.name;
  const resolved: unknown = peek(resource.stack, name);
  if (name === undefined || resolved === undefined) return resource.ref;
  // The L2s make up a name lazily, though it depends only on their path.
  const isSettled = typeof resolved === 'string' && isLiteral(Symbols.inApp(resource.stack).text(name));
  const declared = foldCase(isSettled ? resolved : name);
  noteCopiedName(resource, isCfnDatabase(resource) ? DATABASE_NAME : TABLE_NAME, declared);
  return declared;
}

export function specOfDatabase(database: glue.CfnDatabase): BoundResource {
  return bindTo(database.stack, { kind: 'database', catalogId: database.catalogId, database: declaredName(database), definedBy: [database] });
}

export function specOfTable(table: glue.CfnTable): BoundResource {
  const database = traceName(table.databaseName);
  if (database.definedBy.length === 0) noteCopiedName(table, ['DatabaseName'], database.name);
  return bindTo(table.stack, {
    kind: 'table',
    catalogId: table.catalogId,
    database: foldCase(database.name),
    table: declaredName(table),
    definedBy: [...database.definedBy, table],
  });
}

/** Reads `...:database/<name>` or `...:table/<database>/<name>`, with any nested catalog before the names. */
export function specOfArn(input: Input, kind: 'database' | 'table', arn: unknown): ResourceSpec {
  const example = `'arn:aws:glue:eu-west-1:111122223333:${kind === 'table' ? 'table/sales/orders' : 'database/sales'}'`;
  const refuse = (): never => input.refuse(`this is not the ARN of a Glue ${kind}, ${received(arn)}. Pass one such as ${example}.`);
  if (typeof arn !== 'string') return refuse();
  const { partition, region, account, path } = splitArn(arn, 'glue', kind) ?? refuse();

  const nameCount = kind === 'table' ? 2 : 1;
  if (path.length < nameCount) refuse();
  const [database, table] = path.slice(-nameCount).map((name) => traceName(input.name('the name in the ARN', name)));
  const nested = path.slice(0, -nameCount).join('/');
  const spec: ResourceSpec = {
    kind,
    catalogId: input.catalogId(nested ? `${account}:${nested}` : account),
    region: input.region(region),
    database: database.name,
    table: table?.name,
    definedBy: [...database.definedBy, ...table?.definedBy ?? []],
  };
  const expected = knownPartition(region);
  if (expected && !isDeferred(partition) && partition !== expected) {
    input.refuse(`Region ${region} is not in partition ${partition}, ${received(arn)}. Start the ARN with 'arn:${expected}:'.`);
  }
  return spec;
}

interface ArnParts {
  readonly partition: string;
  readonly region: string;
  readonly account: string;
  readonly path: string[];
}

/** Undefined for what is certainly not an ARN of that service and kind. */
export function splitArn(arn: string, service: string, kind: string): ArnParts | undefined {
  const parts = new RegExp(`^arn:(.+?):${service}:([^:]*):([^:]*):${kind}/(.+)$`).exec(arn);
  if (parts) return { partition: parts[1], region: parts[2], account: parts[3], path: parts[4].split('/') };
  if (arn.startsWith('arn:') || !Token.isUnresolved(arn)) return undefined;

  // The whole ARN is one token, which CloudFormation must take apart.
  const { partition = '', region = '', account = '' } = Arn.split(arn, ArnFormat.SLASH_RESOURCE_NAME);
  const segment = (index: number): string => Fn.select(index, Fn.split('/', arn));
  return { partition, region, account, path: kind === 'table' ? [segment(1), segment(2)] : [segment(1)] };
}
