import { globsMeet } from './iam-policy';
import { asGlob, compare, generated, isOpaque, Match, opaque } from './symbolic';

/** A place in S3. Its folder is empty for the whole bucket, and otherwise ends in a slash. */
export interface S3Path {
  readonly bucket: string;
  readonly folder: string;
}

const SCHEME = /^(arn:[^:]+:s3:::|s3[an]?:\/\/)/;

/** Reads an `s3://` address or an S3 ARN. Undefined for anything that is certainly neither. */
export function s3PathOf(address: string): S3Path | undefined {
  const hasScheme = SCHEME.test(address);
  if (!hasScheme && !isOpaque(address.split('/')[0])) return undefined;
  const [bucket, ...segments] = address.replace(SCHEME, '').replace(/\/+$/, '').split('/');
  return { bucket, folder: segments.map((segment) => `${segment}/`).join('') };
}

/** The ARN of an `s3://` address, as a location is written. */
export function s3ArnOf(address: string, partition: string): string {
  return `arn:${partition}:s3:::${address.replace(SCHEME, '').replace(/\/+$/, '')}`;
}

/** The folders that are or hold a folder, the nearest first. */
export function foldersAround(folder: string): string[] {
  const folders = [''];
  for (const segment of folder.split('/').slice(0, -1)) folders.unshift(`${folders[0]}${segment}/`);
  return folders;
}

/** Whether one address or ARN is another, or lies above it. */
export function holdsAddress(outer: string, inner: string): Match {
  const above = s3PathOf(outer);
  const below = s3PathOf(inner);
  if (!above || !below) return 'different';
  const buckets = compare(above.bucket, below.bucket);
  // An unknown that stands for the bucket may hold folders as well.
  if (buckets !== 'same' || below.folder.startsWith(above.folder)) return buckets;
  const isOpen = isOpaque(above.folder) || isOpaque(below.folder);
  const mayHold = isOpen && globsMeet(`${asGlob(above.folder)}*`, asGlob(below.folder));
  return mayHold ? 'unknown' : 'different';
}

/** In an ARN, stand for a file of which nothing is known, and for one that no policy names. */
export const ANY_FILE = opaque('any file', '*');
export const OTHER_FILE = generated('other file', '*');

/** The ARN of a file at an address. Undefined for an address that is not in S3. */
export function fileArnAt(address: string, partition: string, file: string): string | undefined {
  const path = s3PathOf(address);
  return path && `arn:${partition}:s3:::${path.bucket}/${path.folder}${file}`;
}
