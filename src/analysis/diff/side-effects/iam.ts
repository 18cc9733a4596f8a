import { Holder, holderId, IAM_TYPES, IamFact, IamFacts } from './iam-facts';
import { lostNeeds } from './iam-needs';
import { LakeData } from './lake-data';
import { Compared } from './sides';
import {
  describePrincipal, display, displayArn, groupBy, isIamIdentity, isOpaque, knownWords, listSome, parsePrincipal,
  Principal, uniqueBy,
} from '../../../catalog';
import { KnownGrant, Lake } from '../../model';
import { Change } from '../comparer';
import { Hazard } from '../hazards';
import { Plan } from '../plan/plan';

const idOf = ({ kind, account = '', name }: Principal): string => holderId(kind, account, name);
const principalsIn = (changes: readonly Change[]): Set<string> =>
  new Set(uniqueBy(changes, ({ right }) => right.principal).map(({ right }) => idOf(right.principal)));

/** A grant works only together with IAM, and IAM alone can reach what Lake Formation does not control. */
export function* iamFindings(compared: Compared, plan: Plan, data: LakeData): Generator<Hazard> {
  if (!plan.changes.some(({ type }) => IAM_TYPES.includes(type))) return;
  const { before, after } = compared;
  const [old, now] = [new IamFacts(plan.before, data), new IamFacts(plan.after, data)];
  const [hadGrants, hasGrants] = [grantsByHolder(before), grantsByHolder(after)];
  const [hadStanding, hasStanding] = [standingIn(before), standingIn(after)];
  const [gainers, losers] = [principalsIn(compared.gained), principalsIn(compared.lost)];

  const isTouched = ({ resources }: Holder): boolean =>
    resources.some((resource) => plan.changeOf(resource) !== undefined);
  const holders = uniqueBy([...now.holders.values(), ...old.holders.values()].filter(isTouched), ({ id }) => id);
  for (const holder of holders) {
    const { id } = holder;
    const [olds, news] = [hadGrants.get(id) ?? [], hasGrants.get(id) ?? []];
    const isKnownHere = (olds.length > 0 && news.length > 0) || (hadStanding.has(id) && hasStanding.has(id));
    const isListed = gainers.has(id) || losers.has(id);
    const matters = ({ scope }: IamFact): boolean =>
      scope === 'identity' ? isKnownHere : scope === 'wider' || !isListed;
    const [had, has] = [old.about(id), now.about(id)];
    const [added, removed] = [only(has, had), only(had, has)];
    if (added.length + removed.length === 0) continue;

    const unmet = news.length === 0 ? [] : lostNeeds(compared, olds, news, !losers.has(id));
    if (unmet.length > 0) {
      const calls = listSome(unmet, ({ action, arn }) => `${action} on ${displayArn(arn)}`);
      yield {
        rule: 'iam-lost',
        severity: 'warning',
        at: news[0],
        message:
          `The templates no longer surely allow ${describePrincipal(news[0].principal)} `
          + `${calls}, though it keeps the grants that need this.`,
        advice: 'Keep those statements, or see that a policy from elsewhere allows them before this is deployed.',
      };
    }
    const [gains, losses] = [
      added.filter(matters),
      removed.filter(matters).filter(({ scope }) => scope !== 'query' || unmet.length === 0),
    ];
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
