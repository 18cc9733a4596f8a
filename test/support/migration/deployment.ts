// Deploys one stack's templates to a Runtime, a resource at a time, and as early as DependsOn allows for custom ones.
import { isDeepStrictEqual } from 'node:util';
import { nameOf, roleArn } from './account';
import { Reply, Runtime } from './runtime';

interface Deployed {
  type: string;
  properties: any;
  needs: string[];
  physicalId?: string;
}

const isCustom = (type: string) => type.startsWith('Custom::');

export class Deployment {
  public readonly resources = new Map<string, Deployed>();

  constructor(private readonly runtime: Runtime) {}

  /** Runs after each step. */
  public watch: (step: string) => void = () => undefined;

  /**
   * Returns the reason if a custom resource fails, after rolling back as CloudFormation does.
   *
   * @param lateFailure why something else fails, once every resource of the template is deployed
   */
  public async deploy({ Resources = {} }: any, lateFailure?: string): Promise<string | undefined> {
    this.runtime.stackStatus = 'UPDATE_IN_PROGRESS';
    const before = new Map(this.resources);
    const replaced: Deployed[] = [];
    const needsOf = (id: string) => Object.keys(Resources).filter((other) => JSON.stringify(Resources[id]).includes(`"${other}"`) && other !== id);
    const needs = new Map(Object.keys(Resources).map((id) => [id, needsOf(id)]));
    const done: string[] = [];

    for (const id of inOrder(needs, (each) => isCustom(Resources[each].Type))) {
      const old = before.get(id);
      const now: Deployed = { type: Resources[id].Type, properties: this.resolve(Resources[id].Properties, Resources), needs: needs.get(id)! };
      this.resources.set(id, { ...old, ...now });
      if (old && isDeepStrictEqual(old.properties, now.properties)) continue;
      done.push(id);
      const reply = await this.apply(id, old ? 'Update' : 'Create', old);
      if (old && reply && reply.PhysicalResourceId !== old.physicalId) replaced.push(old);
      if (reply?.Status === 'FAILED') return this.rollBack(done, before).then(() => reply.Reason);
    }
    if (lateFailure) return this.rollBack(done, before).then(() => lateFailure);

    for (const old of replaced) await this.remove('replaced', old);
    const gone = new Map([...before].filter(([id]) => !(id in Resources))
      .map(([id, each]) => [id, each.needs.filter((other) => !(other in Resources))]));
    for (const id of inOrder(gone, (each) => isCustom(before.get(each)!.type)).reverse()) {
      this.resources.delete(id);
      await this.remove(id, before.get(id)!);
    }
    return undefined;
  }

  private async rollBack(done: string[], before: Map<string, Deployed>) {
    this.runtime.stackStatus = 'UPDATE_ROLLBACK_IN_PROGRESS';
    for (const id of done.reverse()) {
      const [tried, old] = [this.resources.get(id)!, before.get(id)];
      if (old) this.resources.set(id, { ...old });
      else this.resources.delete(id);
      if (old) expect((await this.apply(id, 'Update', { ...tried, physicalId: old.physicalId }))?.Status).not.toBe('FAILED');
      if (!old || tried.physicalId !== old.physicalId) await this.remove(id, tried);
    }
  }

  private async apply(id: string, RequestType: string, old?: Deployed): Promise<Reply | undefined> {
    const resource = this.resources.get(id)!;
    const { type, properties } = resource;
    const { account } = this.runtime;
    let reply: Reply | undefined;
    if (isCustom(type)) {
      const previous = { PhysicalResourceId: old?.physicalId, OldResourceProperties: old?.properties };
      reply = await this.runtime.send({ RequestType, ResourceType: type, ResourceProperties: properties, ...previous });
      resource.physicalId = reply.PhysicalResourceId;
    } else if (type === 'AWS::IAM::Role') {
      account.roles.add(roleArn(properties.RoleName ?? id));
    } else if (type === 'AWS::Glue::Database') {
      account.createDatabase(properties.DatabaseInput);
    } else if (type === 'AWS::Glue::Table' && !old) {
      account.createTable(properties.DatabaseName, properties.TableInput);
    } else if (type === 'AWS::LakeFormation::PrincipalPermissions') {
      account.grant(properties.Principal.DataLakePrincipalIdentifier, nameOf(properties.Resource), ...properties.Permissions);
    }
    this.watch(`${RequestType} ${id}`);
    return reply;
  }

  private async remove(id: string, { type, properties, physicalId }: Deployed) {
    const { account } = this.runtime;
    if (isCustom(type)) {
      const reply = await this.runtime.send({ RequestType: 'Delete', ResourceType: type, ResourceProperties: properties, PhysicalResourceId: physicalId });
      expect(reply).toMatchObject({ Status: 'SUCCESS', Reason: '', PhysicalResourceId: physicalId });
    } else if (type === 'AWS::IAM::Role') {
      account.roles.delete(roleArn(properties.RoleName ?? id));
    } else if (type === 'AWS::LakeFormation::PrincipalPermissions') {
      account.grants.delete(`${properties.Principal.DataLakePrincipalIdentifier} on ${nameOf(properties.Resource)}`);
    }
    this.watch(`Delete ${id}`);
  }

  /** CloudFormation hands every value over as text. */
  private resolve(value: any, all: any): any {
    if (typeof value !== 'object') return value === undefined ? undefined : String(value);
    if (Array.isArray(value)) return value.map((each) => this.resolve(each, all));
    if (value['Fn::Join']) return this.resolve(value['Fn::Join'][1], all).join(value['Fn::Join'][0]);
    if (value.Ref === 'AWS::Partition') return 'aws';
    if (value.Ref === 'AWS::StackId') return 'stack';
    const id = value.Ref ?? value['Fn::GetAtt']?.[0];
    if (id === undefined) return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, this.resolve(each, all)]));
    const { RoleName, DatabaseInput } = all[id].Properties ?? {};
    return all[id].Type === 'AWS::IAM::Role' && !value.Ref ? roleArn(RoleName ?? id) : RoleName ?? DatabaseInput?.Name ?? id;
  }
}

/** Each id after those that it needs. One that is urgent has only those before it. */
function inOrder(needs: Map<string, string[]>, isUrgent: (id: string) => boolean): string[] {
  const order = new Set<string>();
  const visit = (id: string) => {
    if (order.has(id)) return;
    needs.get(id)?.forEach(visit);
    order.add(id);
  };
  [...[...needs.keys()].filter(isUrgent).reverse(), ...needs.keys()].forEach(visit);
  return [...order];
}
