import { realpathSync } from 'node:fs';
import { Document } from './document';
import { parseGeneratedJson } from './json';
import { MAX_REUSED_BYTES, MAX_REUSES, reusedTooOften, tooLarge } from './limits';
import { accessing, decode, readUpTo } from './text-file';
import { remember } from '../../catalog';

/** Metadata holds a stack trace for each construct, so it outgrows the templates. */
const MAX_METADATA_BYTES = 256 * 1024 * 1024;

/** Reads the files of one cloud assembly. Files that each name the next one twice would double at every level. */
export class AssemblyFiles {
  private readonly realPaths = new Map<string, string>();
  private readonly seen = new Set<string>();
  private readonly reused = new Map<string, { readonly document: Document; readonly size: number }>();
  private reuses = 0;
  private reusedBytes = 0;

  public read(file: string, maxBytes: number = MAX_METADATA_BYTES): Document {
    const real = remember(this.realPaths, file, () => accessing(file, () => realpathSync.native(file)));
    if (!this.seen.has(real)) {
      this.seen.add(real);
      return parse(file, maxBytes).document;
    }
    // Only a file that is used again is kept, since metadata would fill the memory.
    const { document, size } = remember(this.reused, real, () => parse(file, maxBytes));
    if (size > maxBytes) throw tooLarge(file, maxBytes);
    this.reusedBytes += size;
    if (++this.reuses > MAX_REUSES || this.reusedBytes > MAX_REUSED_BYTES) throw reusedTooOften(file);
    return document;
  }
}

function parse(file: string, maxBytes: number): { document: Document; size: number } {
  const bytes = readUpTo(file, maxBytes);
  if (bytes.length > maxBytes) throw tooLarge(file, maxBytes);
  return { document: parseGeneratedJson(file, decode(bytes)), size: bytes.length };
}
