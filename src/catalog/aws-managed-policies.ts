import { remember } from './collections';
import { GLUE_CALLS, QUERY } from './glue-calls';
import { Statement } from './policy-statements';

/**
 * The only actions that the table of AWS managed policies holds. It says nothing of any other, so add an action here
 * and run `npx projen` before asking about it.
 */
export const MANAGED_POLICY_ACTIONS: readonly string[] = [
  ...GLUE_CALLS.filter(({ name }) => name !== QUERY).map(({ name }) => `glue:${name}`),
  'glue:GetCatalog',
  'lakeformation:GetDataAccess', 'lakeformation:GrantPermissions', 'lakeformation:BatchGrantPermissions',
  's3:GetObject', 's3:GetObjectVersion', 's3:GetObjectVersionForReplication', 's3:ListBucket', 's3:PutObject',
  's3tables:GetTableData',
  'kms:Decrypt', 'kms:Encrypt', 'kms:GenerateDataKey',
  'athena:GetQueryResults', 'athena:StartQueryExecution',
];

/** A statement as `projenrc/managed-policies.ts` writes it in the table. */
export interface StoredStatement {
  readonly effect: string;
  /** Each is one of `MANAGED_POLICY_ACTIONS`. */
  readonly actions: readonly string[];
  readonly resources: readonly string[];
  /** Set where the resources are a `NotResource`. */
  readonly notResource?: true;
  readonly hasCondition?: true;
}

const POLICY_ARN = /^arn:[^:]+:iam::aws:policy\/(.+)$/;

const byName = new Map<string, readonly Statement[]>();

/**
 * What one of AWS's own policies says about `MANAGED_POLICY_ACTIONS`, in any partition.
 *
 * @returns no statements for a policy that names none of them, and undefined for one that is not in the table
 */
export function awsManagedPolicy(arn: string): readonly Statement[] | undefined {
  const name = POLICY_ARN.exec(arn)?.[1];
  if (name === undefined) return undefined;
  // Loaded here, so that a run which meets no such policy does not pay for it.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const policies: Record<string, StoredStatement[]> = require('../../assets/managed-policies.json').policies;
  return Object.hasOwn(policies, name) ? remember(byName, name, () => policies[name].map(toStatement)) : undefined;
}

function toStatement({ effect, actions, resources, notResource, hasCondition }: StoredStatement): Statement {
  return {
    effect,
    actions: { patterns: actions, isNegated: false },
    resources: { patterns: resources, isNegated: notResource ?? false },
    isConditional: hasCondition ?? false,
  };
}
