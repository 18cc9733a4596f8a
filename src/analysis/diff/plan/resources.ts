import { append, remember } from '../../../catalog';
import { Lake, Resource } from '../../model';
import { formsOf } from '../../readers';
import { section, Template, textAt } from '../../template';

/**
 * One side's resources of every type. Those that the model has read are reused, so that an entity's `origin` finds its
 * change in the plan.
 */
export class Resources {
  public readonly templates: ReadonlyMap<string, Template>;
  private readonly stacks = new Map<Template, Template[]>();
  private readonly byTemplate = new Map<Template, Resource[]>();
  private readonly byType = new Map<string, Resource[]>();

  constructor(lake: Lake) {
    this.templates = new Map(lake.templates.map((template) => [template.source.file, template]));
    const read = new Map<string, Resource[]>();
    for (const template of lake.templates) {
      append(this.stacks, template.top, template);
      for (const id in template.resources) {
        const type = textAt(template.resources, id, 'Type') ?? '';
        if (remember(read, type, () => lake.resources(type)).length > 0) continue;
        for (const form of formsOf(template, id)) append(this.byType, type, form);
      }
    }
    for (const [type, resources] of read) if (resources.length > 0) this.byType.set(type, resources);
    for (const resources of this.byType.values()) {
      for (const resource of resources) append(this.byTemplate, resource.origin.template, resource);
    }
  }

  /** The forms of each resource of a template, by logical ID. */
  public in(file: string): Map<string, Resource[]> {
    const template = this.templates.get(file);
    const resources = new Map<string, Resource[]>();
    for (const each of (template && this.byTemplate.get(template)) ?? []) {
      append(resources, each.origin.logicalId, each);
    }
    return resources;
  }

  public ofType(type: string): readonly Resource[] {
    return this.byType.get(type) ?? [];
  }

  /** A stack's template and those nested in it, as they are written, and the values of its parameters. */
  public textOf(stack: string): string {
    const top = this.templates.get(stack);
    const given = Object.keys(top ? section(top.source, 'Parameters') : {}).map((name) => top?.source.parameters?.get(name));
    return JSON.stringify(top && [given, this.stacks.get(top)?.map(({ source }) => source.body)]);
  }
}

export function typeOf({ origin: { template, logicalId } }: Resource): string {
  return textAt(template.resources, logicalId, 'Type') ?? '';
}
