// `cdk deploy --all` and CloudFormation, one call at a time and in a random order. It imports nothing from src.
import { Accounts, Refusal, Where } from './account';

export interface Template { Resources: Record<string, any>; Outputs?: Record<string, any>; Parameters?: Record<string, any> }

export interface Stack extends Where {
  name: string;
  template: Template;
  /** The templates of its nested stacks, by logical ID. */
  nested: Record<string, Template>;
  dependsOn: string[];
}

interface Instance { written: any; properties: any; name?: string; arn?: string; inner?: Deployed; isDeleted?: boolean }
interface Deployed { instances: Record<string, Instance>; outputs: Record<string, string> }
interface Scope { stack: Stack; parameters: Record<string, string>; deployed: Deployed }

type Work = Generator<void>;
interface Task { id: string; after: string[]; start: () => Work }

const FAILS = 'The deploy fails';
const GRANT = 'AWS::LakeFormation::PrincipalPermissions';
const ASSOCIATION = 'AWS::LakeFormation::TagAssociation';
const ROLE = 'AWS::IAM::Role';
const NESTED = 'AWS::CloudFormation::Stack';

/** What cannot be updated, and whether the old resource then goes first. */
const REPLACED: Record<string, [fixed: (properties: any) => unknown, deletesFirst: boolean]> = {
  [GRANT]: [(all) => all, true],
  [ASSOCIATION]: [(all) => all, true],
  'AWS::LakeFormation::DataCellsFilter': [(all) => all, true],
  'AWS::LakeFormation::Tag': [({ TagKey, CatalogId }) => [TagKey, CatalogId], true],
  'AWS::Glue::Database': [({ CatalogId, DatabaseInput }) => [CatalogId, DatabaseInput.Name], false],
  'AWS::Glue::Table': [({ CatalogId, DatabaseName, TableInput }) => [CatalogId, DatabaseName, TableInput.Name], false],
  [ROLE]: [({ Path, RoleName }) => [Path, RoleName], false],
};

/** The order of a list of names means nothing to these types. */
const text = (value: unknown) => JSON.stringify(value, (_, each) => Array.isArray(each) && typeof each[0] === 'string' ? [...each].sort() : each);

/** The arguments of each call of some intrinsic functions. */
export function callsIn(value: any, ...names: string[]): any[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) => names.includes(key) ? [each] : callsIn(each, ...names));
}

export function referencesOf(resource: any): string[] {
  return callsIn(resource.Properties, 'Ref', 'Fn::GetAtt').map((each) => [each].flat()[0]);
}

const waitsOf = (resource: any): string[] => [...resource.DependsOn ?? [], ...referencesOf(resource)];

export class Cloud {
  /** What went wrong in the last deploy. A failed deletion in the clean-up does not stop it. */
  public troubles: string[] = [];
  public calls = 0;
  /** The stacks that the last deploy finished, in that order. */
  public finished: string[] = [];
  /** Whether the last deploy reached the step at which it was to fail. */
  public wasInterrupted = false;
  private stepsToFailure?: number;
  private stacks = new Map<string, { stack: Stack; deployed: Deployed }>();
  private names = 0;
  private random!: () => number;

  constructor(public accounts = new Accounts()) {}

  public copy(): Cloud {
    const stacks = new Map([...this.stacks].map(([name, { stack, deployed }]) => [name, { stack, deployed: structuredClone(deployed) }]));
    return Object.assign(new Cloud(this.accounts.copy()), { stacks, names: this.names });
  }

  /**
   * Deploys until the end or the first failure, and calls `look` after each call to AWS.
   *
   * @param failAt the step that fails, from 0. With it, a stack that fails for any reason is rolled back, those under way
   * finish, and no other starts. Without it, nothing is rolled back.
   */
  public deploy(app: Stack[], random: () => number, look = () => {}, failAt?: number) {
    Object.assign(this, { random, troubles: [], calls: 0, finished: [], wasInterrupted: false, stepsToFailure: failAt });
    try {
      for (const _ of this.inAnyOrder(app.map((stack) => ({ id: stack.name, after: stack.dependsOn, start: () => this.deployStack(stack) })))) {
        this.calls++;
        look();
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.troubles.push(`${FAILS}: ${error.message}`);
    }
    return this;
  }

  private* inAnyOrder(tasks: Task[]): Work {
    const running = new Map<Task, Work>();
    const open = new Set(tasks.map(({ id }) => id));
    let current: Task | undefined;
    while (open.size > 0) {
      const ready = tasks.filter(({ id, after }) => open.has(id) && !after.some((other) => open.has(other)));
      if (ready.length === 0) throw new Refusal('there is a cycle');
      // Staying with one task for a while finds the orders in which one stack runs far ahead of another.
      if (!current || !ready.includes(current) || this.random() < 0.25) current = ready[Math.floor(this.random() * ready.length)];
      if (!running.has(current)) running.set(current, current.start());
      if (running.get(current)!.next().done) open.delete(current.id);
      else yield;
    }
  }

  /** A step is a call of the update phase, or that phase's end, where a resource of any other type may fail. */
  private step() {
    if (this.stepsToFailure === undefined || this.stepsToFailure-- !== 0) return;
    this.wasInterrupted = true;
    throw new Refusal('it is interrupted');
  }

  private* deployStack(stack: Stack): Work {
    const old = this.stacks.get(stack.name);
    if (old && JSON.stringify([old.stack.template, old.stack.nested]) === JSON.stringify([stack.template, stack.nested])) return;
    if (this.troubles.some((trouble) => trouble.startsWith(FAILS))) return;
    const previous = this.stepsToFailure === undefined ? undefined : structuredClone(old?.deployed ?? { instances: {}, outputs: {} });
    let cleanUp: () => Work;
    try {
      cleanUp = yield* this.updateStack(stack);
    } catch (error) {
      if (!previous || !(error instanceof Refusal)) throw error;
      this.troubles.push(`${FAILS}: ${error.message}`);
      const { deployed } = this.stacks.get(stack.name)!;
      if (old) this.stacks.set(stack.name, { stack: old.stack, deployed: previous });
      else this.stacks.delete(stack.name);
      const removeNew = yield* this.rollBack(previous, deployed, stack);
      return yield* removeNew();
    }
    yield* cleanUp();
    this.finished.push(stack.name);
  }

  /** Puts back what was changed, in the old template's order, and returns the deletion of what was created. */
  private* rollBack({ instances: olds }: Deployed, { instances }: Deployed, where: Where): Generator<void, () => Work> {
    const leftOver = new Map<string, () => Work>();
    yield* this.inAnyOrder(Object.entries(olds).map(([id, old]) =>
      ({ id, after: waitsOf(old.written), start: () => this.putBack(id, old, instances[id] ?? old, where, leftOver) })));
    for (const [id, now] of Object.entries(instances)) {
      if (!olds[id]) leftOver.set(id, () => this.remove(now, where, now.written.DeletionPolicy));
    }
    return () => this.inReverse(instances, leftOver);
  }

  private* putBack(id: string, old: Instance, now: Instance, where: Where, leftOver: Map<string, () => Work>): Work {
    if (old.inner) leftOver.set(id, yield* this.rollBack(old.inner, now.inner!, where));
    if (!REPLACED[old.written.Type] || (!now.isDeleted && text(old.properties) === text(now.properties))) return;
    const [fixed, deletesFirst] = REPLACED[old.written.Type];
    const isUpdate = !now.isDeleted && text(fixed(old.properties)) === text(fixed(now.properties));
    if (!isUpdate && !now.isDeleted && (!deletesFirst || now.written.UpdateReplacePolicy === 'Retain')) {
      // The old one is still there, so only its replacement has to go.
      leftOver.set(id, () => this.remove(now, where));
      return;
    }
    try {
      if (!isUpdate && !now.isDeleted) yield this.delete(now, where);
      yield this.create(id, old, where, isUpdate);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.troubles.push(`The rollback fails: ${error.message}`);
    }
  }

  private* updateStack(stack: Stack): Generator<void, () => Work> {
    const old = this.stacks.get(stack.name);
    const exported = old ? this.exportsOf(old.stack) : {};
    const scope = { stack, parameters: {}, deployed: old?.deployed ?? { instances: {}, outputs: {} } };
    if (!old) this.stacks.set(stack.name, { stack, deployed: scope.deployed });

    const cleanUp = yield* this.update(stack.template, scope);
    this.step();
    this.stacks.set(stack.name, { stack, deployed: scope.deployed });
    for (const [name, value] of Object.entries(exported)) {
      const imports = (other: { stack: Stack }) => callsIn(other.stack, 'Fn::ImportValue').includes(name);
      if (this.exportsOf(stack)[name] !== value && [...this.stacks.values()].some(imports)) throw new Refusal(`export ${name} is in use`);
    }
    return cleanUp;
  }

  private exportsOf({ name, template }: Stack): Record<string, string> {
    const { outputs } = this.stacks.get(name)!.deployed;
    const exported = Object.entries(template.Outputs ?? {}).filter(([, each]) => each.Export);
    return Object.fromEntries(exported.map(([id, each]) => [each.Export.Name, outputs[id]]));
  }

  /** Creates and updates, and returns the clean-up for later. */
  private* update(template: Template, scope: Scope): Generator<void, () => Work> {
    const { instances } = scope.deployed;
    const olds = { ...instances };
    const leftOver = new Map<string, () => Work>();
    yield* this.inAnyOrder(Object.entries(template.Resources).map(([id, written]) =>
      ({ id, after: waitsOf(written), start: () => this.put(id, written, scope, leftOver) })));
    scope.deployed.outputs = Object.fromEntries(Object.entries(template.Outputs ?? {}).map(([id, { Value }]) => [id, this.resolve(Value, scope)]));

    for (const [id, old] of Object.entries(olds).filter(([each]) => !(each in template.Resources))) {
      delete instances[id];
      leftOver.set(id, () => this.remove(old, scope.stack, old.written.DeletionPolicy));
    }
    return () => this.inReverse(olds, leftOver);
  }

  private inReverse(olds: Record<string, Instance>, work: Map<string, () => Work>): Work {
    const waits = Object.entries(olds).map(([id, { written }]) => ({ id, on: waitsOf(written) }));
    return this.inAnyOrder(waits.map(({ id }) => ({
      id,
      after: waits.filter(({ on }) => on.includes(id)).map((other) => other.id),
      start: work.get(id) ?? function* () {},
    })));
  }

  private* put(id: string, written: any, scope: Scope, leftOver: Map<string, () => Work>): Work {
    const { stack, deployed: { instances } } = scope;
    const old = instances[id];
    const now: Instance = { ...old, written, properties: this.resolve(written.Properties ?? {}, scope) };
    if (written.Type === NESTED) {
      now.inner ??= { instances: {}, outputs: {} };
      instances[id] = now;
      leftOver.set(id, yield* this.update(stack.nested[id], { stack, parameters: now.properties.Parameters ?? {}, deployed: now.inner }));
    } else if (REPLACED[written.Type] && text(old?.properties) !== text(now.properties)) {
      const [fixed, deletesFirst] = REPLACED[written.Type];
      const isUpdate = old && text(fixed(old.properties)) === text(fixed(now.properties));
      if (old && !isUpdate && !deletesFirst) leftOver.set(id, () => this.remove(old, stack, written.UpdateReplacePolicy));
      if (old && !isUpdate && deletesFirst && written.UpdateReplacePolicy !== 'Retain') {
        this.step();
        this.delete(old, stack);
        instances[id] = { ...old, isDeleted: true };
        yield;
      }
      this.step();
      this.create(id, now, stack, Boolean(isUpdate));
      instances[id] = now;
      yield;
    }
    instances[id] = now;
  }

  private create(id: string, instance: Instance, where: Where, isUpdate: boolean) {
    const { written: { Type, Metadata }, properties } = instance;
    const { account, region } = where;
    if (Type === GRANT) return this.accounts.grant(properties, { account, region });
    if (Type === ASSOCIATION) return this.accounts.setTags(properties, where, true);
    if (Type !== ROLE) {
      instance.name = (properties.DatabaseInput ?? properties.TableInput)?.Name ?? properties.TagKey;
      return this.accounts.putObject(Type, properties, where, isUpdate);
    }
    if (isUpdate) return undefined;
    instance.name = properties.RoleName ?? `${id}-${this.names++}`;
    instance.arn = `arn:aws:iam::${account}:role${properties.Path ?? '/'}${instance.name}`;
    return this.accounts.createRole(instance.arn, properties.RoleName ?? Metadata?.['aws:cdk:path']?.replace(/\/Resource$/, '') ?? id);
  }

  private* remove(old: Instance, where: Where, policy?: string): Work {
    if (policy === 'Retain') return;
    if (old.inner) {
      const { instances } = old.inner;
      const removal = (each: Instance) => () => this.remove(each, where, each.written.DeletionPolicy);
      yield* this.inReverse(instances, new Map(Object.entries(instances).map(([id, each]) => [id, removal(each)])));
    } else if (REPLACED[old.written.Type]) {
      try {
        this.delete(old, where);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.troubles.push(`A deletion fails: ${error.message}`);
      }
      yield;
    }
  }

  private delete({ written: { Type }, properties, arn }: Instance, { account, region }: Where) {
    if (Type === GRANT) this.accounts.revoke(properties, { account, region });
    else if (Type === ASSOCIATION) this.accounts.setTags(properties, { account, region }, false);
    else if (Type === ROLE) this.accounts.deleteRole(arn!);
    else this.accounts.deleteObject(Type, properties, { account, region });
  }

  private resolve(value: any, scope: Scope): any {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((each) => this.resolve(each, scope));
    const { stack, parameters, deployed: { instances } } = scope;
    const found = (result: string | undefined) => {
      if (result === undefined) throw new Refusal(`${JSON.stringify(value)} has no value`);
      return result;
    };
    const pseudo: Record<string, string> = { 'AWS::Partition': 'aws', 'AWS::AccountId': stack.account, 'AWS::Region': stack.region };
    if (value.Ref) return pseudo[value.Ref] ?? parameters[value.Ref] ?? instances[value.Ref]?.name ?? value.Ref;
    if (value['Fn::Join']) return this.resolve(value['Fn::Join'][1], scope).join(value['Fn::Join'][0]);
    if (value['Fn::GetAtt']) {
      const [id, attribute] = value['Fn::GetAtt'];
      return instances[id].inner?.outputs[attribute.replace('Outputs.', '')] ?? instances[id].arn ?? id;
    }
    if (value['Fn::ImportValue']) {
      return found([...this.stacks.values()].map((each) => this.exportsOf(each.stack)[value['Fn::ImportValue']]).find(Boolean));
    }
    if (value['Fn::GetStackOutput']) {
      const { StackName, OutputName } = value['Fn::GetStackOutput'];
      return found(this.stacks.get(StackName)?.deployed.outputs[OutputName]);
    }
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, this.resolve(each, scope)]));
  }
}
