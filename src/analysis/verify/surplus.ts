import { ComparedPlace, Comparison, deployRoleOf } from './comparison';
import { certainRemainder, comparePrincipals, isKnown, objectKey, Privileges } from '../../catalog';
import { Grant, privilegesOf } from '../model';

interface Surplus {
  readonly live: Grant;
  readonly privileges: Privileges;
  /** The deployed resource whose replacement or removal would revoke it. */
  readonly revokedBy?: Grant;
}

/** What is held live and no template declares. */
export function* surplusIn(place: ComparedPlace, comparison: Comparison): Generator<Surplus> {
  for (const { live: grants, declared, possible } of place.matcher.all) {
    for (const live of grants) {
      const privileges = certainRemainder(privilegesOf(live), [...declared, ...possible].map(privilegesOf));
      const revokedBy = declared.find((grant) => revokes(grant, live) && comparison.stateOf(grant) !== 'new');
      if (privileges && (revokedBy || !isCreators(live, comparison))) yield { live, privileges, revokedBy };
    }
  }
}

/** Whether deleting a declared grant also revokes a live one with the same principal and object. */
export function revokes(declared: Grant, live: Grant): boolean {
  const valuesOf = ({ object }: Grant): string => object?.kind === 'tag' ? objectKey(object).join() : '';
  return !declared.legacy && valuesOf(declared) === valuesOf(live);
}

function isCreators(live: Grant, { declared }: Comparison): boolean {
  const definition = isKnown(live) ? declared.definitionOf(live, live) : undefined;
  const creator = definition && deployRoleOf(definition);
  return live.isImplicit === true || (creator !== undefined && comparePrincipals(creator, live.principal) === 'same');
}
