import { labelOf } from './access';
import { isPlaceholder, listOf, opaque, parsePrincipal, Principal } from '../../catalog';
import { grantOf, Right } from '../access';
import { isResource } from '../model';
import { dig } from '../template';

/** A right's principal, to be shown. One that an undecided `Fn::If` chooses is named after those whom it may choose. */
export function shownPrincipalOf(right: Right): Principal {
  const { principal } = right;
  const grant = grantOf(right);
  if (!isPlaceholder(principal.identifier) || !grant || !isResource(grant)) return principal;
  const { template, logicalId } = grant.origin;
  const property = grant.legacy ? 'DataLakePrincipal' : 'Principal';
  const choices = branchesOf(dig(template.resources, logicalId, 'Properties', property, 'DataLakePrincipalIdentifier'))
    .map((branch) => template.resolve(branch))
    .filter((identifier) => typeof identifier === 'string');
  if (choices.length < 2) return principal;
  const labels = choices.map((identifier) => labelOf(parsePrincipal(identifier)));
  return parsePrincipal(opaque(principal.identifier, listOf([...new Set(labels)], 'or')));
}

function branchesOf(value: unknown): unknown[] {
  const choice = dig(value, 'Fn::If');
  return Array.isArray(choice) ? choice.slice(1).flatMap(branchesOf) : [value];
}
