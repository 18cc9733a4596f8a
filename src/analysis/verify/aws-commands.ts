import { display, isLiteral, Located, Principal, resourceProperty } from '../../catalog';
import { Edit, Fix, snippet } from '../wording';

/** One word of a POSIX shell, whatever it holds. */
function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function grantCommand(
  principal: Principal | undefined, on: Located, held: readonly string[], options: readonly string[],
): string {
  const grantee = principal && isLiteral(principal.identifier) ? principal.identifier : '<its ARN>';
  return [
    'aws', 'lakeformation', 'grant-permissions', '--region', display(on.region),
    '--principal', JSON.stringify({ DataLakePrincipalIdentifier: grantee }),
    '--resource', snippet(resourceProperty(on.object)),
    '--permissions', ...held,
    ...options.length > 0 ? ['--permissions-with-grant-option', ...options] : [],
  ].map(shellWord).join(' ');
}

function commandFor(edit: Edit): string | Edit {
  if (edit.kind === 'grant') return grantCommand(edit.principal, edit.on, [edit.permission], []);
  if (edit.kind === 'move') return grantCommand(edit.principal, edit.on, edit.permissions, edit.grantable);
  if (edit.kind !== 'read') return edit;
  const { object, region } = edit.link.target;
  const tables = object.kind === 'database' ? { ...object, kind: 'all-tables' as const } : object;
  return grantCommand(edit.principal, { object: tables, region }, ['SELECT'], []);
}

/** A fix for what no template holds: its grants are made with the AWS CLI. */
export function byHand(fix: Fix): Fix {
  return [fix].flat().map((part) => {
    if (typeof part === 'string') return part;
    if ('kind' in part) return commandFor(part);
    return part.inTemplate.replace('acknowledge this finding', 'accept this in a baseline');
  });
}
