import { CfnResource, Duration, RemovalPolicy, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import type * as lambda from 'aws-cdk-lib/aws-lambda';
import { Construct, IConstruct } from 'constructs';
import { GlueArns, PROVIDER_FORMAT, PROVIDER_TYPES, ProviderProperties } from '../../../catalog';
import { isDeferred, waitFor } from '../cdk';
import { watchLimitsOf } from '../checks/stack-limits';
import { registerAdministrator } from '../definitions/prerequisites';
import { acknowledgeWildcards, createHandlerFunction } from '../handler-function';
import { escapeName, glueArnsOf } from '../iam/iam-needs';
import { BoundResource } from '../resources';

const PROVIDER_ID = 'LakeFormationProvider';

/** CloudFormation cannot give a custom resource another function, so this one is fixed for good. */
const FUNCTION_ID = 'LakeProviderFunction';

const TIMEOUT = Duration.minutes(15);
/** How long CloudFormation waits for a reply. Only an enforcement goes on over several invocations. */
const SERVICE_TIMEOUT_SECONDS = { administrator: 960, defaults: 960, optIn: 960, enforcement: 3600 };

const ONLY_STAR = "Lake Formation's actions accept only \"*\".";

const allow = (actions: string[], resources: string[] = ['*']): iam.PolicyStatement =>
  new iam.PolicyStatement({ actions, resources });

/** The one Lambda function of a stack that does what CloudFormation has no type for. Its rights grow with its jobs. */
export class Provider extends Construct {
  public static of(scope: IConstruct): Provider {
    const stack = Stack.of(scope);
    return stack.node.tryFindChild(PROVIDER_ID) as Provider | undefined ?? new Provider(stack);
  }

  public readonly role: iam.Role;
  private readonly handler: lambda.Function;

  private constructor(private readonly stack: Stack) {
    super(stack, PROVIDER_ID);
    const { handler, role, logGroup } = createHandlerFunction(this, {
      handler: 'provider',
      description: 'Ends IAM-only control in Lake Formation. Whoever can invoke or change it can grant anything.',
      timeout: TIMEOUT,
      policyName: 'DataLakeSettings',
      statements: [allow(['lakeformation:GetDataLakeSettings', 'lakeformation:PutDataLakeSettings'])],
      wildcardReason: ONLY_STAR,
      // The log is the only record of what was revoked, and matters most after a first deploy that was rolled back.
      logRemovalPolicy: RemovalPolicy.RETAIN,
    });
    this.handler = handler;
    this.role = role;
    fixLogicalId(handler, FUNCTION_ID);
    fixLogicalId(role, 'LakeProviderRole');
    fixLogicalId(logGroup, 'LakeProviderLogs');
    watchLimitsOf(stack);
  }

  /** A custom resource that this function serves. */
  public resource<P extends ProviderProperties>(
    scope: Construct, id: string, job: keyof typeof PROVIDER_TYPES, own: Omit<P, keyof ProviderProperties>,
  ): CfnResource {
    const shared: ProviderProperties = { FormatVersion: PROVIDER_FORMAT, RoleArn: this.role.roleArn };
    const service = { ServiceToken: this.handler.functionArn, ServiceTimeout: SERVICE_TIMEOUT_SECONDS[job] };
    return new CfnResource(scope, id, { type: PROVIDER_TYPES[job], properties: { ...service, ...shared, ...own } });
  }

  /** Gives the function what it needs to end IAM-only control of a database, before a resource asks it to. */
  public allowEnforcing(asker: CfnResource, database: BoundResource, isWhole: boolean): void {
    // The database may wait for this function, so the policy cannot refer to it.
    const name = isDeferred(database.database ?? '') ? '*' : escapeName(database.database);
    const arns = glueArnsOf(this.stack, { ...database, catalogId: this.stack.account, region: this.stack.region });
    const statements = [
      allow(['lakeformation:BatchRevokePermissions', 'lakeformation:ListPermissions', 'lakeformation:RevokePermissions']),
      allow(['glue:GetCatalog', 'glue:GetDatabase', 'glue:GetTable', 'glue:GetTables'], arns.database(name, ['*'])),
      allow(['cloudformation:DescribeStacks'], [this.stack.stackId]),
      ...isWhole ? [allow(['lakeformation:GrantPermissions']), allow(['glue:UpdateDatabase'], arns.database(name))] : [],
    ];
    for (const statement of statements) this.role.addToPrincipalPolicy(statement);
    const policy = this.role.node.tryFindChild('DefaultPolicy');
    if (policy) acknowledgeWildcards(policy, `${ONLY_STAR} The other wildcards are the tables of enforced databases.`);

    this.comeBefore(asker, this.policy('LakeProviderInvokesItself', () =>
      [allow(['lambda:InvokeFunction'], [this.handler.functionArn])]));
  }

  /** The policy is the same for every opt-in, so that it is still there when CloudFormation deletes one. */
  public allowOptIns(asker: CfnResource): void {
    const { partition, region } = this.stack;
    const anyObject = new GlueArns(partition, region, { account: '*' }).database('*', ['*']);
    const policy = this.policy('LakeProviderOptsIn', () => [
      allow(['Create', 'Delete'].map((verb) => `lakeformation:${verb}LakeFormationOptIn`)),
      allow(['lakeformation:ListLakeFormationOptIns']),
      allow(['glue:GetCatalog', 'glue:GetDatabase', 'glue:GetTable'], anyObject),
    ], `${ONLY_STAR} An opt-in that is being deleted is in no template, so its table cannot be named.`);
    this.comeBefore(asker, policy);
  }

  /** CloudFormation deletes in the reverse order, so the role stays an administrator until its last job is done. */
  private comeBefore(asker: CfnResource, policy: iam.Policy): void {
    asker.node.addDependency(policy);
    waitFor(asker, this.administrator());
  }

  private administrator(): CfnResource {
    const id = 'LakeProviderAdministrator';
    const existing = this.node.tryFindChild(id) as CfnResource | undefined;
    if (existing) return existing;
    const resource = this.resource(this, id, 'administrator', {});
    resource.overrideLogicalId(id);
    registerAdministrator(resource);
    return resource;
  }

  private policy(id: string, statements: () => iam.PolicyStatement[], wildcardReason?: string): iam.Policy {
    const existing = this.node.tryFindChild(id) as iam.Policy | undefined;
    if (existing) return existing;
    const policy = new iam.Policy(this, id, { policyName: id, roles: [this.role], statements: statements() });
    fixLogicalId(policy, id);
    if (wildcardReason) acknowledgeWildcards(policy, wildcardReason);
    return policy;
  }
}

/** Under `Role.customizeRoles` a role may have no resource. */
function fixLogicalId(construct: Construct, logicalId: string): void {
  (construct.node.defaultChild as CfnResource | undefined)?.overrideLogicalId(logicalId);
}
