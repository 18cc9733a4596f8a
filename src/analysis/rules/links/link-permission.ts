import { movedToTarget, readsTarget } from './misplaced-grants';
import { implies, isKnown } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { KnownGrant, Lake, Link } from '../../model';
import { Fix } from '../../wording';
import { faultsUnder } from '../validity';

export const linkPermission: Rule = {
  name: 'link-permission',
  finds: 'Anything but DESCRIBE or DROP on a link. An error; a warning for ALL, and for those two '
    + 'on its columns or a filter.',
  why: 'Those are the only permissions that a link takes.',
  fix: 'Move the other permissions to the target.',
  page: guidePage('lf-permissions-reference'),
  *check(lake: Lake): Generator<Problem> {
    for (const { at, severity, message } of faultsUnder(this.name, lake)) {
      const link = isKnown(at) && lake.linkNamedBy(at, at);
      if (!link) continue;
      yield { severity, at, related: link, message, fix: fixFor(lake, at, link) };
    }
  },
};

function fixFor(lake: Lake, grant: KnownGrant, link: Link): Fix {
  const kept = grant.permissions.includes('DROP') ? 'DESCRIBE and DROP' : 'DESCRIBE';
  const keep = `Keep only ${kept} on the link, as a whole.`;
  const isSelect = implies(grant.permissions, 'SELECT');
  if (isSelect && readsTarget(lake, link, grant.principal)) {
    return `${keep} It has a grant on the target already, so change that one if it needs more.`;
  }
  const moved = movedToTarget(lake, grant, link);
  return moved.length === 0 ? keep : [keep, 'Move the rest to the target:', ...moved];
}
