import { callNeeds, compare, isIamIdentity, Principal, QUERY_CALL, remember } from '../../../catalog';
import { Links } from '../links';
import { AccessModel } from '../model';
import { Way } from '../queries';
import { Step } from '../step';
import { Subject } from '../subjects';

/** The causes for which only Lake Formation's own role reads the files, or nobody's policy was looked at. */
const STORAGE_FOR_ANYONE: readonly string[] = ['registered', 'location-role', 'unread-location'];

/**
 * Finds the roles and users of one account whose ways to a table are the same, so that only one is asked about.
 *
 * That is so for those who are made elsewhere and have no policy among the inputs, where no step of the way could name
 * them: their account has no link to the table, and no key, view, opt-in or bucket policy has a say.
 */
export class PrincipalClasses {
  private readonly bare = new Map<Principal, boolean>();
  private actions?: readonly string[];

  constructor(private readonly model: AccessModel) {}

  /** Whether the inputs neither create a role or user, nor give it a statement about any call of a query. */
  public hasNoPolicies(principal: Principal, table: Subject): boolean {
    const { roles } = this.model.lake;
    return remember(this.bare, principal, () => {
      if (!isIamIdentity(principal) || roles.creates(principal)) return false;
      const fullest = { partition: 'aws', actsOn: table, isPartitioned: true, credentials: 'required' as const };
      this.actions ??= [...new Set(callNeeds({ call: QUERY_CALL, ...fullest }).map(({ action }) => action))];
      const { policies } = roles.callerOf(principal);
      return this.actions.every((action) => policies.naming(action).every(({ unread }) => unread?.kind === 'identity'));
    });
  }

  /** Whether the ways of one such principal to a table are those of every other in its account. */
  public holdForAll(ways: readonly Way[], { account = '' }: Principal, table: Subject): boolean {
    const { model } = this;
    const isForAnyone = (step: Step): boolean =>
      step.piece === 'iam' || (step.piece === 'storage' && STORAGE_FOR_ANYONE.includes(step.cause));
    return ways.every(({ steps }) => steps.every(isForAnyone)) && !model.locations.mayBeHybrid(table)
      && Links.of(model).to(table).every(({ object }) => compare(object.catalogId, account) === 'different');
  }
}
