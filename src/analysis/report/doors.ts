import { Door, Piece } from './data';
import { Pool } from './pool';
import {
  allTablesOf, compare, generated, GLUE_CALLS, GlueCall, isAccountOrWider, isGroup, isOpaque, opaque, Principal,
  principalId, QUERY, worstAnswer,
} from '../../catalog';
import { AccessModel, Links } from '../access';
import { explain, ExplainedStep } from '../explain';
import { Link } from '../model';

const STRANGER = 'in question';
const QUERY_CALL = GLUE_CALLS.find(({ name }) => name === QUERY) as GlueCall;

const UNSEEN: Piece = { answer: 'no', text: 'No grant lets it see the link.' };
const SEEN_BY_MEMBERS: Piece = { answer: 'cannot-tell', text: 'Only the members who are granted the link see it.' };
const NOT_REACHED: Piece = { answer: 'no', text: 'A query stops at the link.' };

/**
 * What a link does for a principal apart from its own grants. That is the same for all principals of one kind and
 * account, so `explain` is asked about a stranger who stands for them.
 */
export class Doors {
  public readonly profiles = new Pool<Principal>(principalId);
  private readonly openToIam: readonly Link[];

  constructor(private readonly model: AccessModel) {
    this.openToIam = model.lake.usableLinks.filter((link) =>
      model.permissionsOn(model.subjects.at(link)).some(({ principal }) => principal.kind === 'iam-allowed-principals'));
  }

  public profileOf(principal: Principal): number {
    const { model } = this;
    const standsAlone = principal.name === '' || principal.kind.endsWith('-principals')
      || this.openToIam.some((link) => model.isOptedIn(principal, model.subjects.at(link)));
    const name = (isOpaque(principal.name) ? opaque : generated)(STRANGER, STRANGER);
    return this.profiles.add(standsAlone ? principal : { ...principal, name, identifier: name });
  }

  public of(link: Link): Door[] {
    const account = link.object.catalogId;
    const object = link.object.kind === 'database' ? allTablesOf(link.object) : link.object;
    const named = { object, region: link.region };
    return this.profiles.items.flatMap((principal, profile) => {
      if (isAccountOrWider(principal) || compare(principal.account ?? account, account) === 'different') return [];
      const { steps } = explain(this.model, { principal, call: QUERY_CALL, account, named });
      const sight = pieceOf(steps, 'describe') ?? UNSEEN;
      const isSeenByMembers = sight.answer === 'no' && isGroup(principal) && Links.of(this.model).maySee(link, principal);
      return {
        profile,
        sight: isSeenByMembers ? SEEN_BY_MEMBERS : sight,
        link: pieceOf(steps, 'link', 'object') ?? NOT_REACHED,
        grant: pieceOf(steps, 'target-grant') ?? NOT_REACHED,
        share: pieceOf(steps, 'share'),
      };
    });
  }
}

function pieceOf(steps: readonly ExplainedStep[], ...pieces: Array<ExplainedStep['piece']>): Piece | undefined {
  const own = steps.filter(({ piece }) => pieces.includes(piece));
  if (own.length === 0) return undefined;
  return { answer: worstAnswer(own.map(({ answer }) => answer)), text: own.map(({ message }) => message).join(' ') };
}
