import { isNotOffered, isUnreachable, onError } from './aws-error';
import { Connection } from './connection';
import { LiveCatalog } from '../../analysis/readers';
import { identityOf, isIamIdentity, parsePrincipal, principalId } from '../../catalog';

/** The account's roles and users that a catalog names and IAM does not list. Undefined where IAM cannot be read. */
export function readDeletedPrincipals(aws: Connection, catalog: LiveCatalog): Promise<string[] | undefined> {
  // A private network may have no route to IAM.
  return deletedIn(aws, catalog).catch(onError((error) => isNotOffered(error) || isUnreachable(error), undefined));
}

async function deletedIn(aws: Connection, { permissions, settings, locations }: LiveCatalog): Promise<string[]> {
  const holders = [
    ...permissions.map(({ Principal }) => Principal),
    ...settings?.DataLakeAdmins ?? [],
    ...settings?.ReadOnlyAdmins ?? [],
  ];
  const identifiers = new Set([
    ...holders.map((each) => each.DataLakePrincipalIdentifier), ...locations.flatMap(({ RoleArn }) => RoleArn ?? []),
  ]);
  const caller = principalId(identityOf(aws.caller.arn));
  const named = [...identifiers].map(parsePrincipal)
    .filter((each) => isIamIdentity(each) && each.account === aws.account && principalId(each) !== caller);

  // IAM is asked after Lake Formation, so a role that was made in between is not taken for a deleted one.
  const roles = !named.some(({ kind }) => kind === 'role') ? []
    : await aws.list('iam:ListRoles', (iam, Marker) => iam.listRoles({ Marker, MaxItems: 1000 }), 'Roles');
  const users = !named.some(({ kind }) => kind === 'user') ? []
    : await aws.list('iam:ListUsers', (iam, Marker) => iam.listUsers({ Marker, MaxItems: 1000 }), 'Users');
  const existing = new Set([...roles, ...users].map(({ Arn = '' }) => principalId(parsePrincipal(Arn))));
  return named.filter((each) => !existing.has(principalId(each))).map(({ identifier }) => identifier);
}
