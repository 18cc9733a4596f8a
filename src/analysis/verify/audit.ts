import { Comparison } from './comparison';
import { rootCausesOnly } from './root-causes';
import { ACCOUNT_RULES } from './rules';
import { adjustSeverity } from './severity';
import { sharedFindings, wholeLakeOf } from './shared-rules';
import { Survey } from './survey';
import { talliesOf } from '../check';
import { findingsOf, Report } from '../findings';
import { Lake } from '../model';

/** `check`, where some inputs were read from accounts. It looks for mistakes in both, and not for differences. */
export function audit(declared: Lake, survey: Survey): Report {
  const comparison = new Comparison(declared, survey);
  const lake = wholeLakeOf(comparison);
  const findings = [...sharedFindings(lake, comparison), ...findingsOf(ACCOUNT_RULES, comparison)];
  return { findings: rootCausesOnly(findings).map((each) => adjustSeverity(each, comparison)), ...talliesOf(lake) };
}
