import { Audience, DeadEnd, PathStep, Standing, STANDINGS, WayRow } from './data';
import { Pool } from './pool';
import {
  allTablesOf, groupBy, isAccountOrWider, isGroup, listOf, OTHER_TABLE, Principal, principalId, QUERY_CALL, remember,
  uniqueBy,
} from '../../catalog';
import {
  AccessModel, answerOf, answerOfSteps, gapsIn, grantOf, pathOf, PrincipalClasses, Queries, Right, Step, Subject, Way,
} from '../access';
import { Link, Site } from '../model';
import {
  anySiteOf, describeAssumption, describeDoubts, describeReasons, describeRight, Fix, wordFix, wordStep,
} from '../wording';

/** One of those who hold a right. */
export interface Member {
  readonly principal: Principal;
  /** The name of what gives it the right. */
  readonly source: string;
}

/** Some steps, by their positions, and what they come to. */
export interface Steps {
  readonly steps: readonly number[];
  readonly standing: Standing;
}

/** Some of a right's holders, and what their queries come to apart from the grant. */
export interface Outcome {
  readonly audience: number;
  readonly standing: Standing;
}

interface Ways {
  readonly list: number;
  readonly standing: Standing;
  /** Whether IAM may allow some tables of the class and not others. */
  readonly differsByTable: boolean;
  /** Whether they are the ways of all in its account who have no policies either. */
  readonly holdForAll: boolean;
}

type Asked = Member & { readonly ways: Ways };

const FIXES: Partial<Record<NonNullable<Right['obstacle']>, string>> = {
  'not-shared': 'Ask the owner to share it with the grant option, or narrow the grant to what is shared.',
  'names-link': "Grant it on the link's target, in the owner's catalog.",
};

/** The order in which a path is drawn, up to the data's own account. */
const DRAWN_FIRST: ReadonlyArray<Step['piece']> = ['describe', 'link', 'object', 'target-grant', 'share'];

/**
 * Asks the evaluator for the paths of queries, and words each distinct step once.
 *
 * A path has two parts. The grant and the share turn on the right, and are the same for all who hold it. The ways to
 * the table turn on the principal, and are the same for all tables of one class. Each part is stored by itself, so that
 * neither the work nor the file grows with readers times tables.
 */
export class Paths {
  public readonly steps = new Pool<PathStep>();
  public readonly wayLists = new Pool<WayRow[]>();
  public readonly audiences = new Pool<Audience>();
  private readonly queries: Queries;
  private readonly classes: PrincipalClasses;
  private readonly byClass = new Map<readonly Member[], Map<string, { settled: Outcome[]; open: Member[] }>>();
  private readonly plainAudiences = new Map<readonly Member[], number>();
  private readonly ways = new Map<string, Map<string, Ways>>();

  /** @param ofClasses the model with one grant of each class, which has all the shares and finds them sooner */
  constructor(
    private readonly model: AccessModel,
    private readonly ofClasses: AccessModel,
    private readonly principals: Pool<Principal>,
    private readonly subjects: Pool<Subject>,
  ) {
    this.queries = Queries.of(model);
    this.classes = new PrincipalClasses(model);
  }

  /** The grant and the share behind a right to query a table. */
  public grantSteps(right: Right, table: Subject): Steps {
    const [shares, [grant]] = Queries.of(this.ofClasses).grantStepsOf(unnamed(right), right.principal, table);
    // The page adds the name of each member's own grant, which a direct share is too.
    const steps = [grant, ...shares].map((step) =>
      ({ ...step, because: step.because.filter(({ basis }) => step.cause === 'to-account' && basis === 'grant') }));
    return { steps: this.add(right.principal, steps), standing: standingOf(steps) };
  }

  /** The one step of a right that no query of the table rests on. */
  public rightStep(right: Right): Steps {
    const { route, obstacle, assumes, doubts } = unnamed(right);
    const answer = answerOf(right);
    const buts = [
      ...describeDoubts([...doubts, ...obstacle ? [{ kind: obstacle }] : []]),
      ...assumes ? [`only if ${describeAssumption(assumes)}`] : [],
    ];
    const piece = route === 'files' || route === 'view' ? route : 'target-grant';
    const verb = { 'yes': 'holds', 'cannot-tell': 'may hold', 'no': 'is granted' }[answer];
    const text = piece === 'target-grant'
      ? `It ${verb} ${describeRight(right)}${buts.length > 0 ? `, but ${listOf(buts)}` : ''}.`
      : `It may read ${route === 'files' ? 'the files' : 'it through a view'}: ${buts.join('; ')}.`;
    const sure = isAccountOrWider(right.principal) ? 'shared' : 'granted';
    const standing = answer === 'yes' ? sure : answer === 'no' ? 'broken' : answer;
    return { steps: [this.steps.add({ piece, answer, text, fix: obstacle && FIXES[obstacle] })], standing };
  }

  /** The holders of a right that is not for a query. */
  public audienceOf(members: readonly Member[]): number {
    return remember(this.plainAudiences, members, () => this.audiences.add(this.listed(members)));
  }

  /** The holders of a right on a table, split by what their queries come to. */
  public outcomesOf(members: readonly Member[], right: Right, table: Subject): Outcome[] {
    const grant = grantOf(right);
    // This is all that `waysTo` reads of the right.
    const by = JSON.stringify([right.route, grant?.place.account, grant?.isDirect, grant?.conditions]);
    const ask = (some: readonly Member[], tables: string): Asked[] => {
      const known = remember(this.ways, `${by} ${tables}`, () => new Map<string, Ways>());
      return some.map(({ principal, source }) => {
        const hasNoPolicies = this.classes.hasNoPolicies(principal, table);
        const others = `${principal.kind}s of ${principal.account}`;
        const ways = (hasNoPolicies && known.get(others)) || remember(known, principalId(principal), () =>
          this.waysOf(principal, right, table, tables !== table.id));
        if (hasNoPolicies && ways.holdForAll) known.set(others, ways);
        return { principal, source, ways };
      });
    };
    const tables = table.object.kind === 'table' ? this.queries.classOf(table) : table.id;
    const { settled, open } = remember(remember(this.byClass, members, () => new Map()), `${by} ${tables}`, () => {
      const asked = ask(members, tables);
      return {
        settled: this.split(asked.filter(({ ways }) => !ways.differsByTable)),
        open: asked.filter(({ ways }) => ways.differsByTable),
      };
    });
    return open.length === 0 ? settled : [...settled, ...this.split(ask(open, table.id))];
  }

  /** Those who are granted a link, and whose query stops at its target. */
  public deadEndsOf(link: Link): DeadEnd[] {
    const { model } = this;
    const grants = link.marker?.targetGrantsManagedElsewhere ? [] : model.lake.grantsOnLink(link);
    const viewers = grants.filter(({ isImplicit }) => !isImplicit).map(({ principal }) => principal)
      .filter((principal) => !isGroup(principal) && !isAccountOrWider(principal));
    const { object, region } = link;
    const named = { object: object.kind === 'database' ? allTablesOf(object) : object, region };
    return uniqueBy(viewers, principalId).flatMap((principal) => {
      const use = this.queries.useOfTarget(link, principal);
      if (use === 'more') return [];
      const { steps } = pathOf(model, { principal, call: QUERY_CALL, account: object.catalogId, named });
      // It may still read as its creator, or by IAM-only control.
      if (steps.some(({ piece, answer }) => piece === 'target-grant' && answer !== 'no')) return [];
      return {
        principal: this.principals.add(principal),
        why: `Sees a link, but has ${use === 'describe' ? 'only DESCRIBE' : 'no grant'} on its target`,
        steps: this.add(principal, inDrawnOrder(steps)),
      };
    });
  }

  private waysOf(principal: Principal, right: Right, table: Subject, isAnyOfClass: boolean): Ways {
    // `sales.*` is the tables that no input names, so a link to a named table is no way to them.
    const asked = table.object.kind === 'table' ? table
      : this.model.subjects.at({ ...table, object: { ...table.object, kind: 'table', table: OTHER_TABLE } });
    const ways = this.queries.waysTo(principal, { table: asked, isAnyOfClass }, right)
      .map((way) => ({ ...way, standing: standingOf(way.steps) }))
      .sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing));
    const [{ standing }] = ways;
    // Each of the roles and users that such a group stands for has IAM policies of its own.
    const isAnyone = principal.kind.endsWith('-principals');
    return {
      list: this.wayLists.add(ways.map((way) => this.wayRow(principal, way))),
      standing: isAnyone && standing === 'reads' ? 'granted' : standing,
      differsByTable: isAnyOfClass && ways.some(({ steps }) => steps.some(mayDifferByTable)),
      holdForAll: this.classes.holdForAll(ways, principal, table),
    };
  }

  private wayRow(principal: Principal, { link, steps }: Way): WayRow {
    const isBefore = ({ piece }: Step): boolean => DRAWN_FIRST.includes(piece);
    return {
      link: link && this.subjects.add(this.model.subjects.at(link)),
      before: this.add(principal, inDrawnOrder(steps.filter(isBefore))),
      after: this.add(principal, steps.filter((step) => !isBefore(step))),
    };
  }

  private split(asked: readonly Asked[]): Outcome[] {
    return [...groupBy(asked, ({ ways }) => ways.standing)].map(([standing, some]) =>
      ({ standing, audience: this.audiences.add({ ...this.listed(some), ways: some.map(({ ways }) => ways.list) }) }));
  }

  private listed(members: readonly Member[]): Audience {
    return {
      members: members.map(({ principal }) => this.principals.add(principal)),
      sources: members.map(({ source }) => source),
    };
  }

  private add(principal: Principal, steps: readonly Step[]): number[] {
    return steps.map((step) => {
      const { piece, answer, because } = step;
      const { message, fix } = wordStep(this.model, { principal, call: QUERY_CALL, tableName: 'this table' }, step);
      return this.steps.add({
        piece,
        answer,
        text: message,
        source: describeReasons(because) || undefined,
        fix: answer === 'no' && fix ? wordFix(forAnyone(fix), anySiteOf(this.model.lake)) : undefined,
      });
    });
  }
}

/** A step serves many principals, so its fix must not name the one that was asked about. */
function forAnyone(fix: Fix): Fix {
  return [fix].flat().map((part) => typeof part === 'object' && 'kind' in part
    && (part.kind === 'grant' || part.kind === 'read') ? { ...part, principal: undefined } : part);
}

function standingOf(steps: readonly Step[]): Standing {
  const [gap] = gapsIn(steps);
  if (gap) return gap.answer === 'no' ? 'broken' : 'cannot-tell';
  return answerOfSteps(steps) === 'yes' ? 'reads' : 'granted';
}

/** For a role that is made elsewhere, and that no policy of the inputs denies, every table has the same doubt. */
function mayDifferByTable(step: Step): boolean {
  if (step.piece !== 'iam' || step.answer !== 'cannot-tell' || step.because.length === 0) return false;
  return !(step.isElsewhere && step.unread?.kind === 'identity');
}

function inDrawnOrder(steps: readonly Step[]): Step[] {
  const first = DRAWN_FIRST.flatMap((wanted) => steps.filter(({ piece }) => piece === wanted));
  return [...first, ...steps.filter((step) => !first.includes(step))];
}

/** A right stands for other principals' grants too, so its words must not name its own. */
function unnamed(right: Right): Right {
  const grant = grantOf(right);
  if (!grant) return right;
  const called = (name: string): Site => ({ ...grant, origin: { kind: 'account', file: '', describe: () => name } });
  return {
    ...right,
    because: [{ basis: 'grant', site: called('Its grant') }, ...right.because.slice(1)],
    doubts: right.doubts.map((doubt) =>
      'site' in doubt && doubt.site === grant ? { ...doubt, site: called('its grant') } as typeof doubt : doubt),
  };
}
