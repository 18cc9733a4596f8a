import { accessSync, closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { InputError } from '../input-error';

/** What `decode` gives for bytes that are not valid in the file's encoding. */
export const REPLACEMENT_CHARACTER = '\ufffd';

const ENCODING_BY_MARK = new Map([['fffe', 'utf-16le'], ['feff', 'utf-16be']]);

const CAUSES = new Map([
  ['ENOENT', 'there is no such file or folder.'],
  ['ENOTDIR', 'there is no such file or folder.'],
  ['EACCES', 'you may not read it.'],
  ['EISDIR', 'it is a folder, where a file was expected.'],
  ['ELOOP', 'its links lead in a circle.'],
]);

/** Runs a file system call, and says in plain words why it failed. */
export function accessing<T>(file: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw InputError.inFile(file, CAUSES.get(code) ?? `it cannot be read (${message}).`);
  }
}

export function isReadable(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Reads at most one byte more than the limit, so that a pipe or a huge file is refused at once. */
export function readUpTo(file: string, maxBytes: number): Buffer {
  return accessing(file, () => {
    const descriptor = openSync(file, 'r');
    try {
      const stats = fstatSync(descriptor);
      const buffer = Buffer.allocUnsafe(Math.min(stats.isFile() ? stats.size : Infinity, maxBytes) + 1);
      let length = 0;
      for (let count = 1; count > 0 && length < buffer.length; length += count) {
        count = readSync(descriptor, buffer, length, buffer.length - length, null);
      }
      return buffer.subarray(0, length);
    } finally {
      closeSync(descriptor);
    }
  });
}

/** UTF-16 where a byte-order mark says so, and otherwise UTF-8. The mark is dropped, and lines end in LF. */
export function decode(bytes: Buffer): string {
  const encoding = ENCODING_BY_MARK.get(bytes.toString('hex', 0, 2)) ?? 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes);
  // Looking for one character is many times faster than running the pattern.
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** Read as UTF-8, UTF-16 with no mark has a NUL beside each plain letter. */
export function checkIsText(file: string, text: string): void {
  if (!text.includes('\0')) return;
  throw InputError.inFile(file, 'it is not text, or is UTF-16 with no byte-order mark. Save it as UTF-8.');
}
