import { append, listSome } from '../../../catalog';
import { FindingKey, grantFindingKey, guidePage, Problem, Rule } from '../../findings';
import { isShare } from '../../model';
import { Comparison } from '../comparison';
import { holderOf, placeProblem, privilegesOn, where } from '../describe-account';
import { surplusIn } from '../surplus';

export const undeclaredGrant: Rule<Comparison> = {
  name: 'undeclared-grant',
  finds: 'A live grant that no template declares. A warning on an object that the templates name, and otherwise one note for each principal.',
  why: 'It outlasts every deploy, so whoever holds it keeps access that no review has seen.',
  fix: 'Revoke it, or declare it.',
  page: guidePage('viewing-permissions'),
  *check(comparison: Comparison): Generator<Problem> {
    const fix = 'Revoke it, or declare it: "lakelinks adopt" writes the code. If you have just removed it, deploy. If another app declares it, add that input.';
    for (const place of comparison.hasTemplates ? comparison.places : []) {
      const elsewhere = new Map<string, Array<{ what: string; key: FindingKey }>>();
      for (const { live, privileges, revokedBy } of surplusIn(place, comparison)) {
        if (revokedBy || live.principal.kind === 'iam-allowed-principals' || place.managedElsewhere.siteOf(live.object)) continue;
        const at = place.scope.siteOf(live.object);
        const holder = holderOf(live, place);
        const what = privilegesOn([privileges], live);
        const key = grantFindingKey(live, privileges);
        const message = `In ${where(place)}, ${holder} holds ${what}, which no template declares.`;
        if (at) yield { severity: 'warning', at, keys: [key], message, fix };
        // A share has a note of its own.
        else if (!isShare(live)) append(elsewhere, holder, { what, key });
      }
      for (const [holder, held] of elsewhere) {
        const message = `On objects that no template names, ${holder} holds ${listSome(held.map(({ what }) => what))}.`;
        yield placeProblem(place, 'info', message, fix, held.map(({ key }) => key));
      }
    }
  },
};
