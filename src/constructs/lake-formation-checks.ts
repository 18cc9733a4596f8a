import {
  IPolicyValidationContext, IPolicyValidationPlugin, PolicyValidationPluginReport, PolicyViolation, Stage, Validations,
} from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { readAppTemplates, synthesizeAppTemplates } from './private/checks/app-templates';
import { guardrailFindings } from './private/checks/guardrails';
import { STACK_LIMIT_RULE, stackLimitFindings } from './private/checks/stack-limits';
import { acknowledgementsIn, CRASH_RULE, crashViolation, toViolation } from './private/checks/violations';
import { registryTable } from './private/registry';
import { check } from '../analysis/check';
import { Finding, isAcknowledgedInTemplate, isAcknowledgedInTree, NAMESPACE, pathsOf } from '../analysis/findings';
import { GUARDRAIL_RULES } from '../analysis/guardrails';
import { readLake } from '../analysis/readers';
import { RULES } from '../analysis/rules';
import { TemplateSource } from '../analysis/template';
import { wordFix } from '../analysis/wording';

const checksByApp = registryTable<LakeFormationChecks>('checks');

/**
 * Checks the links and grants in an app's final templates, hand-written ones included.
 *
 * The first construct of this library turns it on. In an app that uses none, add it with
 * `Validations.of(app).addPlugins(new LakeFormationChecks())`.
 * An error anywhere in the app fails `cdk synth` and `cdk deploy`, whichever stacks they select.
 * Acknowledge a finding with the id `LakeFormation::<rule>`.
 */
export class LakeFormationChecks implements IPolicyValidationPlugin {
  /**
   * Throws if there is an error within `scope` that is not acknowledged.
   *
   * For tests: the CDK runs no validation plugin for `Template.fromStack` inside a Stage. This synthesizes
   * every Stage of the app, because a link's other half may be in any of them.
   */
  public static assertValid(scope: IConstruct): void {
    const { root } = scope.node;
    const prefix = scope.node.path && `${scope.node.path}/`;
    const acknowledges = acknowledgementsIn(root);
    const isInScope = (finding: Finding): boolean => pathsOf(finding, acknowledges).some((path) => `${path}/`.startsWith(prefix));

    const errors = findingsIn(root, synthesizeAppTemplates(root))
      .filter((finding) => finding.severity === 'error' && isInScope(finding) && !isAcknowledgedInTree(finding, acknowledges));
    if (errors.length > 0) {
      throw new Error(errors.map(describeError).join('\n'));
    }
  }

  /**
   * Turns the checks on for a construct's whole app, once.
   *
   * @internal
   */
  public static _register(construct: IConstruct): void {
    const { root } = construct.node;
    if (checksByApp.get(root) || !Stage.isStage(root)) return;
    const checks = new LakeFormationChecks();
    checksByApp.set(root, checks);
    Validations.of(root).addPlugins(checks);
  }

  /** The prefix of the ids that acknowledge this plugin's findings. */
  public readonly name: string = NAMESPACE;

  /** The names of the rules. */
  public readonly ruleIds?: string[] = [
    ...[...RULES, ...GUARDRAIL_RULES].map(({ name }) => name), STACK_LIMIT_RULE, CRASH_RULE,
  ];

  /** Called by the CDK after synthesis. */
  public validate(context: IPolicyValidationContext): PolicyValidationPluginReport {
    const root = context.appConstruct;
    const registered = checksByApp.get(root);
    // An instance added by hand would repeat the findings of the one that the constructs registered.
    const isRepeat = registered !== undefined && registered !== this;
    const violations = isRepeat ? [] : violationsIn(root, context.templatePaths);
    return { success: violations.every(({ severity }) => severity !== 'error'), violations };
  }
}

function violationsIn(root: IConstruct, templatePaths: readonly string[]): PolicyViolation[] {
  try {
    return findingsIn(root, readAppTemplates(root, templatePaths)).map((finding) => toViolation(finding, root));
  } catch (error) {
    return [crashViolation(error)];
  }
}

function describeError({ rule, message, fix, at }: Finding): string {
  return `[${NAMESPACE}::${rule}] ${message}\n  Fix: ${wordFix(fix, at)}`;
}

function findingsIn(root: IConstruct, sources: readonly TemplateSource[]): Finding[] {
  const lake = readLake(sources);
  return [...check(lake).findings, ...guardrailFindings(root, lake), ...stackLimitFindings(root, lake)]
    .filter((finding) => !isAcknowledgedInTemplate(finding));
}
