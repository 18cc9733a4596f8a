import { append, isAccountOrWider, isKnown, ownerOf, remember } from '../../../catalog';
import { AccessModel, grantOf, objectsOf } from '../../access';
import { Grant } from '../../model';

const regrants = new WeakMap<AccessModel, Map<Grant, Grant[]>>();

/**
 * The shares that allow a consumer's re-grant. The re-grant may come from the other side of the diff than the model.
 */
export function sharesBehind(model: AccessModel, grant: Grant): Grant[] {
  const { region, place: { account } } = grant;
  if (!isKnown(grant) || ownerOf(grant.object) === account) return [];
  const offers = objectsOf(grant)
    .flatMap((object) => model.regrants.offeredTo(account, model.subjects.at({ object, region }), false));
  return [...new Set(offers.flatMap((offer) => grantOf(offer) ?? []))];
}

/** The grants that pass a share on. */
export function regrantsOf(model: AccessModel, share: Grant): readonly Grant[] {
  if (!isAccountOrWider(share.principal)) return [];
  return remember(regrants, model, () => {
    const byShare = new Map<Grant, Grant[]>();
    for (const grant of model.lake.grants) for (const each of sharesBehind(model, grant)) append(byShare, each, grant);
    return byShare;
  }).get(share) ?? [];
}
