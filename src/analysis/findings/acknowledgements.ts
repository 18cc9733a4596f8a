import { Finding } from './finding';
import { Site } from '../model';
import { dig } from '../template';
import { constructsBehind } from '../wording';

/** The start of the id that acknowledges a rule, and the name of the validation plugin. */
export const NAMESPACE = 'LakeFormation';

/** Whether the construct at a path itself acknowledges an id. The App's path is empty. */
export type Acknowledges = (constructPath: string, id: string) => boolean;

/** The constructs that a finding is reported at, and so where the CDK looks for its acknowledgement. */
export function pathsOf(finding: Finding, acknowledges: Acknowledges): readonly string[] {
  const own = finding.constructPath === undefined ? constructsBehind(finding.at) : [finding.constructPath];
  const involved = [...own, ...finding.related ? constructsBehind(finding.related) : []];
  // An acknowledgement on any construct involved counts, but not one on what merely contains the related construct.
  const acknowledged = involved.find((path) => acknowledges(path, `${NAMESPACE}::${finding.rule}`));
  return acknowledged === undefined ? own : [acknowledged];
}

/** Whether a rule is acknowledged on the construct at a path, or on one around it. */
export function isAcknowledgedAt(path: string, rule: string, acknowledges: Acknowledges): boolean {
  const scopes = path.split('/').map((_, depth, ids) => ids.slice(0, depth + 1).join('/'));
  return ['', ...scopes].some((scope) => acknowledges(scope, `${NAMESPACE}::${rule}`));
}

export function isAcknowledgedInTree(finding: Finding, acknowledges: Acknowledges): boolean {
  const paths = pathsOf(finding, acknowledges);
  return paths.length > 0 && paths.every((path) => isAcknowledgedAt(path, finding.rule, acknowledges));
}

/** Whether either resource's `Metadata` acknowledges the finding, in our form or in the one that cdk-nag writes. */
export function isAcknowledgedInTemplate(finding: Finding): boolean {
  const acknowledges = ({ origin }: Site): boolean => {
    const metadata = origin.kind === 'template' && dig(origin.template.resources, origin.logicalId, 'Metadata');
    const ids = [dig(metadata, 'lakelinks', 'acknowledge'), dig(metadata, 'cdk_nag', 'rules_to_suppress')].flat().map((entry) => dig(entry, 'id'));
    return ids.includes(`${NAMESPACE}::${finding.rule}`) || ids.includes(finding.rule);
  };
  return acknowledges(finding.at) || (finding.related !== undefined && acknowledges(finding.related));
}
