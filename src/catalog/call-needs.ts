import { arnsOf, OTHER_TABLE } from './glue-arns';
import { GLUE_CALLS, GlueCall, QUERY } from './glue-calls';
import { IamNeed } from './iam-policy';
import { tableBucketOf } from './names';
import { databaseOf, Located } from './objects';

/**
 * - `required`: the call fails without it.
 * - `likely`: users report that the call fails without it, and AWS does not say.
 * - `unsure`: it may be required. AWS does not say, or the inputs do not show the fact that it turns on.
 * - `optional`: only some engines ask for it, so it counts only where it is denied.
 */
export type Necessity = 'required' | 'likely' | 'unsure' | 'optional';

export interface CallNeed extends IamNeed {
  readonly necessity: Necessity;
}

/** One call, with all that its IAM turns on. */
export interface CallFacts {
  readonly call: GlueCall;
  readonly partition: string;
  readonly actsOn: Located;
  /** More tables of the same database that it is made on too, by the same kind of name. */
  readonly otherTables?: readonly string[];
  /** The name that the call is given, where that goes through a link. */
  readonly throughLink?: { readonly named: Located; readonly isDatabaseLink: boolean };
  /** Whether the table has partitions. Undefined where that is not known. */
  readonly isPartitioned?: boolean;
  /** How surely a query needs Lake Formation's credentials for the files. Undefined where it does not. */
  readonly credentials?: Necessity;
}

/** It takes no other resource than `*`. */
export const GET_DATA_ACCESS = 'lakeformation:GetDataAccess';

/**
 * The actions and ARNs that a call needs. Through a link, each Glue action is needed on both sides.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/cross-account-read-data.html
 */
export function callNeeds(facts: CallFacts): CallNeed[] {
  const { call, partition, actsOn, otherTables, throughLink, isPartitioned, credentials } = facts;
  const onBothSides = (action: string, necessity: Necessity, part = (located: Located): Located => located): CallNeed[] => {
    const inLink = throughLink ? arnsOf(part(throughLink.named), partition, OTHER_TABLE, otherTables) : [];
    // AWS does not say which ARN a table has under a database link.
    const isUndocumented = (arn: string): boolean =>
      necessity === 'required' && throughLink?.isDatabaseLink === true && arn.includes(':table/');
    return [
      ...inLink.map((arn): CallNeed => ({ action, arn, necessity: isUndocumented(arn) ? 'likely' : necessity })),
      ...arnsOf(part(actsOn), partition, OTHER_TABLE, otherTables).map((arn) => ({ action, arn, necessity })),
    ];
  };
  if (call.name !== QUERY) return onBothSides(`glue:${call.name}`, 'required');

  return [
    ...onBothSides('glue:GetTable', 'required'),
    // https://docs.aws.amazon.com/redshift/latest/dg/querying-s3Tables.html
    ...tableBucketOf(actsOn.object.catalogId) === undefined ? [] : catalogArnsOf(actsOn, partition)
      .map((arn): CallNeed => ({ action: 'glue:GetCatalog', arn, necessity: 'likely' })),
    ...isPartitioned === false ? [] : onBothSides('glue:GetPartitions', isPartitioned ? 'required' : 'unsure'),
    ...onBothSides('glue:GetDatabase', 'optional', ({ object, region }) => ({ object: databaseOf(object), region })),
    ...credentials ? [{ action: GET_DATA_ACCESS, arn: '*', necessity: credentials }] : [],
  ];
}

const CALLS: Readonly<Record<string, Partial<Record<GlueCall['takes'], string>>>> = {
  ALTER: { database: 'UpdateDatabase', table: 'UpdateTable' },
  CREATE_DATABASE: { database: 'CreateDatabase' },
  CREATE_TABLE: { database: 'CreateTable', table: 'CreateTable' },
  DELETE: { table: 'DeletePartition' },
  DESCRIBE: { database: 'GetDatabase', table: 'GetTable' },
  DROP: { database: 'DeleteDatabase', table: 'DeleteTable' },
  INSERT: { table: 'CreatePartition' },
};

/** The call that most likely needs a permission on a database or table. */
export function callNeeding(permission: string | undefined, on: GlueCall['takes']): GlueCall {
  const name = CALLS[permission ?? '']?.[on] ?? (on === 'table' ? QUERY : 'GetDatabase');
  return GLUE_CALLS.filter((call) => call.name === name)[0];
}

export const QUERY_CALL = callNeeding('SELECT', 'table');

function catalogArnsOf({ object: { catalogId }, region }: Located, partition: string): string[] {
  return arnsOf({ object: { kind: 'catalog', catalogId }, region }, partition, OTHER_TABLE);
}
