import { Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { LakeResource } from './lake-resource';
import { AppLake } from './private/checks/app-lake';
import { synthesizeAppTemplates } from './private/checks/app-templates';
import { dataOf } from './private/checks/guardrails';
import { staleNamesIn } from './private/definitions/renamed-definitions';
import { Grantee } from './private/iam/grantee';
import { Input, received } from './private/input';
import { whyMayNotRead, whyMayRead } from '../analysis/guardrails';
import { readLake } from '../analysis/readers';
import { labelWithAccount } from '../analysis/wording';
import { locateObject } from '../catalog';

/**
 * Asserts, in a unit test, what an app lets a principal read. "Cannot tell" fails both assertions.
 */
export class LakeAssertions {
  /**
   * Synthesizes the stack's whole app, with every Stage, so call it last.
   *
   * @param stack gives the account and Region of resources that name none
   */
  public static fromStack(stack: Stack): LakeAssertions {
    if (!Stack.isStack(stack)) new Input('LakeAssertions.fromStack()').refuse(`this is not a Stack, ${received(stack)}. Pass any stack of the app.`);
    return new LakeAssertions(stack);
  }

  private readonly app: AppLake;

  private constructor(private readonly stack: Stack) {
    this.app = new AppLake(readLake(synthesizeAppTemplates(stack.node.root)));
  }

  /**
   * Throws unless the grantee can read every row and column of the resource.
   *
   * It needs the grants, a link for another account's data, IAM within any boundary, the catalog's key, and a way
   * to the files. Only a share whose owner is not in the app, and the policies of a role that the app does not
   * create, are taken on trust.
   *
   * @param resource a table, some of its columns, one of its data filters, a database or a tag expression
   */
  public canRead(grantee: iam.IGrantable, resource: LakeResource): void {
    this.assert(new Input('LakeAssertions.canRead()'), grantee, resource, whyMayNotRead, 'to read', 'data-filter');
  }

  /**
   * Throws unless it is certain that nothing in the app lets the grantee read any part of the resource.
   *
   * It counts what a `LakeGuardrail` does. For an account, an organization or a group, it counts every member.
   *
   * @param resource a table, some of its columns, a database or a tag expression
   */
  public cannotRead(grantee: iam.IGrantable, resource: LakeResource): void {
    this.assert(new Input('LakeAssertions.cannotRead()'), grantee, resource, whyMayRead, 'not to read');
  }

  private assert(input: Input, grantee: iam.IGrantable, resource: unknown, why: typeof whyMayRead, expected: string, ...moreKinds: string[]): void {
    const principal = this.app.identify(Grantee.read(input, grantee, this.stack), this.stack);
    const named = dataOf(input, resource, this.stack, ...moreKinds);
    const data = this.app.locate(named, this.stack);
    const reasons = [...new Set([...staleNamesIn(named), ...why(this.app.model, principal, data)])];
    if (reasons.length > 0) throw new Error([`Expected ${labelWithAccount(principal)} ${expected} ${locateObject(data.object)}.`, ...reasons].join('\n  '));
  }
}
