import { Comparable, comparablesIn, contentKeyOf, identityOf } from './comparables';
import { Difference } from './difference';
import { describePrincipal, display, groupBy, placeName } from '../../../catalog';
import { fileOf, idOf, isResource, Lake, Resource, siteKey } from '../../model';
import { AccountSource, readLake } from '../../readers';
import { dig, isObject, nameAt, Template } from '../../template';
import { Adoption, Member, membersOf } from '../adoption';
import { isFederated } from '../definitions';
import { describeCandidate } from '../describe-candidate';
import { importedLogicalId } from '../import-mapping';

const SETTINGS_OF_ADMINISTRATORS = ['Admins', 'ReadOnlyAdmins', 'MutationType'];
const SAVE_AGAIN = 'If that is meant, deploy it first, and check against a new snapshot.';

/**
 * Compares the stacks that are to be imported with the accounts. Each thing in them must be there already, exactly as
 * they say it, and all that was adopted must be in them. What they do not hold, a deploy leaves alone.
 *
 * @param stacks those of the app's templates that are to be imported
 */
export function againstAccounts(
  adoption: Adoption, accounts: readonly AccountSource[], app: Lake, stacks: ReadonlySet<Template>,
): Difference[] {
  const members = adoption.units.filter(({ source }) => !source).flatMap(membersOf);
  const comparer = new Comparer(adoption, members, accounts);
  const written = comparablesIn(app).filter(isResource).filter(({ origin }) => stacks.has(origin.template));
  const identities = new Set(written.map(identityOf));
  const settings = app.settings.filter(isResource);
  const compared = new Set([...written, ...settings].map(siteKey));
  for (const site of settings) if (!onlyAddsAdministrators(site)) compared.delete(siteKey(site));
  for (const site of app.locations.filter(isResource)) if (!isPlainLocation(site)) compared.delete(siteKey(site));

  return [
    ...[...stacks].flatMap((template) => comparer.unread(template)),
    ...written.flatMap((site) => comparer.differenceIn(site) ?? []),
    ...members.filter(({ site }) => !identities.has(identityOf(site))).map(({ site }): Difference => ({
      kind: 'loss',
      message: `No stack in ${placeName(site.place)} holds ${describeCandidate(site)}, which was adopted.`,
    })),
    ...[...stacks].flatMap((template) => uncompared(template, compared)),
  ];
}

function onlyAddsAdministrators({ origin: { properties } }: Resource): boolean {
  return isObject(properties) && properties.MutationType === 'APPEND'
    && Object.keys(properties).every((key) => SETTINGS_OF_ADMINISTRATORS.includes(key));
}

/** The model keeps no federation, and takes a mode that is unknown for hybrid. */
function isPlainLocation({ origin: { properties } }: Resource): boolean {
  const flag = (name: string): string => nameAt(properties, name) ?? 'false';
  return flag('WithFederation') === 'false' && ['true', 'false'].includes(flag('HybridAccessEnabled'));
}

/** A snapshot shows no IAM policy, bucket or function, and any of them can open data. */
function uncompared(template: Template, compared: ReadonlySet<string>): Difference[] {
  const { source: { file }, resources, hasOwnMacros, place } = template;
  const keyOf = (logicalId: string): string =>
    siteKey({ origin: { kind: 'template', template, logicalId, properties: {} }, place, conditions: [] });
  const others = Object.entries(resources).map(([id, entry]) => [id, String(dig(entry, 'Type'))])
    .filter(([id, type]) => type !== 'AWS::CDK::Metadata' && !compared.has(keyOf(id)));
  return [
    ...hasOwnMacros ? [`${file} uses a macro, which can change anything in it.`] : [],
    ...others.map(([id, type]) => `${file} ${id} (${type}) cannot be compared with an account. `
      + "Add it after the import, or pass its stack's deployed template as a further input."),
  ].map((message) => ({ kind: 'unknown', message }));
}

function describe(site: Comparable): string {
  if (!('isReadOnly' in site)) return describeCandidate(site);
  return `${describePrincipal(site.principal)} as a ${site.isReadOnly ? 'read-only ' : ''}data lake administrator`;
}

class Comparer {
  private readonly live: Map<string, Comparable[]>;
  private readonly members: Map<string, Member>;
  /** What another stack holds. Deleting it from either would take it from both. */
  private readonly holders = new Map<string, string>();
  private readonly places: Map<string, AccountSource>;

  constructor({ left }: Adoption, members: readonly Member[], private readonly accounts: readonly AccountSource[]) {
    this.live = groupBy(comparablesIn(readLake([], accounts)), identityOf);
    this.members = new Map(members.map((member) => [identityOf(member.site), member]));
    this.places = new Map(accounts.map((account) => [placeName(account.catalog), account]));
    for (const { site, isHeld } of left) {
      if (isHeld) this.holders.set(identityOf(site), 'a template among the inputs');
    }
  }

  public unread({ place, source: { file } }: Template): Difference[] {
    const account = this.places.get(placeName(place));
    if (account?.catalog.isComplete) return [];
    const message = account
      ? `${account.file} may show only part of a grant. Save it again as a data lake administrator.`
      : `${file} deploys to ${display(placeName(place))}, and no input shows what is there now. `
        + 'Pass a snapshot of it, or the template that is deployed.';
    return [{ kind: 'unknown', message }];
  }

  public differenceIn(site: Comparable & Resource): Difference | undefined {
    if (!this.places.has(placeName(site.place))) return undefined;
    const holds = `${fileOf(site)} ${idOf(site)} holds ${describe(site)}`;
    const identity = identityOf(site);
    const live = this.live.get(identity) ?? [];
    const isAdministrator = 'isReadOnly' in site;
    if (live.length === 0) {
      const fix = isAdministrator ? ` ${SAVE_AGAIN}` : '';
      return { kind: 'gain', message: `${holds}, which the account does not have.${fix}` };
    }
    const isSame = (each: Comparable): boolean =>
      contentKeyOf(each) === contentKeyOf(site) && !('mayBeHybrid' in each && isFederated(each, this.accounts));
    if (!live.some(isSame)) {
      return { kind: 'change', message: `${holds}, but the account has ${live.map(describe).join('; and ')}.` };
    }
    if (isAdministrator) return undefined;
    if (site.conditions.length > 0) return { kind: 'unknown', message: `${holds}, but only under a condition.` };

    const holder = this.holders.get(identity);
    if (holder) {
      return { kind: 'change', message: `${holds}, and so does ${holder}. Deleting either would take it from both.` };
    }
    this.holders.set(identity, `${fileOf(site)} ${idOf(site)}`);
    const member = this.members.get(identity);
    const mapped = member && importedLogicalId(member);
    if (mapped === undefined || mapped === idOf(site)) return undefined;
    return { kind: 'change', message: `${holds}, which the import mapping has under the logical ID ${mapped}.` };
  }
}
