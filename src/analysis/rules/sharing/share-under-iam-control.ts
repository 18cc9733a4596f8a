import { describeObject, display, uniqueBy } from '../../../catalog';
import { AccessModel, subjectId } from '../../access';
import { guidePage, Problem, Rule } from '../../findings';
import { Database, isResource, isShare, KnownGrant, Lake } from '../../model';
import { describeGrant, Fix, nameOf } from '../../wording';

export const shareUnderIamControl: Rule = {
  name: 'share-under-iam-control',
  finds: 'A share of a database that the templates create, or of its tables, while the defaults may give them to '
    + '`IAM_ALLOWED_PRINCIPALS` and nothing enforces them. A warning. Not reported where the data may be registered in '
    + 'hybrid mode.',
  why: "An account's first settings give that group each new database and table, and what it holds cannot be shared. "
    + "A database's `CreateTableDefaultPermissions` spares its tables, but not the database itself.",
  fix: 'Add a `LakeEnforcement` of the database. In a plain template, set `CreateTableDefaultPermissions` to `[]`, '
    + 'revoke the grant on the database itself by hand, and acknowledge the finding.',
  page: guidePage('cross-account-prereqs'),
  *check(lake: Lake): Generator<Problem> {
    const shares = lake.knownGrants.filter((grant) => isShare(grant) && isResource(grant));
    const judged = { database: new Set<Database>(), tables: new Set<Database>() };
    const model = AccessModel.of(lake);
    for (const share of uniqueBy(shares, subjectId).flatMap((each) => byName(model, each))) {
      const database = lake.databaseAround(share);
      const part = share.object.kind === 'database' ? 'database' : 'tables';
      if (!database || !isResource(database) || judged[part].has(database)) continue;
      if (!mayGoToIam(model, share)) continue;
      judged[part].add(database);
      const what = part === 'database' ? 'that database' : `the tables of ${describeObject(database.object)}`;
      yield {
        severity: 'warning',
        at: share,
        related: database,
        message: `${describeGrant(share)}, but the account's defaults may give ${what} (${nameOf(database)}) `
          + 'to IAM_ALLOWED_PRINCIPALS, and then the share fails.',
        fix: part === 'database' ? databaseFix(database) : TABLES_FIX,
      };
    }
  },
};

const ENFORCE = 'Add a LakeEnforcement of the database, once those who read it by IAM alone have grants.';

const TABLES_FIX: Fix = {
  inApp: `${ENFORCE} For a new database, createTableDefaultPermissions: [] in a CfnDatabase does too, with no Lambda.`,
  inTemplate: "Add CreateTableDefaultPermissions: [] to the database's DatabaseInput. "
    + 'On tables that exist already, revoke ALL from IAM_ALLOWED_PRINCIPALS once their users have grants.',
};

function databaseFix({ region }: Database): Fix {
  const inTemplate = 'Before the database is created, clear "Use only IAM access control for new databases" in the Lake '
    + `Formation console of ${display(region)}. If it exists, revoke ALL on it from IAM_ALLOWED_PRINCIPALS once its users `
    + 'have grants. No template shows either, so then acknowledge this finding.';
  return [{ inApp: `${ENFORCE} If that was done by hand, acknowledge this finding.`, inTemplate },
    'A share of only its tables needs neither.'];
}

/** Where a grant or the database itself gives it to the group, iam-allowed-principals says so. */
function mayGoToIam(model: AccessModel, share: KnownGrant): boolean {
  const subject = model.subjects.of(share);
  const control = model.controlOf(subject, share);
  if (control.by === 'iam') return !('object' in control.site);
  return control.by === 'unknown' && model.defaultFor(subject) === 'unset' && !model.isEnforced(subject);
}

/** A share by tags, as a share of each database or table of the inputs that certainly carries them. */
function byName({ tagging }: AccessModel, share: KnownGrant): KnownGrant[] {
  if (!share.object.kind.startsWith('tagged-')) return share.object.database === undefined ? [] : [share];
  return tagging.carriersOf(share).filter(({ definition }) => definition).map(({ object }) => ({ ...share, object }));
}
