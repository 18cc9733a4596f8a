import { holdsAddress, ownerOf, Principal } from '../../../catalog';
import { AccessModel } from '../model';
import { isSure, Reason } from '../right';
import { LocationStep, PathQuestion } from '../step';
import { isSpelled, Subject } from '../subjects';

/**
 * A new table may point into a registered location only where its creator may use that, or under its database's own.
 * The call does not say where the table points, so one such place is enough.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/access-control-underlying-data.html
 */
export function locationSteps(model: AccessModel, principal: Principal, database: Subject): LocationStep[] {
  const { lake, subjects } = model;
  const registered = model.locations.over(subjects.otherTablesOf(database));
  if (registered.length === 0) return [];
  const step = { piece: 'location' as const, account: ownerOf(database.object), region: database.region };

  const address = database.definition?.type === 'database' ? database.definition.address : undefined;
  const own = lake.storage.locationsHolding(address ?? '')
    .find(({ match, location }) => match === 'same' && registered.includes(location));
  if (own && address !== undefined) {
    const because: Reason[] = [{ basis: 'location', site: own.location }];
    return [{ ...step, answer: 'yes', cause: 'under-database', database, address, because }];
  }
  const granted = [...subjects.all].filter(({ object, region }) =>
    object.kind === 'location' && object.catalogId === step.account && region === step.region);
  for (const location of [...granted, ...registered.map((each) => subjects.at(each))]) {
    const right = model.permissionsOf(principal, location).find(isSure);
    if (right) return [{ ...step, answer: 'yes', cause: 'granted', location, because: right.because }];
  }
  const because = registered.map((site): Reason => ({ basis: 'location', site }));
  return [{ ...step, answer: 'cannot-tell', cause: 'not-granted', because }];
}

/** Whoever may create tables in a database needs no grant to point them under its own registered location. */
export function underDatabaseStep(model: AccessModel, question: PathQuestion): LocationStep | undefined {
  const { principal, account, forDatabase, named: { object: { locationArn = '' }, region } } = question;
  const { lake, subjects } = model;
  for (const site of lake.declared) {
    if (site.type !== 'database' || site.object.catalogId !== account || site.region !== region) continue;
    const { address = '', object, conditions } = site;
    if (forDatabase !== undefined && !isSpelled(object.database, forDatabase)) continue;
    if (conditions.length > 0 || holdsAddress(address, locationArn) !== 'same') continue;
    const isRegistered = lake.storage.locationsHolding(address).some(({ match, location }) =>
      match === 'same' && location.object.catalogId === account && location.region === region);
    const right = model.permissionsOf(principal, subjects.at(site))
      .find((each) => isSure(each) && each.permissions.includes('CREATE_TABLE'));
    if (!isRegistered || !right) continue;
    const { because } = right;
    return { piece: 'location', answer: 'yes', cause: 'under-database', account, region, database: site, address, because };
  }
  return undefined;
}
