import { groupBy, isAll, Located, remember, uniqueBy } from '../../../catalog';
import { asTable, Lake, View } from '../../model';
import { AccessModel } from '../model';
import { isSure } from '../right';
import { gapsIn, PathQuestion, Step, ViewStep } from '../step';
import { Subject, subjectId } from '../subjects';

/** The path of the same principal's query to another name. */
type Query = (named: Located) => { readonly actsOn: Subject; readonly steps: readonly Step[] };

/**
 * An Athena view runs as its reader, who must be able to query each of its tables under the names that it uses.
 *
 * @see https://docs.aws.amazon.com/athena/latest/ug/lf-athena-limitations.html
 */
export class ViewSteps {
  private readonly byView = new Map<string, ViewStep[]>();

  constructor(
    private readonly model: AccessModel, private readonly question: PathQuestion, private readonly query: Query,
  ) {}

  /** A step for each table of a view, and none for anything else. */
  public of(subject: Subject): ViewStep[] {
    const { id, definition: site } = subject;
    if (!site || !asTable(site)?.isView) return [];
    if (isDefinerView(this.model, subject)) return [];
    const forms = formsOfView(this.model, subject);
    return remember(this.byView, id, () => {
      const { account, named: { region } } = this.question;
      const step = { piece: 'view' as const, account, region, because: [{ basis: 'view' as const, site }] };
      const unread: ViewStep[] = [{ ...step, answer: 'cannot-tell', cause: 'unread-tables' }];
      if (forms.length === 0 || forms.some(({ tables }) => !tables)) return unread;
      // A view that leads back to itself finds this.
      this.byView.set(id, unread);
      const named = forms.flatMap(({ tables = [] }) => tables)
        .map((table) => ({ object: { ...table, catalogId: account }, region }));
      return uniqueBy(named, subjectId).map((table): ViewStep => {
        const { actsOn, steps } = this.query(table);
        const [gap] = gapsIn(steps);
        if (!gap && !this.readsEveryColumn(actsOn)) return { ...step, answer: 'cannot-tell', cause: 'some-columns', table };
        const worst = gap ?? steps.find(({ answer }) => answer !== 'yes');
        return { ...step, answer: worst?.answer ?? 'yes', isElsewhere: worst?.isElsewhere, cause: 'table', table, gap: worst };
      });
    });
  }

  private readsEveryColumn(table: Subject): boolean {
    return this.model.permissionsOf(this.question.principal, table)
      .some((right) => isSure(right) && right.permissions.includes('SELECT') && isAll(right.columns));
  }
}

const viewsById = new WeakMap<Lake, Map<string, View[]>>();

function formsOfView({ lake }: AccessModel, { id }: Subject): View[] {
  return remember(viewsById, lake, () => groupBy(lake.views, subjectId)).get(id) ?? [];
}

/** Whether a view surely runs as the role that defined it. */
export function isDefinerView(model: AccessModel, view: Subject): boolean {
  const forms = formsOfView(model, view);
  return forms.length > 0 && forms.every(({ hasDefiner }) => hasDefiner);
}
