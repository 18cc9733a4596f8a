import { amend, resourceOf } from './amendments';
import { Names } from './names';
import { call, Code, create, json, named, Props, Statement, THIS } from './syntax';
import { CatalogObject, groupBy, remember, tableOf } from '../../../catalog';
import { isObject } from '../../template';
import { AdoptedDefinition, AdoptedLocation } from '../adoption';
import { definitionEntry } from '../definitions';
import { importedLogicalId } from '../import-mapping';

type Association = AdoptedDefinition & { kind: 'association' };

const removalPolicy = named('removalPolicy');

const uncapitalized = (id: string): string => id[0].toLowerCase() + id.slice(1);

/** The code for the locations, filters, tags and associations of one class. */
export class DefinitionCode {
  /** The variable of each bucket and role, by its ARN. */
  private readonly imported = new Map<string, Code>();

  constructor(private readonly names: Names, private readonly resource: (object: CatalogObject) => Code) {}

  /** A paragraph for the locations, one for the filters, and one for each tag with what it marks. */
  public of(definitions: readonly AdoptedDefinition[]): Statement[][] {
    const tags = definitions.filter(({ kind }) => kind === 'tag');
    const keys = new Set(tags.map(({ object }) => object.tags?.[0].key));
    const associations = groupBy(definitions.filter((each) => each.kind === 'association'), ({ key }) => key);
    return [
      definitions.flatMap((each) => each.kind === 'location' ? this.location(each) : []),
      definitions.flatMap((each) => each.kind === 'filter' ? this.filter(each, each.site.rows) : []),
      ...tags.map((tag) => this.tag(tag, associations)),
      ...[...associations].filter(([key]) => !keys.has(key)).map(([, all]) => all.flatMap((each) => this.asL1(each))),
    ];
  }

  private location(location: AdoptedLocation): Statement[] {
    const { bucketArn, prefix, roleArn, site } = location;
    const imports: Statement[] = [];
    const use = (factory: string, arn: string, suffix: string, props?: Props): Code =>
      remember(this.imported, arn, () => {
        const id = this.names.ofClass(arn.replace(/^.*[:/]/, ''), suffix);
        imports.push({ variable: uncapitalized(id), code: call(named(factory), [THIS, id, arn], props) });
        return named(uncapitalized(id));
      });
    const props = {
      bucket: use('s3.Bucket.fromBucketArn', bucketArn, 'Bucket'),
      prefix,
      role: roleArn && use('iam.Role.fromRoleArn', roleArn, 'Role', { mutable: false }),
      useServiceLinkedRole: roleArn === undefined || undefined,
      hybridAccess: site.mayBeHybrid || undefined,
      attachIam: false,
    };
    const id = this.names.ofClass(`${bucketArn.replace(/^.*:/, '')} ${prefix ?? ''}`, 'Location');
    return [...imports, ...construct('LakeRegisteredLocation', id, props, location)];
  }

  private filter(definition: AdoptedDefinition, rows: string | undefined): Statement[] {
    const { object } = definition;
    const { table, filter, columns } = object;
    return construct('LakeDataFilter', this.names.ofClass(`${table} ${filter}`, 'Filter'), {
      table: this.resource(tableOf(object)),
      filterName: filter,
      rows,
      [columns?.mode === 'include' ? 'columns' : 'excludeColumns']: columns?.names,
    }, definition);
  }

  private tag(definition: AdoptedDefinition, associations: ReadonlyMap<string, Association[]>): Statement[] {
    const [{ key, values }] = definition.object.tags ?? [];
    const id = this.names.ofClass(key, 'Tag');
    const own = associations.get(key) ?? [];
    // `attach` does not return the resource, and an acknowledgement needs it.
    const isAttached = ({ metadata, value }: Association): boolean => metadata.size === 0 && values.includes(value);
    const attach = named(`${uncapitalized(id)}.attach`);
    return [
      ...construct('LakeTagDefinition', id, { tagKey: key, tagValues: values }, definition, own.some(isAttached)),
      ...own.flatMap((each) =>
        isAttached(each) ? { code: call(attach, [this.resource(each.object), each.value]) } : this.asL1(each)),
    ];
  }

  /** It gets the ID and the policy that `attach` would give it, so that it can become such a call within its stack. */
  private asL1(association: Association): Statement[] {
    const { object: { database, table, columns }, key } = association;
    const id = this.names.ofClass([table ?? database, ...columns?.names ?? [], key].join(' '), 'Association');
    const variable = uncapitalized(id);
    const { Resource, LFTags } = definitionEntry(association).Properties;
    const props = { resource: json(asProps(Resource)), lfTags: json(asProps(LFTags)) };
    return [
      { variable, code: create('CfnTagAssociation', [THIS, id], props) },
      { code: call(named(`${variable}.overrideLogicalId`), [importedLogicalId(association)]) },
      { code: call(named(`${variable}.applyRemovalPolicy`), [removalPolicy], { applyToUpdateReplacePolicy: false }) },
      ...amend(named(variable), association),
    ];
  }
}

function construct(type: string, id: string, props: Props, of: AdoptedDefinition, isUsed = false): Statement[] {
  const amendments = amend(resourceOf(named(uncapitalized(id))), of);
  const variable = isUsed || amendments.length > 0 ? uncapitalized(id) : undefined;
  return [{ variable, code: create(type, [THIS, id], { ...props, removalPolicy }) }, ...amendments];
}

/** Properties as an L1 spells their keys. */
function asProps(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asProps);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [uncapitalized(key), asProps(item)]));
}
