import {
  Aws, CfnElement, Intrinsic, IPostProcessor, IResolvable,
  IResolveContext, Reference, Stack, StringConcat, Token, Tokenization,
} from 'aws-cdk-lib';
import { attributeOf, isListToken, withoutHash } from './internals';
import { PeekResolver } from './peek';
import { keyedNameOf } from './stack-names';
import { topStackOf } from './stacks';
import { Synthesis } from './synthesis';
import { isDeferred, mapParts, sortedSet } from './tokens';
import {
  CatalogObject, generated, mapObject, opaque, OWN_ACCOUNT, OWN_REGION, remember, withoutLabels,
} from '../../../catalog';
import { registryTable, Table } from '../registry';

const PARTITION = opaque('partition', 'AWS::Partition');

/** How a resource or parameter is told from every other. */
type Identify = (element: CfnElement) => { readonly identity: string; readonly label: string };

/** By construct path. It does not change while the app is being built, so requests are merged by it. */
const byPath: Identify = ({ node }) => ({ identity: node.path, label: node.path.replace(/\/Resource$/, '') });

/** By stack name and logical ID. It changes only with the deployed resource, so logical IDs are made from it. */
const byDeployedName: Identify = (element) => {
  const { stack } = element;
  const logicalId: string = stack.resolve(element.logicalId);
  const owner = stack.nestedStackResource ? byDeployedName(stack.nestedStackResource).identity : keyedNameOf(stack);
  return { identity: `${owner}/${logicalId}`, label: withoutHash(logicalId) };
};

/** One for the calls and one for synth, so that nothing which was read early is kept. */
type ByPhase = readonly [early: Symbols, final: Symbols];

const inApp = registryTable<ByPhase>('symbols-in-app');
const asDeployed = registryTable<ByPhase>('symbols-as-deployed');

/** Turns strings with tokens into symbolic text, without making any cross-stack reference. */
export class Symbols {
  /** For comparing values. Until synth, a `Lazy` counts as the first value that it gave. */
  public static inApp(stack: Stack): Symbols {
    return Symbols.forPhase(inApp, stack, byPath);
  }

  /** For logical IDs. Use it at synth only, when every `overrideLogicalId` has been called. */
  public static asDeployed(stack: Stack): Symbols {
    return Symbols.forPhase(asDeployed, stack, byDeployedName);
  }

  /** The resources and parameters that a value refers to. */
  public static elementsIn(value: string, stack: Stack): CfnElement[] {
    if (!isDeferred(value)) return [];
    const found = new Set<CfnElement>();
    new Symbols(stack, (element) => {
      found.add(element);
      return byPath(element);
    }).text(value);
    return [...found];
  }

  private static forPhase(table: Table<ByPhase>, stack: Stack, identify: Identify): Symbols {
    const [early, final] = remember(table, stack, () => [new Symbols(stack, identify), new Symbols(stack, identify)]);
    return early.synthesis.hasBegun ? final : early;
  }

  /** Every grant to an unnamed role asks for its name, which takes a hash. */
  private readonly generatedNames = new Map<string, string>();

  private readonly synthesis: Synthesis;

  private constructor(private readonly stack: Stack, private readonly identify: Identify) {
    this.synthesis = Synthesis.of(stack);
  }

  public get account(): string {
    return this.text(this.stack.account);
  }

  public get region(): string {
    return this.text(this.stack.region);
  }

  public text(value: string): string {
    if (!isDeferred(value)) return value;
    return mapParts(value, (part) => part, (part) => this.deferred(part));
  }

  public object(object: CatalogObject): CatalogObject {
    const names = (list: readonly string[]): string[] =>
      sortedSet(list === object.columns?.names ? this.columns(list) : list.map((text) => this.name(text)));
    return mapObject(object, (text) => this.name(text), names);
  }

  /** Stands for the name that CloudFormation gives a resource. */
  public generatedName(element: CfnElement): string {
    const { identity, label } = this.identify(element);
    return remember(this.generatedNames, `${identity}\n${label}`, () => generated(identity, label));
  }

  /** Spells the stack's own account and Region one way, so that setting `env` changes no key. */
  public ownKey(key: readonly string[], account?: string): string[] {
    return key.map((part) => this.asOwn(part, account));
  }

  private asOwn(text: string, account: string = this.stack.account): string {
    const replace = (within: string, value: string, symbol: string): string => isDeferred(value) ? within : within.replaceAll(value, symbol);
    return replace(replace(text, account, OWN_ACCOUNT), this.stack.region, OWN_REGION);
  }

  /** A lazy name may turn out to hold upper case, which Glue folds. */
  private name(value: string): string {
    return mapParts(value, (part) => part, (part) => this.deferred(part).toLowerCase());
  }

  /** No key is made from a list of columns, so a lazy one is left alone until synth. */
  private columns(list: readonly string[]): string[] {
    if (!Token.isUnresolved(list)) return list.map((text) => this.name(text));
    if (!this.synthesis.hasBegun) return [this.unread(list[0])];
    const resolved = this.resolve(list[0]);
    if (Array.isArray(resolved)) return resolved.map((text) => this.text(String(text)).toLowerCase());
    return [this.name(list[0])];
  }

  /** Stands for a value until synth. */
  private unread(token: string): string {
    return opaque(this.synthesis.leaveUnread(token), 'lazy');
  }

  private resolve(part: string): unknown {
    const resolver = new SymbolResolver(this.synthesis, (each) => this.reference(each), (each) => this.intrinsic(each));
    return Tokenization.resolve(isListToken(part) ? [part] : part, { scope: this.stack, resolver });
  }

  private deferred(part: string): string {
    if (part.startsWith('{{')) return this.intrinsic(part);
    if (part === Aws.PARTITION) return PARTITION;
    const token = isListToken(part) ? undefined : Tokenization.reverseString(part).firstToken;
    if (token && Reference.isReference(token)) return this.reference(token);
    const resolved = this.resolve(part);
    const isUnset = resolved === undefined || (Array.isArray(resolved) && resolved.length === 0);
    if (isUnset && !this.synthesis.hasBegun) return this.unread(part);
    if (resolved === undefined) {
      throw new Error(`${this.stack.node.path}: the lazy value ${part} is still undefined at synth, `
        + 'and a link or grant names it. Have it produce a value.');
    }
    return typeof resolved === 'string' ? this.text(resolved) : this.intrinsic(resolved);
  }

  private reference(reference: Reference): string {
    const { target } = reference;
    if (!CfnElement.isCfnElement(target)) return this.intrinsic({ Ref: attributeOf(reference) });
    const { identity, label } = this.identify(target);
    return opaque(`${identity} ${attributeOf(reference)}`, label);
  }

  private intrinsic(value: unknown): string {
    const { account, region } = topStackOf(this.stack);
    switch ((value as { Ref?: unknown }).Ref) {
      case 'AWS::AccountId': return Token.isUnresolved(account) ? OWN_ACCOUNT : account;
      case 'AWS::Region': return Token.isUnresolved(region) ? OWN_REGION : region;
      case 'AWS::Partition': return PARTITION;
    }
    const identity = JSON.stringify(value, (_, item) => typeof item === 'string' ? withoutLabels(this.asOwn(item)) : item);
    return opaque(identity, typeof value === 'string' ? value : Object.keys(value as object)[0]);
  }
}

/** Resolves each reference and each intrinsic function to a placeholder. */
class SymbolResolver extends PeekResolver {
  constructor(
    synthesis: Synthesis,
    private readonly reference: (reference: Reference) => string,
    private readonly intrinsic: (value: object) => string,
  ) {
    super(synthesis, new StringConcat());
  }

  public resolveToken(token: IResolvable, context: IResolveContext, postProcessor: IPostProcessor): unknown {
    if (Reference.isReference(token)) return this.reference(token);
    if (!(token instanceof Intrinsic) && !this.synthesis.hasBegun) this.synthesis.hasEarlyValues = true;
    const value: unknown = super.resolveToken(token, context, postProcessor);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? this.intrinsic(value) : value;
  }
}
