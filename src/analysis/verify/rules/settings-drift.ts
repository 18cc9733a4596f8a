import { mayBeAdministrator } from './undeclared-administrator';
import { describePrincipal, isLiteral } from '../../../catalog';
import { Problem, resourcePage, Rule } from '../../findings';
import { isIn, isResource, Settings } from '../../model';
import { textAt } from '../../template';
import { ComparedPlace, Comparison } from '../comparison';
import { Difference, driftOf } from '../drift';

const FULL_ACCESS = 'AllowFullTableExternalDataAccess';
const DEFAULTS = [
  ['databaseDefault', 'CreateDatabaseDefaultPermissions'], ['tableDefault', 'CreateTableDefaultPermissions'],
] as const;
const CONTROLS = new Map([['iam', 'IAM_ALLOWED_PRINCIPALS'], ['lake-formation', 'none']]);

export const settingsDrift: Rule<Comparison> = {
  name: 'settings-drift',
  finds: 'A declared administrator that is not live, or declared default permissions, a cross-account version or full '
    + 'table access that the account does not have. A warning.',
  why: 'CloudFormation does not notice when the settings are changed in the console.',
  fix: 'Deploy the change, or change the account back.',
  page: resourcePage('lakeformation-datalakesettings'),
  *check(comparison: Comparison): Generator<Problem> {
    for (const place of comparison.places) {
      for (const declared of comparison.declared.administrators) {
        if (!isIn(declared, place) || declared.conditions.length > 0) continue;
        if (place.live.administrators.some((live) => mayBeAdministrator(declared, live, comparison))) continue;
        const { principal, isReadOnly } = declared;
        yield driftOf(declared, {
          declared: `makes ${describePrincipal(principal)} ${isReadOnly ? 'a read-only' : 'an'} administrator`,
          live: 'it is not one',
          key: { principal, detail: isReadOnly ? 'read-only' : 'full' },
        }, place, comparison);
      }
      for (const declared of place.settings.filter(({ conditions }) => conditions.length === 0)) {
        for (const difference of differencesOf(declared, place)) yield driftOf(declared, difference, place, comparison);
      }
    }
  },
};

type Setting = [name: string, written?: string, held?: string];

function* differencesOf(declared: Settings, place: ComparedPlace): Generator<Difference> {
  const [live] = place.live.settings;
  if (!live) return;
  const flag = isResource(declared) ? textAt(declared.origin.properties, FULL_ACCESS) : undefined;
  const fullAccess = /^(true|false)$/i.exec(flag ?? '')?.[0].toLowerCase();
  const compared: Setting[] = [
    ...DEFAULTS.map(([key, name]): Setting => [name, CONTROLS.get(declared[key]), CONTROLS.get(live[key])]),
    ['CROSS_ACCOUNT_VERSION', declared.crossAccountVersion, live.crossAccountVersion ?? '1'],
    [FULL_ACCESS, fullAccess, String(place.reading.settings[FULL_ACCESS] ?? false)],
  ];
  for (const [name, written, held] of compared) {
    if (written === undefined || !isLiteral(written) || written === held) continue;
    yield { declared: `sets ${name} to ${written}`, live: `it is ${held}`, key: { detail: `${name} ${held}` } };
  }
}
