import { groupBy, isAll, NO_COLUMNS, union } from '../../../catalog';
import { AccessModel, grantOf, Holders, Right, rightsFrom, Subject } from '../../access';

/** The rights on a subject, with those that rest on tags which the inputs do not show. */
export function rightsByAnyTags(model: AccessModel, subject: Subject, part?: Holders): Right[] {
  const rights = model.permissionsOn(subject, { isWide: true, holders: part })
    .filter(({ obstacle, doubts }) => !obstacle && !doubts.some(({ kind }) => kind === 'other-object'));
  return [...rights, ...onWholeTable(rights, subject)];
}

export function restsOnUnknownTags({ doubts }: Right): boolean {
  return doubts.some(({ kind }) => kind === 'unknown-tags');
}

/**
 * If some columns match an expression and all the others may match it, the whole table may match. The grant then gives
 * its other permissions too, and not only SELECT.
 */
function onWholeTable(rights: readonly Right[], subject: Subject): Right[] {
  const onColumns = rights.filter((right) => grantOf(right)?.object?.kind === 'tagged-tables' && !isAll(right.columns));
  return [...groupBy(onColumns, grantOf)].flatMap(([grant, parts]) => {
    const unsure = parts.find(restsOnUnknownTags);
    if (!grant || !unsure || !isAll(parts.map(({ columns }) => columns).reduce(union, NO_COLUMNS))) return [];
    return rightsFrom(grant, subject, { because: unsure.because, doubts: unsure.doubts });
  });
}
