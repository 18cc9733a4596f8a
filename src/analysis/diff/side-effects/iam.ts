import { Holder, holderId, IAM_TYPES, IamFact, IamFacts } from './iam-facts';
import { LakeData } from './lake-data';
import { Compared } from './sides';
import {
  display, groupBy, isIamIdentity, isOpaque, knownWords, listSome, parsePrincipal, Principal, uniqueBy,
} from '../../../catalog';
import { KnownGrant, Lake } from '../../model';
import { Hazard } from '../hazards';
import { Plan } from '../plan/plan';

const idOf = ({ kind, account = '', name }: Principal): string => holderId(kind.replace('iam-', ''), account, name);

/** Notes the changes in IAM that show as no right and no path, such as who may write files or assume a grantee. */
export function* iamFindings(compared: Compared, plan: Plan, data: LakeData): Generator<Hazard> {
  if (!plan.changes.some(({ type }) => IAM_TYPES.includes(type))) return;
  const { before, after } = compared;
  const [old, now] = [new IamFacts(plan.before, data), new IamFacts(plan.after, data)];
  const [hadGrants, hasGrants] = [grantsByHolder(before), grantsByHolder(after)];
  const [hadStanding, hasStanding] = [standingIn(before), standingIn(after)];
  const listed = new Set(uniqueBy([
    ...[...compared.gained, ...compared.lost].map(({ right }) => right.principal),
    ...compared.paths.map(({ grants }) => grants[0].principal),
  ], (each) => each).map(idOf));

  const isTouched = ({ resources }: Holder): boolean =>
    resources.some((resource) => plan.changeOf(resource) !== undefined);
  const holders = uniqueBy([...now.holders.values(), ...old.holders.values()].filter(isTouched), ({ id }) => id);
  for (const holder of holders) {
    const { id } = holder;
    const [olds, news] = [hadGrants.get(id) ?? [], hasGrants.get(id) ?? []];
    const isKnownHere = (olds.length > 0 && news.length > 0) || (hadStanding.has(id) && hasStanding.has(id));
    const isListed = listed.has(id);
    const matters = ({ scope }: IamFact): boolean =>
      scope === 'identity' ? isKnownHere : scope === 'wider' || !isListed;
    const [had, has] = [old.about(id), now.about(id)];
    const [added, removed] = [only(has, had), only(had, has)];
    if (added.length + removed.length === 0) continue;

    const [gains, losses] = [added.filter(matters), removed.filter(matters)];
    if (gains.length + losses.length > 0) yield changed(holder, gains, losses);
  }
}

function only(facts: ReadonlyMap<string, IamFact>, others: ReadonlyMap<string, IamFact>): IamFact[] {
  return [...facts].filter(([key]) => !others.has(key)).map(([, fact]) => fact);
}

function grantsByHolder(lake: Lake): Map<string, KnownGrant[]> {
  const byPrincipal = groupBy(
    lake.knownGrants.filter(({ principal }) => isIamIdentity(principal)),
    ({ principal }) => principal,
  );
  const byId = groupBy(byPrincipal, ([principal]) => idOf(principal));
  return new Map([...byId].map(([id, lists]) => [id, lists.flatMap(([, grants]) => grants)]));
}

/** The administrators, and the roles that reach registered data. */
function standingIn({ administrators, locations }: Lake): Set<string> {
  const roles = locations.flatMap(({ roleArn }) => roleArn ? parsePrincipal(roleArn) : []);
  return new Set([...administrators.map(({ principal }) => principal), ...roles].map(idOf));
}

function changed({ kind, name }: Holder, gains: readonly IamFact[], losses: readonly IamFact[]): Hazard {
  const part = (verb: string, facts: readonly IamFact[]): string[] =>
    facts.length === 0 ? [] : [`${verb} ${listSome(uniqueBy(facts, ({ text }) => text), ({ text }) => text)}`];
  const what = [...part('gains', gains), ...part('loses', losses)].join('; and ');
  return {
    rule: 'iam-changed',
    severity: 'info',
    at: (gains[0] ?? losses[0]).site,
    message: `In IAM, ${kind} ${isOpaque(name) ? display(name) : knownWords(name).trim()} ${what}.`,
    advice: 'See what that lets it, or whoever can act as it, do in the lake.',
  };
}
