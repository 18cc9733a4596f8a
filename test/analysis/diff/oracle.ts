// Sets what `diff` prints against what the simulator does.
import { diff } from '../../../src/analysis/diff';
import { TemplateSource } from '../../../src/analysis/template';
import { printedAs } from '../../support/diffs';
import {
  Accounts, appOf, callsIn, Cell, Cloud, COLUMNS, CONSUMER, fileOf, PrintedDeploy, Stack, STACKS, writtenAs,
} from '../../support/simulator';

type Cells = Map<string, Cell>;

/** What only AWS knows. */
export interface Circumstances {
  seed: number;
  refusesDuplicates: boolean;
  /** The value of `tier` that someone else has put on the database `legacy`. */
  legacyTier?: string;
}

export interface Printed {
  gained: any[];
  lost: any[];
  unplanned: any[];
  findings: Array<{ rule: string; severity: string; message: string; deploys: PrintedDeploy[] }>;
  deploys: PrintedDeploy[];
}

function sourcesOf(app: Stack[]): TemplateSource[] {
  const authorsIn = ({ Resources }: Stack['template']) => (id: string) => {
    const constructPath = Resources[id]?.Metadata?.['aws:cdk:path'];
    return constructPath && { constructPath, requestedBy: [] };
  };
  return app.flatMap((stack) => {
    const { name, account, region, template, nested, dependsOn } = stack;
    const deploysAfter = dependsOn.map((other) => fileOf({ ...stack, name: other }));
    const source = { file: fileOf(stack), body: template, account, region, stackName: name, deploysAfter, authorsOf: authorsIn(template) };
    return [source, ...Object.entries(nested).map(([logicalId, body]) =>
      ({ file: fileOf(stack, logicalId), body, account, region, parent: { source, logicalId }, authorsOf: authorsIn(body) }))];
  });
}

export function printedFor(before: Stack[], after: Stack[]): Printed {
  const [old, now] = [before, after].map((app) => ({ templates: sourcesOf(app), accounts: [], nameOf: () => '' }));
  return JSON.parse(printedAs('json', diff(old, now)));
}

export function randomFrom(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 1664525 + 1013904223) % 2 ** 32) / 2 ** 32;
}

/** A first deploy, into accounts that hold only `legacy`. Undefined if it fails. */
export function deployed(app: Stack[], { seed, refusesDuplicates, legacyTier }: Circumstances): Cloud | undefined {
  const accounts = new Accounts(refusesDuplicates);
  const [stack, where] = ['Data' as const, STACKS.Data];
  accounts.putObject(...writtenAs({ kind: 'database', name: 'legacy', stack }), where);
  accounts.putObject(...writtenAs({ kind: 'table', name: 'legacy.people', columns: COLUMNS, stack }), where);
  const cloud = new Cloud(accounts).deploy(app, randomFrom(seed));
  if (cloud.troubles.length > 0) return undefined;
  const [, tags] = writtenAs({ kind: 'association', on: 'legacy', columns: [], key: 'tier', value: legacyTier ?? '', stack });
  if (legacyTier) accounts.setTags(tags, where, true);
  return cloud;
}

/** Whether a printed right holds a cell. An expression stands for the tables that are tagged elsewhere. */
function holds({ principal, resource, permissions, columns, rows }: any, cell: Cell): boolean {
  const isElsewhere = cell.name.startsWith('legacy.');
  const isOnIt = resource.name === cell.name || resource.name === `LF-Tag '${cell.name}'` || (isElsewhere && resource.kind === 'tagged-tables');
  return isOnIt && resource.catalogId === cell.catalogId && resource.region === cell.region
    && principal.label === `${cell.who === CONSUMER ? 'account' : 'role'} ${cell.who}`
    && permissions.includes(cell.permission)
    && (!cell.column || columns.names.includes(cell.column) === (columns.mode === 'include'))
    && (!cell.area || !rows || rows.includes(`'${cell.area}'`));
}

function unshown(what: string, cells: Cells, others: Cells, rights: any[]): string[] {
  return [...cells].filter(([text, cell]) => !others.has(text) && !rights.some((right) => holds(right, cell))).map(([text]) => `${what}: ${text}`);
}

/** Tags that someone else attached go with a tag that is deleted, and no template brings them back. */
function known(cells: Cells, { findings }: Printed): Cells {
  const dropsTag = findings.some(({ rule, message }) => rule === 'object-recreated' && message.startsWith('LF-Tag'));
  return dropsTag ? new Map([...cells].filter(([, { name }]) => !name.startsWith('legacy.'))) : cells;
}

/** A column that comes or goes with its table's definition is told by a note, and not for each reader. */
function onNotedColumns(cells: Cells, { findings }: Printed, verb: string) {
  return [...cells].filter(([, { name, column }]) =>
    findings.some(({ rule, message }) => rule === 'data-changed' && message.includes(`'${name}' ${verb} column '${column}'`)));
}

const tablesByApp = new WeakMap<Stack[], string[]>();

/** A table that leaves the templates and is retained is in no first deploy, and a grant on all tables still reaches it. */
function isMadeBy(app: Stack[], { name }: Cell): boolean {
  if (!tablesByApp.has(app)) tablesByApp.set(app, callsIn(app, 'TableInput').map(({ Name }) => `sales.${Name}`));
  return !name.startsWith('sales.') || tablesByApp.get(app)!.includes(name);
}

const hasTwoKeys = (app: Stack[]) => callsIn(app, 'Expression').some(({ length }) => length > 1);

/** With several tags unknown, a right cannot be told before or after. Then the change of the known one is named. */
function withoutNamedTags(misses: string[], after: Stack[], { findings }: Printed): string[] {
  const isNamed = findings.some(({ message }) => /^LF-Tag .*'legacy\.people'/.test(message));
  return misses.filter((miss) => !(isNamed && miss.includes(' legacy.people') && hasTwoKeys(after)));
}

/**
 * All that a deploy does, in some random orders, that `diff` did not show.
 *
 * @param intended what a first deploy of the new templates gives, if there can be one
 */
export function missed(cloud: Cloud, after: Stack[], intended: Cells | undefined, printed: Printed, seed: number, orders: number): string[] {
  const { gained, lost, unplanned, findings } = printed;
  const unplannedOf = (change: string, when?: string) => unplanned.filter((each) => each.change === change && (each.when === when || !when));
  const cellsOf = (each: Cloud) => known(each.accounts.cells(), printed);
  const start = cellsOf(cloud);
  const planned = intended && known(intended, printed);
  const [added, dropped] = [onNotedColumns(planned ?? new Map(), printed, 'gains'), onNotedColumns(start, printed, 'loses')];
  const misses = new Set<string>();
  const random = randomFrom(seed);
  for (let order = 0; order < orders; order++) {
    const trial = cloud.copy();
    trial.deploy(after, random, () => {
      const now = cellsOf(trial);
      for (const miss of unshown('gained', now, new Map([...start, ...added]), [...gained, ...unplannedOf('gain')])) misses.add(miss);
      for (const miss of unshown('lost', start, new Map([...now, ...dropped]), [...lost, ...unplannedOf('loss')])) misses.add(miss);
    });
    if (trial.troubles.length > 0) {
      if (findings.every(({ severity }) => severity === 'info')) misses.add(trial.troubles[0]);
    } else if (planned) {
      const end = cellsOf(trial);
      const kept = [...lost.filter(({ staysLive }) => staysLive), ...unplannedOf('gain', 'after')];
      // A role and the one that replaces it have one label, so a right can be listed as lost and as gained.
      const isOnlyLost = (cell: Cell) => lost.some((right) => holds(right, cell)) && !gained.some((right) => holds(right, cell));
      const due = [...end].filter(([, cell]) => isMadeBy(after, cell) || isOnlyLost(cell));
      for (const miss of unshown('left over', new Map(due), planned, kept)) misses.add(miss);
      for (const miss of unshown('left out', planned, end, unplannedOf('loss', 'after'))) misses.add(miss);
    }
  }
  const isRaised = findings.some(({ severity }) => severity !== 'info');
  if (!isRaised && unplanned.some(({ change, when }) => change === 'gain' || when === 'after')) misses.add('An unplanned change has no finding.');
  return withoutNamedTags([...misses], after, printed);
}

function resourcesOf(app: Stack[]) {
  return app.flatMap(({ name, template, nested }) => Object.entries({ '': template, ...nested }).flatMap(([inner, { Resources }]) =>
    Object.entries(Resources).map(([id, { DeletionPolicy }]) => ({ id: `${name}/${inner}/${id}`, isRetained: DeletionPolicy === 'Retain' }))));
}

/** Fails a deploy at each of its steps in turn. Returns all that a rollback leaves behind and `diff` did not warn of. */
export function missedInRollbacks(
  cloud: Cloud, before: Stack[], after: Stack[], intended: Cells | undefined, printed: Printed, seed: number,
): string[] {
  const { gained, lost, unplanned, findings } = printed;
  const unplannedOf = (change: string) => unplanned.filter((each) => each.change === change);
  const cellsOf = (each: Cloud) => known(each.accounts.cells(), printed);
  const start = cellsOf(cloud);
  const [added, dropped] = [onNotedColumns(intended ?? new Map(), printed, 'gains'), onNotedColumns(start, printed, 'loses')];
  const isRaised = findings.some(({ severity }) => severity !== 'info');
  // A rollback keeps a new resource that is retained, and with it a change that `diff` lists.
  const keepsNew = resourcesOf(after).some(({ id, isRetained }) => isRetained && !resourcesOf(before).some((old) => old.id === id));
  // A share that is revoked also ends what the consumer has granted under it.
  const isWarnedOf = ({ who, catalogId }: Cell) => findings.some(({ message }) =>
    message.includes('rollback') && (message.includes(who) || (catalogId !== CONSUMER && message.includes(`ccount ${CONSUMER}`))));
  const losesTag = ({ name }: Cell) => findings.some(({ message }) =>
    message.includes('takes the tag off') && [name, name.split('.')[0]].some((each) => message.includes(`'${each}'`)));
  const unwarned = new Map([...start].filter(([, cell]) => !isWarnedOf(cell) && !losesTag(cell)));
  const misses = new Set<string>();
  for (let step = 0; ; step++) {
    const trial = cloud.copy().deploy(after, randomFrom(seed), undefined, step);
    const end = cellsOf(trial);
    const found = [
      ...unshown('gained', new Map([...end].filter(([, cell]) => !losesTag(cell) && !isWarnedOf(cell))), new Map([...start, ...added]), [...gained, ...unplannedOf('gain')]),
      ...unshown('lost', unwarned, new Map([...end, ...dropped]), [...lost, ...unplannedOf('loss')]),
    ];
    if (!isRaised) {
      // With no warning, the stack that failed must be as if it had not been deployed. Those that finished stay.
      const clean = cellsOf(trial.finished.reduce((each, name) =>
        each.deploy(after.filter((stack) => stack.name === name), randomFrom(seed)), cloud.copy()));
      found.push(...unshown('left over', end, clean, keepsNew ? [...gained, ...unplannedOf('gain')] : []));
      found.push(...unshown('locked out', clean, end, keepsNew ? [...lost, ...unplannedOf('loss')] : []));
      found.push(...trial.troubles.filter((trouble) => !trouble.includes('interrupted')));
    }
    for (const miss of found) misses.add(miss);
    if (!trial.wasInterrupted) return withoutNamedTags([...misses], after, printed);
  }
}

/** All that goes wrong in a series: a failure, a right that neither side gives, or an end that is not the intended one. */
export function faultsOf(
  series: PrintedDeploy[], cloud: Cloud, before: Stack[], after: Stack[], intended: Cells, printed: Printed, seed: number,
): string[] {
  const trial = cloud.copy();
  const allowed = new Map([...cloud.accounts.cells(), ...intended]);
  const cellsOf = (each: Cloud) => new Map([...known(each.accounts.cells(), printed)]
    .filter(([text, cell]) => allowed.has(text) || isMadeBy(after, cell) || !printed.gained.some((right) => holds(right, cell))));
  const faults = new Set<string>();
  const random = randomFrom(seed);
  for (const [index, deploy] of series.entries()) {
    const app = appOf(deploy, before, after);
    trial.deploy(app, random, () => {
      for (const fault of unshown(`widened in step ${index + 1}`, cellsOf(trial), allowed, [])) faults.add(fault);
    });
    if (trial.troubles.length > 0) return [`Step ${index + 1}. ${trial.troubles[0]}`];
  }
  const end = new Map([...cellsOf(trial)].filter(([, cell]) => isMadeBy(after, cell)));
  const planned = known(intended, printed);
  return [...faults, ...unshown('left over', end, planned, []), ...unshown('left out', planned, end, [])];
}
