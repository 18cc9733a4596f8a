import { describePrincipal, groupBy, placeName, principalId } from '../../../catalog';
import { Problem, resourcePage, Rule } from '../../findings';
import { Administrator, coexist, Lake, mayDeployApart, siteKey } from '../../model';
import { nameOf } from '../../wording';

export const bothKindsOfAdministrator: Rule = {
  name: 'both-kinds-of-administrator',
  finds: 'A role or user that the settings of one account and Region make both an administrator and a read-only '
    + 'one. A warning, since only users report what happens.',
  why: 'Lake Formation is reported to refuse such settings.',
  fix: 'Keep it in one list.',
  page: resourcePage('lakeformation-datalakesettings'),
  *check(lake: Lake): Generator<Problem> {
    const keyOf = ({ place, principal }: Administrator): string => `${placeName(place)} ${principalId(principal)}`;
    const full = groupBy(lake.administrators.filter(({ isReadOnly }) => !isReadOnly), keyOf);
    for (const reader of lake.administrators.filter(({ isReadOnly }) => isReadOnly)) {
      const other = full.get(keyOf(reader))?.find((each) => coexist(each, reader) && !mayDeployApart(each, reader));
      if (!other) continue;
      const also = siteKey(other) === siteKey(reader) ? 'also' : `${nameOf(other)} makes it`;
      yield {
        severity: 'warning',
        at: reader,
        property: ['ReadOnlyAdmins'],
        related: other,
        message: `${nameOf(reader)} makes ${describePrincipal(reader.principal)} a read-only administrator, `
          + `and ${also} a full one, which Lake Formation is reported to refuse.`,
        fix: 'Keep it only among the read-only administrators, unless it has to grant.',
      };
    }
  },
};
