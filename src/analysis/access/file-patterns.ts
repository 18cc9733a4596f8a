import { append, isNamedByInputs, isOpaque, Patterns, Principal, remember, Statement } from '../../catalog';
import { Lake, PlacedStatement } from '../model';

/** One pattern of a statement that is about reading files, and who has that statement. */
export interface FilePattern {
  readonly id: number;
  readonly text: string;
  readonly resources: Patterns;
  /** Set where the statement is in one of AWS's own policies. */
  readonly isOfAws: boolean;
  /** The roles, users and groups that it may allow. A Deny, a boundary's statement or a bucket's adds nobody. */
  readonly holders: Principal[];
}

/**
 * The resource patterns of all the statements about one action on files. It is a first filter: a principal with no
 * pattern that matches a file cannot read it, and files that match the same patterns have the same readers.
 */
export class FilePatterns {
  public readonly all: readonly FilePattern[];

  /** By the folder that a pattern starts with, and by each folder above that one. */
  private readonly byFolder = new Map<string, FilePattern[]>();
  private readonly belowFolder = new Map<string, FilePattern[]>();

  /** Those that start with no settled folder, and so may match anywhere. */
  private readonly loose: FilePattern[] = [];

  constructor({ roles, storage }: Lake, action: string) {
    const patterns = new Map<string, FilePattern>();
    const add = (statement: PlacedStatement, holder?: Principal): void => {
      const { resources: { patterns: texts, isNegated }, isOfAws = false } = statement;
      for (const listed of isNegated ? [texts] : texts.map((text) => [text])) {
        const { holders } = remember(patterns, [isNegated, isOfAws, ...listed].join('\n'), () => ({
          id: patterns.size,
          text: isNegated ? '*' : listed[0],
          resources: { patterns: listed, isNegated },
          isOfAws,
          holders: [],
        }));
        if (holder && statement.effect !== 'Deny' && isGivenByInputs(statement)) holders.push(holder);
      }
    };
    for (const principal of roles.principals) {
      const { policies, boundaries } = roles.callerOf(principal);
      policies.naming(action).forEach((statement) => add(statement, principal));
      boundaries.flatMap((boundary) => boundary.naming(action)).forEach((statement) => add(statement));
    }
    for (const { statements } of [...storage.bucketPolicies, ...storage.s3TablesPolicies]) {
      statements.forEach((statement) => add(statement));
    }
    this.all = [...patterns.values()];
    this.all.forEach((pattern) => this.index(pattern));
  }

  /** The patterns that may match a file, or any other below its folder. */
  public near(arn: string): FilePattern[] {
    const folders = foldersOf(arn.slice(0, arn.lastIndexOf('/') + 1));
    if (folders.length === 0 || isOpaque(arn.slice(arn.indexOf(':::'), arn.lastIndexOf('/')))) return [...this.all];
    const above = folders.flatMap((folder) => this.byFolder.get(folder) ?? []);
    return [...this.loose, ...above, ...this.belowFolder.get(folders[0]) ?? []];
  }

  private index(pattern: FilePattern): void {
    const [own, ...above] = foldersOf(pattern.text);
    if (own === undefined) this.loose.push(pattern);
    else append(this.byFolder, own, pattern);
    for (const folder of above) append(this.belowFolder, folder, pattern);
  }
}

/** The settled folders that an S3 ARN or pattern starts with, from the deepest up to its bucket. */
function foldersOf(arn: string): string[] {
  const segments = /^arn:[^:]*:s3:::(.*)$/s.exec(arn)?.[1].split('/').slice(0, -1) ?? [];
  const unsettled = segments.findIndex((segment) => /[*?$]/.test(segment) || isOpaque(segment));
  return segments.slice(0, unsettled < 0 ? undefined : unsettled)
    .map((_, depth) => segments.slice(0, depth + 1).join('/')).reverse();
}

/**
 * Whether the inputs give a statement. What another app attaches to a role or bucket that it creates is that app's to
 * answer for, like the grants that it makes.
 */
export function isGivenByInputs({ unread }: Statement): boolean {
  return unread === undefined || isNamedByInputs(unread);
}
