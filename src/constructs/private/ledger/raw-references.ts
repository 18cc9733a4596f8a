import {
  Aws, CfnResource, DefaultTokenResolver, IPostProcessor, IResolvable, IResolveContext, Reference, Stack, StringConcat,
  Token, Tokenization,
} from 'aws-cdk-lib';
import { CfnDatabase } from 'aws-cdk-lib/aws-glue';
import { CfnRole, CfnUser } from 'aws-cdk-lib/aws-iam';
import { dig } from '../../../analysis/template';
import { remember } from '../../../catalog';
import { isLazy, resourcesIn } from '../cdk';
import { registryTable } from '../registry';

const PSEUDO_PARAMETERS = new Map([
  ['AWS::AccountId', Aws.ACCOUNT_ID], ['AWS::Region', Aws.REGION], ['AWS::Partition', Aws.PARTITION],
]);

/** The first answer for each expression stands, so that requests which are written alike always merge. */
const spellings = registryTable<Map<string, string | undefined>>('raw-references');

/**
 * A text such as `Fn.getAtt('Analyst', 'Arn')`, as the constructs behind its logical IDs would give it. Adopted code
 * names things so, and its grants must merge with those that name the constructs. Any other text is returned as it is.
 */
export function asConstructsSpell(stack: Stack, text: string): string {
  if (!Token.isUnresolved(text) || Tokenization.reverseString(text).length !== 1) return text;
  const resolver = new RawResolver(new StringConcat());
  const expression: unknown = Tokenization.resolve(text, { scope: stack, resolver });
  if (!resolver.isRaw) return text;
  const known = remember(spellings, stack, () => new Map());
  const key = JSON.stringify(expression);
  if (!known.has(key)) known.set(key, spell(stack, expression));
  return known.get(key) ?? text;
}

/** Leaves references and lazy values unread, and notes that it met one. */
class RawResolver extends DefaultTokenResolver {
  public isRaw = true;

  public resolveToken(token: IResolvable, context: IResolveContext, postProcessor: IPostProcessor): unknown {
    if (!Reference.isReference(token) && !isLazy(token)) return super.resolveToken(token, context, postProcessor);
    this.isRaw = false;
    return '';
  }
}

function spell(stack: Stack, expression: unknown): string | undefined {
  if (typeof expression === 'string') return expression;
  const [ref, attribute, sub, join] = ['Ref', 'Fn::GetAtt', 'Fn::Sub', 'Fn::Join'].map((name) => dig(expression, name));
  if (typeof ref === 'string') return valueOf(stack, ref);
  if (Array.isArray(attribute)) return valueOf(stack, attribute.join('.'));
  if (typeof sub === 'string') {
    return joined(sub.split(/\$\{(.*?)\}/).map((part, index) => index % 2 === 0 ? part : valueOf(stack, part)), '');
  }
  const isJoin = Array.isArray(join) && Array.isArray(join[1]);
  return isJoin ? joined(join[1].map((part: unknown) => spell(stack, part)), join[0]) : undefined;
}

function joined(parts: ReadonlyArray<string | undefined>, separator: string): string | undefined {
  return parts.includes(undefined) ? undefined : parts.join(separator);
}

/** @param name as `Fn::Sub` writes it, such as `Analyst.Arn` */
function valueOf(stack: Stack, name: string): string | undefined {
  if (PSEUDO_PARAMETERS.has(name)) return PSEUDO_PARAMETERS.get(name);
  const [logicalId, attribute] = name.split('.');
  const isNamed = (resource: CfnResource): boolean => stack.resolve(resource.logicalId) === logicalId;
  for (const resource of resourcesIn(stack)) {
    const isGrantee = resource instanceof CfnRole || resource instanceof CfnUser;
    if (isGrantee && attribute === 'Arn' && isNamed(resource)) return resource.attrArn;
    if (resource instanceof CfnDatabase && attribute === undefined && isNamed(resource)) {
      const given = resource.databaseName ?? dig(resource.databaseInput, 'name');
      return typeof given === 'string' && !Token.isUnresolved(given) ? given.toLowerCase() : undefined;
    }
  }
  return undefined;
}
