import { randomUUID } from 'node:crypto';
import {
  accessSync, constants, existsSync, lstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync,
} from 'node:fs';
import * as path from 'node:path';
import { InputError } from '../input-error';

/** @param what the kind of file, for the message */
export function checkWritable(file: string, what: string): void {
  saving(file, what, () => {
    accessSync(path.dirname(resolved(file)), constants.W_OK);
    // A rename would replace either of these without complaint.
    if (existsSync(file)) accessSync(file, constants.W_OK);
    else if (lstatSync(file, { throwIfNoEntry: false })) throw new Error('it is a link to a file that does not exist');
  });
}

/** Afterwards the file is either all of the new text or what it was before. */
export function saveWhole(file: string, what: string, text: string): void {
  const temporary = path.join(path.dirname(resolved(file)), `.lakelinks-${randomUUID()}.tmp`);
  saving(file, what, () => {
    try {
      writeFileSync(temporary, text, { flush: true, mode: existsSync(file) ? statSync(file).mode : undefined });
      renameSync(temporary, resolved(file));
    } finally {
      rmSync(temporary, { force: true });
    }
  });
}

function resolved(file: string): string {
  return existsSync(file) ? realpathSync(file) : file;
}

function saving(file: string, what: string, step: () => void): void {
  try {
    step();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOENT' ? 'its folder does not exist' : message;
    throw InputError.inFile(file, `the ${what} cannot be saved: ${cause}.`);
  }
}
