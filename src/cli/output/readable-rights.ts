import { AccessModel, grantOf, Holding, Right, Subject, subjectId } from '../../analysis/access';
import { nameColumnsOn } from '../../analysis/wording';
import { isAll, isKnown, isNarrower, remember } from '../../catalog';

/**
 * A right on a tag expression has no table to be checked on, so the evaluator assumes that the owner shares it. This
 * drops that assumption where the inputs hold the share.
 */
export function withKnownShare(model: AccessModel, { subject, right }: Holding): Right {
  const grant = grantOf(right);
  const { tags, kind } = subject.object;
  if (!right.assumes || !tags || !grant || !isKnown(grant)) return right;
  const { account } = grant.place;
  const shares = model.regrants.tagSharesBehind(grant).filter((share) =>
    share.object.kind === kind && share.conditions.length === 0
    && (subjectId(share) === subject.id || isNarrower(tags, share.object.tags ?? []))
    && grant.permissions.every((each) => share.grantable.includes(each) || share.grantable.includes('ALL')));
  if (shares.length === 0) return right;
  const isToAccount = shares.some(({ principal }) => principal.account === account);
  return { ...right, assumes: isToAccount ? undefined : { share: shares[0], account } };
}

/** Names the columns that rights hold. It goes through each shared list of tables once. */
export class ColumnNames {
  private readonly known = new Map<Subject | readonly Subject[], Map<string, string | undefined>>();

  /** Undefined where the names would differ from table to table, or are not known. */
  public of(model: AccessModel, { subject, alike, right: { columns } }: Holding): string | undefined {
    if (columns.mode === 'include' || isAll(columns)) return undefined;
    const byLimit = remember(this.known, alike?.tables ?? subject, () => new Map<string, string | undefined>());
    const key = JSON.stringify([model.subjects.withId(subject.id) === subject, columns.names]);
    if (!byLimit.has(key)) {
      const names = new Set((alike?.tables ?? [subject])
        .map((table) => nameColumnsOn(model.subjects.withId(table.id) ?? table, columns)));
      byLimit.set(key, names.size === 1 ? [...names][0] : undefined);
    }
    return byLimit.get(key);
  }
}
