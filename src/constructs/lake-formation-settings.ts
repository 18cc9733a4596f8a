import { CfnResource, IResolvable, RemovalPolicy, Resource } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { CfnDataLakeSettings, CfnDataLakeSettingsProps } from 'aws-cdk-lib/aws-lakeformation';
import { Construct } from 'constructs';
import { LakeFormationChecks } from './lake-formation-checks';
import { atSynth, checkNowAndAtSynth, isAlways, onlyIf, Symbols, waitFor, whenNeedsExist } from './private/cdk';
import { registerAdministrator } from './private/definitions/prerequisites';
import { Grantee } from './private/iam/grantee';
import { Input, received } from './private/input';
import { ENFORCE_FIX } from '../analysis/wording';
import { comparePrincipals, describePrincipal, isIamIdentity, isOutside } from '../catalog';

const OPTIONS = [
  'administrators', 'readOnlyAdministrators', 'crossAccountVersion', 'iamOnlyDefaults', 'fullTableAccess',
  'externalFiltering',
];

type Administrator = CfnDataLakeSettings.DataLakePrincipalProperty | IResolvable;

/**
 * Which engines are trusted to filter rows and columns themselves.
 *
 * @see https://docs.aws.amazon.com/emr/latest/ManagementGuide/emr-lf-enable.html
 */
export interface ExternalFilteringOptions {
  /** The accounts whose clusters may do so. Whoever controls such a cluster can read the unfiltered data. */
  readonly accountIds: string[];

  /**
   * The values of the session tag `LakeFormationAuthorizedCaller` by which those engines are known.
   *
   * @default ['Amazon EMR']
   */
  readonly sessionTagValues?: string[];
}

/**
 * Properties of `LakeFormationSettings`. Each affects the whole account in the stack's Region.
 */
export interface LakeFormationSettingsProps {
  /**
   * Roles and users to add as administrators. They see all metadata, and can grant anything to anyone, themselves included.
   *
   * @default - none is added
   */
  readonly administrators?: iam.IGrantable[];

  /**
   * Roles and users to add as read-only administrators. They see all metadata and all grants.
   *
   * None of them can be an administrator too.
   *
   * @default - none is added
   */
  readonly readOnlyAdministrators?: iam.IGrantable[];

  /**
   * How every later share of the account is made, from 1 to 5.
   *
   * Direct shares and tag shares with organizations need 3, and hybrid access 4. There is no way back from 5.
   *
   * @default - not set here
   */
  readonly crossAccountVersion?: number;

  /**
   * With `true`, new databases and tables are given to `IAM_ALLOWED_PRINCIPALS`, so that IAM alone controls them.
   *
   * `false` is refused, because CloudFormation would append an empty list to the defaults, which clears nothing.
   * Use a `LakeEnforcedDefaults` instead.
   *
   * @default - not set here; a new account has it on
   */
  readonly iamOnlyDefaults?: boolean;

  /**
   * Whether any engine may get S3 credentials for a table that its caller may access in full, as Spark on Glue 5 and EMR does.
   *
   * Only one stack of an account and Region can set it, to either value. Leave it out everywhere else.
   *
   * @default - not set here; a new account has it off
   */
  readonly fullTableAccess?: boolean;

  /**
   * Lets EMR on EC2, or another engine, get whole files and apply the limits on rows and columns itself.
   *
   * Only one stack of an account and Region can set it, and it must be the one that sets `fullTableAccess`, if any does.
   *
   * @default - not set here; a new account has it off
   */
  readonly externalFiltering?: ExternalFilteringOptions;
}

/**
 * Adds to the data lake settings of the whole account in this stack's Region. The stack's links and grants deploy after it.
 *
 * Existing administrators are kept. Removing an entry or the whole construct undoes nothing.
 *
 * @resource AWS::LakeFormation::DataLakeSettings
 */
export class LakeFormationSettings extends Resource {
  /** The role or user of this app behind each entry that has one. */
  private readonly definitions = new Map<Administrator, CfnResource>();

  constructor(scope: Construct, id: string, props: LakeFormationSettingsProps) {
    super(scope, id);
    const input = new Input(this.node.path);
    input.options(props, OPTIONS);
    if (Object.values(props).every((value) => value === undefined)) input.refuse(`it sets nothing, ${received(props)}. Set a prop, or remove it.`);
    const { crossAccountVersion: version } = props;
    if (version !== undefined && ![1, 2, 3, 4, 5].includes(version)) {
      input.refuse(`crossAccountVersion is not valid, ${received(version)}. Pass a number from 1 to 5.`);
    }
    const [admins, readOnlyAdmins] = (['administrators', 'readOnlyAdministrators'] as const).map((what) => {
      const listed = props[what];
      return listed === undefined ? undefined : input.list(what, listed, 'leave it out').map((each) => this.readAdministrator(input, each));
    });
    const [iamOnly, fullTableAccess] = (['iamOnlyDefaults', 'fullTableAccess'] as const)
      .map((what) => props[what] === undefined ? undefined : input.flag(what, props[what]));
    if (iamOnly === false) {
      input.refuse('iamOnlyDefaults turns nothing off, received false. Remove it. For new databases, add a '
        + `LakeEnforcedDefaults. For one that exists: ${ENFORCE_FIX}`);
    }
    const toIam = { principal: { dataLakePrincipalIdentifier: 'IAM_ALLOWED_PRINCIPALS' }, permissions: ['ALL'] };
    const defaults = iamOnly ? [toIam] : undefined;
    checkNowAndAtSynth(this, () => this.checkOneKindEach(input, admins ?? [], readOnlyAdmins ?? []));

    const settings = new CfnDataLakeSettings(this, 'Resource', {
      mutationType: 'APPEND',
      admins: admins?.map((each) => this.entryFor(each)),
      readOnlyAdmins: readOnlyAdmins?.map((each) => this.entryFor(each)),
      parameters: version === undefined ? undefined : { CROSS_ACCOUNT_VERSION: String(version) },
      createDatabaseDefaultPermissions: defaults,
      createTableDefaultPermissions: defaults,
      allowFullTableExternalDataAccess: fullTableAccess,
      ...props.externalFiltering === undefined ? {} : filteringProps(input, props.externalFiltering),
    });
    atSynth(this, () => this.followConditions(settings));
    for (const { definition } of [...admins ?? [], ...readOnlyAdmins ?? []]) {
      if (definition) waitFor(settings, definition);
    }
    settings.applyRemovalPolicy(RemovalPolicy.RETAIN);
    registerAdministrator(settings);
    LakeFormationChecks._register(this);
  }

  private readAdministrator(input: Input, grantable: iam.IGrantable): Grantee {
    const grantee = Grantee.read(input, grantable, this.stack);
    checkNowAndAtSynth(this, () => {
      const symbols = Symbols.inApp(this.stack);
      const principal = grantee.principal(symbols);
      if ((!isIamIdentity(principal) && principal.kind !== 'unknown') || isOutside(principal, symbols.account)) {
        input.refuse(`an administrator is a role or user of this account, received ${describePrincipal(principal)}. `
          + 'Pass one, or a permission-set role.');
      }
    });
    return grantee;
  }

  private checkOneKindEach(input: Input, admins: readonly Grantee[], readOnlyAdmins: readonly Grantee[]): void {
    const symbols = Symbols.inApp(this.stack);
    const both = readOnlyAdmins.map((each) => each.principal(symbols))
      .find((principal) => admins.some((admin) => comparePrincipals(admin.principal(symbols), principal) === 'same'));
    if (!both) return;
    input.refuse(`nobody can be both kinds of administrator, received ${describePrincipal(both)} in both lists. `
      + 'Keep it in readOnlyAdministrators if it only needs to look, and in administrators if it grants.');
  }

  private entryFor(grantee: Grantee): CfnDataLakeSettings.DataLakePrincipalProperty {
    const entry = { dataLakePrincipalIdentifier: grantee.identifierIn(this.stack) };
    if (grantee.definition) this.definitions.set(entry, grantee.definition);
    return entry;
  }

  /** A role that is left out takes only its own entry with it, and not the other settings. */
  private followConditions(settings: CfnDataLakeSettings): void {
    const follow = (entry: Administrator): Administrator => {
      const definition = this.definitions.get(entry);
      if (!definition) return entry;
      const when = whenNeedsExist(settings, this, [definition]);
      const { dataLakePrincipalIdentifier: arn } = entry as CfnDataLakeSettings.DataLakePrincipalProperty;
      return isAlways(when) ? entry : onlyIf(this.stack, when, { DataLakePrincipalIdentifier: arn });
    };
    if (Array.isArray(settings.admins)) settings.admins = settings.admins.map(follow);
    if (Array.isArray(settings.readOnlyAdmins)) settings.readOnlyAdmins = settings.readOnlyAdmins.map(follow);
  }
}

function filteringProps(input: Input, options: ExternalFilteringOptions): CfnDataLakeSettingsProps {
  input.options(options, ['accountIds', 'sessionTagValues']);
  const { accountIds, sessionTagValues = ['Amazon EMR'] } = options;
  const accounts = input.list('accountIds', accountIds, 'leave externalFiltering out')
    .map((account) => input.accountId('an item of accountIds', account));
  const tagValues = input.list('sessionTagValues', sessionTagValues, 'leave it out')
    .map((value) => input.text('a session tag value', value, (text) => text.trim() !== '', "one such as 'Amazon EMR'"));
  return {
    allowExternalDataFiltering: true,
    externalDataFilteringAllowList: accounts.map((account) => ({ dataLakePrincipalIdentifier: account })),
    authorizedSessionTagValueList: tagValues,
  };
}
