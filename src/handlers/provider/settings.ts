// https://docs.aws.amazon.com/lake-formation/latest/dg/change-settings.html
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import {
  DataLakeSettings, GetDataLakeSettingsCommand, PrincipalPermissions, PutDataLakeSettingsCommand,
} from '@aws-sdk/client-lakeformation';
import { CallFailure, isInvalidPrincipal, lake, Session } from './session';
import { readVerbatim, withBody } from './verbatim';
import { CALL_MS, limited } from '../shared/calls';

export const IAM_GROUP = 'IAM_ALLOWED_PRINCIPALS';

/**
 * The settings have no lock, so another writer can undo a change by writing back what it read before. Its read and its
 * write can take two calls' time, which these pauses between our reads add up to.
 */
const WATCH_PAUSES_MS = [0.125, 0.25, 0.5, 1.125].map((share) => share * CALL_MS);
/** One of the writers that collide always wins, and an account has at most 30 administrators. */
const MAX_WRITES = 30;

const DELETED_ROLE_HINT = ' A deleted role among the data lake administrators blocks every change of the settings. '
  + 'Take it off the list in the Lake Formation console, and deploy again.';

/** The settings that are to differ. It returns no other. */
type Edit = (settings: DataLakeSettings) => DataLakeSettings;

export async function joinAdministrators(session: Session, roleArn: string): Promise<void> {
  const what = `add ${roleArn} to the data lake administrators`;
  const edit: Edit = ({ DataLakeAdmins = [] }) =>
    DataLakeAdmins.some((each) => each.DataLakePrincipalIdentifier === roleArn) ? {}
      : { DataLakeAdmins: [...DataLakeAdmins, { DataLakePrincipalIdentifier: roleArn }] };
  // Every job starts here, so a role that is listed already does not wait.
  if (await apply(session, what, edit)) await watch(session, what, edit);
}

export function leaveAdministrators(session: Session, roleArn: string): Promise<void> {
  return editSettings(session, `take ${roleArn} off the data lake administrators`, ({ DataLakeAdmins = [] }) =>
    ({ DataLakeAdmins: DataLakeAdmins.filter((each) => each.DataLakePrincipalIdentifier !== roleArn) }));
}

export function clearDefaults(session: Session): Promise<void> {
  return editSettings(session, `take ${IAM_GROUP} out of the account's defaults`, (settings) => ({
    CreateDatabaseDefaultPermissions: withoutIamGroup(settings.CreateDatabaseDefaultPermissions),
    CreateTableDefaultPermissions: withoutIamGroup(settings.CreateTableDefaultPermissions),
  }));
}

/** Glue and Lake Formation each have their own type for such a list. */
export function withoutIamGroup<T extends Pick<PrincipalPermissions, 'Principal'>>(defaults: readonly T[] = []): T[] {
  return defaults.filter(({ Principal }) => Principal?.DataLakePrincipalIdentifier !== IAM_GROUP);
}

/** It watches even if there was nothing to write, since a write of older settings may be on its way. */
async function editSettings(session: Session, what: string, edit: Edit): Promise<void> {
  await apply(session, what, edit);
  await watch(session, what, edit);
}

/** Makes the edit again whenever it is undone, until it has lasted through all the pauses. */
async function watch(session: Session, what: string, edit: Edit): Promise<void> {
  for (let writes = 0, quietReads = 0; quietReads < WATCH_PAUSES_MS.length;) {
    if (writes === MAX_WRITES) {
      throw new Error(`Could not ${what}: something else keeps writing the settings back. Deploy one stack at a time.`);
    }
    // Writers that collided must not try again in step.
    await sleep(WATCH_PAUSES_MS[quietReads] * (1 + Math.random() / 2));
    if (await apply(session, what, edit)) [writes, quietReads] = [writes + 1, 0];
    else quietReads++;
  }
}

/** Whether the settings had to be written. */
function apply(session: Session, what: string, edit: Edit): Promise<boolean> {
  // Reading is part of the attempt, so that a second try never writes back settings that have gone stale.
  return session.call(what, () => writeIfChanged(edit)).catch((error: Error) => {
    if (error instanceof CallFailure && isInvalidPrincipal(error.error)) error.message += DELETED_ROLE_HINT;
    throw error;
  });
}

async function writeIfChanged(edit: Edit): Promise<boolean> {
  const reply = await readVerbatim(new GetDataLakeSettingsCommand({}), (command) => lake.send(command, limited()));
  const settings = reply.DataLakeSettings;
  // Writing back what was not read would remove every administrator.
  if (!settings) throw new Error('the reply holds no DataLakeSettings');
  const changes = Object.entries(edit(settings)).filter(([key, list]) => !isDeepStrictEqual(list, settings[key] ?? []));
  if (changes.length === 0) return false;

  const request = { DataLakeSettings: { ...settings, ...Object.fromEntries(changes) } };
  for (const [key, list] of changes) console.log(JSON.stringify({ setting: key, was: settings[key], is: list }));
  await lake.send(withBody(new PutDataLakeSettingsCommand(request), request), limited());
  return true;
}
