import { RemovalPolicy, Resource, Token } from 'aws-cdk-lib';
import { CfnTag } from 'aws-cdk-lib/aws-lakeformation';
import { Construct, IConstruct } from 'constructs';
import { LakeResource } from './lake-resource';
import { LakeTag } from './lake-tag';
import { LakeTagExpression } from './lake-tag-expression';
import { carryInto, carryListInto, isDeferred } from './private/cdk';
import { define } from './private/definitions/definition';
import { associate } from './private/definitions/tag-associations';
import { Input, received } from './private/input';
import { bindTo, BoundResource, specOf, tagCondition } from './private/resources';
import { SENSITIVE } from '../analysis/template';
import { didYouMean, listOf, quote } from '../catalog';

/** The limit of `AWS::LakeFormation::Tag`. */
const MAX_VALUES = 1000;

/**
 * Properties of a `LakeTagDefinition`.
 */
export interface LakeTagDefinitionProps {
  /** The tag's key, which is folded to lower case. */
  readonly tagKey: string;

  /** Every value that it can have, folded to lower case. */
  readonly tagValues: string[];

  /**
   * The values that mark sensitive data. `lakelinks diff` puts a gain of such data first, and fails on it with
   * `--fail-on sensitive`. Nothing is deployed for this.
   *
   * @default - none
   */
  readonly sensitiveValues?: string[];

  /**
   * The logical ID of a tag that is already deployed in this stack, to adopt it.
   *
   * @default - made from the key
   */
  readonly logicalId?: string;

  /**
   * What happens to the tag when it leaves its stack. Deleting it takes it off everything, and revokes its grants.
   *
   * @default RemovalPolicy.DESTROY
   */
  readonly removalPolicy?: RemovalPolicy;
}

/**
 * Options of attaching an LF-Tag.
 */
export interface AttachTagOptions {
  /**
   * A stack (or a construct in one) in the tag's account and Region, to hold the association.
   *
   * Changing it deletes the deployed association, which takes the tag off.
   *
   * @default - the tag's stack
   */
  readonly scope?: IConstruct;

  /**
   * What happens to the association when it leaves its stack. A changed value takes effect either way.
   *
   * @default - the tag's `removalPolicy`, so that a retained tag stays on what it marks
   */
  readonly removalPolicy?: RemovalPolicy;
}

/**
 * Defines an LF-Tag in this stack's catalog. Whatever names it in this Stage deploys after it.
 *
 * @resource AWS::LakeFormation::Tag
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/tag-based-access-control.html
 * @example
 * const tier = new LakeTagDefinition(eu, 'Tier', { tagKey: 'tier', tagValues: ['open', 'pii'] });
 * tier.attach(sales.table('customers').columns(['email']), 'pii');
 */
export class LakeTagDefinition extends Resource {
  /** The key, in lower case. */
  public readonly tagKey: string;

  /** The values, in lower case. */
  public readonly tagValues: string[];

  private readonly input: Input;
  private readonly tag: BoundResource;
  private readonly removalPolicy?: RemovalPolicy;

  constructor(scope: Construct, id: string, props: LakeTagDefinitionProps) {
    super(scope, id);
    this.input = new Input(this.node.path);
    this.input.options(props, ['tagKey', 'tagValues', 'sensitiveValues', 'logicalId', 'removalPolicy']);
    const { key, values } = tagCondition(this.input, props.tagKey, this.input.list('tagValues', props.tagValues, ''), MAX_VALUES);
    if (values.includes('*')) this.input.refuse(`'*' stands for every value and cannot be one, ${received(values)}. List the values.`);
    [this.tagKey, this.tagValues] = [key, [...values]];

    if (props.sensitiveValues !== undefined) {
      const sensitive = this.declared([...this.input.list('sensitiveValues', props.sensitiveValues, 'leave it out')]);
      this.stack.node.addMetadata(SENSITIVE, { key, values: sensitive });
    }

    const object = bindTo(this.stack, { kind: 'tag', tags: [{ key, values }], definedBy: [] });
    const { logicalId, removalPolicy } = props;
    this.removalPolicy = removalPolicy;
    const resource = define(this, { prefix: 'LakeTag', object, logicalId, removalPolicy }, () =>
      new CfnTag(this, 'Resource', { tagKey: carryInto(this.stack, key), tagValues: carryListInto(this.stack, values) }));
    this.tag = { ...object, definedBy: [resource] };
  }

  /**
   * Gives a database, a table or named columns one of the values. Tables and columns inherit it unless they have their own.
   */
  public attach(resource: LakeResource, tagValue: string, options: AttachTagOptions = {}): void {
    this.input.options(options, ['scope', 'removalPolicy']);
    const removalPolicy = this.input.removalPolicy(options.removalPolicy) ?? this.removalPolicy;
    if (tagValue === '*') this.input.refuse(`a resource takes one value, ${received(tagValue)}. Pass ${this.choices()}.`);
    const tag = { ...this.tag, tags: [{ key: this.tagKey, values: this.declared([tagValue]) }] };
    const holder = options.scope === undefined ? this.stack : this.input.stackOf('scope', options.scope, this);
    if (holder.account !== this.stack.account || holder.region !== this.stack.region) {
      this.input.refuse(`scope is not in the tag's account and Region, received ${holder.node.path}. Pass a stack with the env of ${this.stack.node.path}.`);
    }
    for (const association of associate(this, holder, bindTo(holder, specOf(this.input, 'resource', resource)), tag)) {
      // Retaining a replaced association would keep the value that was taken out of the code.
      if (removalPolicy) association.applyRemovalPolicy(removalPolicy, { applyToUpdateReplacePolicy: false });
    }
  }

  /** The databases that have any of these values, to grant on or to share. For several keys, use `LakeTagExpression`. */
  public databasesWith(tagValues: string[]): LakeTagExpression {
    return LakeTagExpression.databases({ [this.tagKey]: this.declared(tagValues) }, { catalogId: this.tag.catalogId, region: this.tag.region });
  }

  /** The tables and columns that have any of these values, to grant on or to share. For several keys, use `LakeTagExpression`. */
  public tablesWith(tagValues: string[]): LakeTagExpression {
    return LakeTagExpression.tables({ [this.tagKey]: this.declared(tagValues) }, { catalogId: this.tag.catalogId, region: this.tag.region });
  }

  /** The tag itself, to grant the right to see or attach these values. `['*']` is all of them. */
  public resourceFor(tagValues: string[]): LakeTag {
    return LakeTag.named(this.tagKey, this.declared(tagValues), { catalogId: this.tag.catalogId, region: this.tag.region });
  }

  private declared(tagValues: string[]): string[] {
    const { values } = tagCondition(this.input, this.tagKey, tagValues);
    const isOpen = Token.isUnresolved(values) || Token.isUnresolved(this.tagValues) || this.tagValues.some(isDeferred);
    const unknown = values.find((value) => !isOpen && value !== '*' && !isDeferred(value) && !this.tagValues.includes(value));
    if (unknown === undefined) return [...values];
    return this.input.refuse(`the tag has no such value, ${received(unknown)}. `
      + didYouMean(unknown, this.tagValues, `Add it to tagValues, or pass ${this.choices()}.`));
  }

  private choices(): string {
    return this.tagValues.length > 8 ? 'one of tagValues' : listOf(this.tagValues.map(quote), 'or');
  }
}
