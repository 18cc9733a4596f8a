// Asks the product about one lake, as a user does: by the command line, and for a guardrail as synth does.
import { Lake, REGION, Table } from './lake';
import { assemblyOf, LakeTemplate, templatesOf } from './templates';
import { AccessModel } from '../../../src/analysis/access';
import { checkGuardrail } from '../../../src/analysis/guardrails';
import { readLake } from '../../../src/analysis/readers';
import { parsePrincipal } from '../../../src/catalog';
import { folderWith, lakelinks } from '../command-line';

export type Answer = 'yes' | 'no' | 'cannot-tell';

/** An entry of `access`, or of `diff`. */
export interface Right {
  readonly principal: { readonly identifier: string };
  readonly resource: { readonly kind: string; readonly name: string; readonly catalogId: string };
  readonly answer: Answer;
  readonly permissions: string[];
  readonly columns?: { readonly mode: string; readonly names: string[] };
  readonly rows?: string;
  readonly doubts: string[];
  readonly because: Array<{ readonly basis: string; readonly logicalId?: string }>;
}

export interface Finding {
  readonly rule: string;
  readonly logicalId: string;
  readonly message: string;
}

export interface Diff {
  readonly gained: Right[];
  readonly lost: Right[];
  readonly findings: Finding[];
}

/** An edge of `graph`, from one principal. */
export interface Edge {
  /** Such as `role ann`. */
  readonly from: string;
  /** Such as `sales` or `link sales_link`. */
  readonly to: string;
  readonly catalog: string;
  readonly style: 'solid' | 'dotted' | 'broken';
}

const STYLES: Record<string, Edge['style']> = { '-->': 'solid', '-.->': 'dotted', '--x': 'broken' };

function edgesIn(mermaid: string): Edge[] {
  const nodes = new Map<string, { label: string; catalog: string; isPrincipal: boolean }>();
  let catalog = '';
  return mermaid
    .replace(/#(\d+);/g, (_, code) => String.fromCharCode(code))
    .split('\n')
    .flatMap((line) => {
      catalog = /subgraph \w+\["Account (.*)"\]/.exec(line)?.[1] ?? catalog;
      const [, id, shape, label] = /^ *(n\d+)([([]+)"(.*)"/.exec(line) ?? [];
      if (id) nodes.set(id, { label, catalog, isPrincipal: shape === '([' });
      const [, from, arrow, to] = /^ *(n\d+) (-->|-\.->|--x).* (n\d+)$/.exec(line) ?? [];
      if (!nodes.get(from)?.isPrincipal) return [];
      const end = nodes.get(to)!;
      return nodes
        .get(from)!
        .label.split(/<br ?\/?>/)
        .map((principal) => ({ from: principal, to: end.label, catalog: end.catalog, style: STYLES[arrow] }));
    });
}

export class Commands {
  private readonly templates: LakeTemplate[];
  private readonly folder: string;
  private readonly outputs = new Map<string, string>();
  private model?: AccessModel;

  constructor(lake: Lake) {
    this.templates = templatesOf(lake);
    this.folder = folderWith(assemblyOf(this.templates));
  }

  /** `unknown-name` is its refusal of a principal or a name that it does not find. */
  public async explain(principal: string, name: string, column?: string): Promise<Answer | 'unknown-name'> {
    const columns = column ? ['--column', column] : [];
    const { explanations } = await this.json('explain', '--principal', principal, '--name', name, ...columns);
    if (!explanations) return 'unknown-name';
    if (explanations.length !== 1) {
      throw new Error(`explain gave ${explanations.length} answers for ${principal} and ${name}.`);
    }
    return explanations[0].answer;
  }

  public async access(...filter: string[]): Promise<Right[]> {
    const rights: Right[] = (await this.json('access', ...filter)).access ?? [];
    // IAM spells an account as its root, and Lake Formation as its id.
    const spell = (identifier: string): string => identifier.replace(/^arn:aws:iam::(\d+):root$/, '$1');
    return rights.map((right) => ({ ...right, principal: { identifier: spell(right.principal.identifier) } }));
  }

  public async check(): Promise<Finding[]> {
    return (await this.json('check')).findings;
  }

  public async graph(): Promise<Edge[]> {
    return edgesIn(await this.run('graph', this.folder));
  }

  public async diffFrom(before: 'nothing' | 'itself'): Promise<Diff> {
    const empty = this.templates.map((template) => ({ ...template, body: { Resources: {} } }));
    const old = before === 'itself' ? this.folder : folderWith(assemblyOf(empty));
    return JSON.parse(await this.run('diff', old, this.folder, '--format', 'json'));
  }

  /** The rules of the guardrail's findings. */
  public guardrail({ catalog, database, name }: Table, column: string | undefined, allowed: string[]): string[] {
    this.model ??= AccessModel.of(readLake(this.templates));
    const [template] = this.model.lake.templates;
    const part = column
      ? ({ kind: 'columns', columns: { mode: 'include', names: [column] } } as const)
      : ({ kind: 'table' } as const);
    return checkGuardrail(this.model, {
      constructPath: 'Guard',
      site: {
        origin: { kind: 'template', template, logicalId: 'Guard', properties: {} },
        place: template.place,
        conditions: [],
      },
      guarded: { object: { ...part, catalogId: catalog, database, table: name }, region: REGION },
      allowed: allowed.map(parsePrincipal),
    }).map(({ rule }) => rule);
  }

  private async json(command: string, ...options: string[]): Promise<any> {
    return JSON.parse(await this.run(command, this.folder, ...options, '--format', 'json'));
  }

  private async run(...args: string[]): Promise<string> {
    const key = args.join(' ');
    if (!this.outputs.has(key)) {
      const { exitCode, stdout, stderr } = await lakelinks(args);
      const isUnknownName = exitCode === 2 && stderr.includes('no template names');
      if (exitCode > 1 && !isUnknownName) throw new Error(`lakelinks ${key} exited with ${exitCode}: ${stderr}`);
      this.outputs.set(key, isUnknownName ? '{}' : stdout);
    }
    return this.outputs.get(key)!;
  }
}
