import { certainReferencesOf } from '../../../analysis/template';
import { AFTER_KEY, ensures, isAlways, When } from '../cdk';

/** Up to 20 conditions are ordered in every case with this many references. More would fill the template. */
const MOST_REFERENCES = 420;

/** A resource as its template has it. */
export interface Definition {
  readonly Condition?: string;
  readonly DependsOn?: string | string[];
  readonly Metadata?: { readonly [AFTER_KEY]?: object };
}

interface Conditional {
  readonly id: string;
  readonly condition: string;
  readonly when: When;
}

/**
 * Chains a stack's grants so that CloudFormation applies them one at a time, whichever conditions are false.
 *
 * Each grant gets a `DependsOn` on the nearest earlier grant that is sure to exist whenever it does. CloudFormation
 * refuses a `DependsOn` on a resource that is left out, so it waits for the conditional grants in between through
 * `Fn::If` references in its `Metadata`.
 */
export class GrantLine {
  private lastUnconditional?: string;
  /** The last grant under each condition since `lastUnconditional`, newest first. */
  private conditionals: Conditional[] = [];
  private readonly reach: number;

  constructor(conditionCount: number) {
    this.reach = Math.ceil(MOST_REFERENCES / conditionCount);
  }

  /** Puts a grant at the end of the line, and returns its definition with what it waits for. */
  public append(id: string, definition: Definition, when: When): Definition {
    const { Condition: condition } = definition;
    const isSure = (earlier: Conditional): boolean =>
      earlier.condition === condition || (!isAlways(earlier.when) && ensures(when, earlier.when));
    const sure = this.conditionals.findIndex(isSure);
    const previous = this.conditionals[sure]?.id ?? this.lastUnconditional;
    const unsure = this.conditionals.slice(0, sure < 0 ? this.reach : Math.min(sure, this.reach));

    if (condition === undefined) {
      this.lastUnconditional = id;
      this.conditionals = [];
    } else {
      const others = this.conditionals.filter((each) => each.condition !== condition);
      this.conditionals = [{ id, condition, when }, ...others];
    }
    return referringTo(unsure, dependingOn(previous, definition));
  }
}

/**
 * Sorted by ID, where the CDK sorts by path, so that moving a construct changes no template. What the grant refers to
 * is left out, since it waits for that anyway.
 */
function dependingOn(id: string | undefined, definition: Definition): Definition {
  const { DependsOn: listed = [], ...rest } = definition;
  const referred = certainReferencesOf(definition);
  const dependsOn = [...new Set([id ?? [], listed].flat())].filter((other) => !referred.includes(other)).sort();
  return dependsOn.length > 0 ? { ...definition, DependsOn: dependsOn } : rest;
}

/** A reference behind `Fn::If` orders two resources too, and stays valid when the earlier one is left out. */
function referringTo(grants: readonly Conditional[], definition: Definition): Definition {
  if (grants.length === 0) return definition;
  const references = grants.map(({ id, condition }) => [id, { 'Fn::If': [condition, { Ref: id }, ''] }]);
  const after = { ...definition.Metadata?.[AFTER_KEY], ...Object.fromEntries(references) };
  return { ...definition, Metadata: { ...definition.Metadata, [AFTER_KEY]: after } };
}
