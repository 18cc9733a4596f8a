import { amend, resourceOf } from './amendments';
import { DefinitionCode } from './definition-code';
import { Names } from './names';
import { findReadCalls, ReadCall } from './read-calls';
import { call, ClassCode, Code, create, member, named, Props, Statement, THIS } from './syntax';
import { principalCode, valueCode, wordsOf } from './values';
import { CatalogObject, databaseOf, groupBy, isLiteral, parsePrincipal } from '../../../catalog';
import { idOf, isShare } from '../../model';
import { shortNameOf } from '../../wording';
import { AdoptedGrant, AdoptedLink, isImported, Member, Unit } from '../adoption';
import { importedLogicalId } from '../import-mapping';
import { WRITTEN_OWN_ACCOUNT } from '../written';

const SHARE_MARK = 'SHARE: this principal is outside the account, so these grants let data leave it.';

/** The class that restates a unit with this library's constructs. */
export function classOf(unit: Unit): ClassCode {
  const paragraphs = new Body(unit).paragraphs();
  const { name, place } = unit;
  if (!unit.source) {
    const env = { environment: `aws://${place.account}/${place.region}`, refusal: `Set the stack's env to account ${place.account} and Region ${place.region}.` };
    return { name, paragraphs, env, summary: 'These exist already. Add this to a deployed stack of its own, and run "cdk import" before the next deploy.' };
  }
  if (unit.legacy) {
    const summary = 'Import this in place of the legacy grants in LOGICAL_IDS, once they are retained and removed.';
    return { name, paragraphs, logicalIds: unit.legacy.logicalIds, summary };
  }
  const logicalIds = [...unit.links, ...unit.grants].map(({ site }) => shortNameOf(site));
  return { name, paragraphs, logicalIds, summary: 'Add this to the stack that holds LOGICAL_IDS now, in place of those resources. Moving them revokes them.' };
}

class Body {
  private readonly names = new Names();
  private readonly variables = new Map<unknown, Code>();
  private readonly databases: Statement[] = [];

  private readonly isImported: boolean;

  constructor(private readonly unit: Unit) {
    this.isImported = isImported(unit);
  }

  public paragraphs(): Statement[][] {
    // An existing logical ID takes less code in a grant set.
    const readers = this.unit.source ? [] : findReadCalls(this.unit);
    const served = new Set(readers.flatMap(({ grants }) => grants));
    const rest = this.unit.grants.filter((grant) => !served.has(grant));
    const links = this.unit.links.flatMap((link) => this.link(link));
    const definitions = new DefinitionCode(this.names, (object) => this.resource(object)).of(this.unit.definitions);
    // A template keeps the order in which it first names each principal.
    const principals = [...groupBy(this.unit.grants, ({ principal }) => principal)].map(([principal, grants]) =>
      this.grantsTo(principal, grants, readers.filter((reader) => reader.principal === principal)));
    const set = { variable: 'grants', code: create('LakeFormationGrantSet', [THIS, 'Grants'], { removalPolicy: this.sharedPolicy }) };
    const policy = {
      comment: 'While this is RETAIN, deleting anything below leaves it in the account. Make it DESTROY once imported.',
      variable: 'removalPolicy',
      code: named('RemovalPolicy.RETAIN'),
    };
    const grants = [rest.length > 0 ? [set] : [], ...principals];
    return [this.isImported ? [policy] : [], this.databases, links, ...definitions, ...grants]
      .filter((paragraph) => paragraph.length > 0);
  }

  private get sharedPolicy(): Code | undefined {
    return this.isImported ? named('removalPolicy') : undefined;
  }

  /** What keeps a resource the one that its stack has deployed. */
  private identity(adopted: Member): Props {
    const { site, removalPolicy } = adopted;
    if (this.unit.legacy) return { logicalId: importedLogicalId(adopted) };
    return this.isImported
      ? {}
      : { logicalId: idOf(site), removalPolicy: removalPolicy && named(`RemovalPolicy.${removalPolicy}`) };
  }

  private link(link: AdoptedLink): Statement[] {
    const { object, target, targetRegion, site: { marker } } = link;
    const linkName = object.table ?? object.database ?? '';
    const id = this.names.ofClass(wordsOf(linkName), 'Link');
    const variable = id[0].toLowerCase() + id.slice(1);
    const self = named(variable);
    this.variables.set(link, self);

    const type = object.kind === 'database' ? 'SharedDatabaseLink' : targetRegion ? 'CrossRegionTableLink' : 'SharedTableLink';
    const code = create(type, [THIS, id], {
      target: this.resource(target, targetRegion),
      database: object.kind === 'table' ? this.resource(databaseOf(object)) : undefined,
      linkName: linkName === (target.table ?? target.database) ? undefined : valueCode(linkName),
      linkGrantsManagedElsewhere: marker?.linkGrantsManagedElsewhere || undefined,
      targetGrantsManagedElsewhere: marker?.targetGrantsManagedElsewhere || undefined,
      removalPolicy: this.sharedPolicy,
      ...this.identity(link),
    });
    const uses = amend(resourceOf(self), link);
    const isUsed = uses.length > 0 || this.unit.grants.some((grant) => grant.link === link);
    return [{ code, variable: isUsed ? variable : undefined }, ...uses];
  }

  /** One principal, and all that it is granted. */
  private grantsTo(principal: string, grants: readonly AdoptedGrant[], readers: readonly ReadCall[]): Statement[] {
    const declaration: Statement[] = [];
    const grantee = this.principal(declaration, principal);
    const served = new Set(readers.flatMap((reader) => reader.grants));
    const reads = readers.map(({ link, tables }) => {
      const read = member(member(this.variables.get(link) ?? null, 'grants'), 'read');
      return { code: call(read, [grantee], { tables, attachIam: false, removalPolicy: this.sharedPolicy }) };
    });
    const rest = grants.filter((grant) => !served.has(grant)).flatMap((grant) => this.grant(grantee, grant));
    const [first, ...others] = [...declaration, ...reads, ...rest];
    return [{ ...first, comment: grants.some(({ site }) => isShare(site)) ? SHARE_MARK : undefined }, ...others];
  }

  private grant(grantee: Code, grant: AdoptedGrant): Statement[] {
    const { permissions, grantable } = grant.site;
    const list = (names: readonly string[]): Code => names.map((name) => named(`LakePermission.${name}`));
    const link = this.variables.get(grant.link);
    const resource = link ? member(link, 'linkResource') : this.resource(grant.object);
    const code = call(named('grants.add'), [], {
      grantee,
      resource,
      permissions: list(permissions),
      grantablePermissions: grantable.length > 0 ? list(grantable) : undefined,
      ...this.identity(grant),
    });
    if (grant.overrides.length + grant.metadata.size === 0) return [{ code }];
    const variable = this.names.ofVariable(this.unit.source ? shortNameOf(grant.site) : 'flagged', 'Resource');
    return [{ variable, code: call(member(code, 'cfnResourceFor'), [resource]) }, ...amend(named(variable), grant)];
  }

  private principal(paragraph: Statement[], written: string): Code {
    const { kind, identifier } = parsePrincipal(written);
    const words = isLiteral(written) ? identifier.replace(/^.*\//, '').replace(/^\d{12}.*/, (id) => `account ${id}`) : wordsOf(written);
    const suffix = kind === 'role' ? 'Role' : kind === 'user' ? 'User' : 'Principal';
    return this.declare(paragraph, principalCode(written) ?? null, words, suffix);
  }

  private resource(object: CatalogObject, region?: string): Code {
    const { catalogId, database = '', table = '', columns, tags = [] } = object;
    const isOwn = catalogId === WRITTEN_OWN_ACCOUNT || (!this.unit.source && catalogId === this.unit.place.account);
    const place = { catalogId: isOwn ? undefined : valueCode(catalogId), region: region && valueCode(region) };
    const inDatabase = (): Code => this.declare(this.databases, call(named('LakeDatabase.named'), [valueCode(database)], place), wordsOf(database), 'Database');
    const inTable = (): Code => call(member(inDatabase(), 'table'), [valueCode(table)]);
    const expression: Code = { kind: 'map', entries: tags.map(({ key, values }) => [key, values.map(valueCode)]) };
    switch (object.kind) {
      case 'catalog': return call(named('LakeCatalog.local'));
      case 'database': return inDatabase();
      case 'table': return inTable();
      case 'all-tables': return call(member(inDatabase(), 'allTables'));
      case 'columns': return call(member(inTable(), columns?.mode === 'exclude' ? 'excludeColumns' : 'columns'), [columns?.names.map(valueCode) ?? []]);
      case 'data-filter': return call(member(inTable(), 'dataFilter'), [valueCode(object.filter ?? '')]);
      case 'location': return call(named('LakeLocation.fromArn'), [valueCode(object.locationArn ?? '')], place);
      case 'tag': return call(named('LakeTag.named'), [valueCode(tags[0].key), tags[0].values.map(valueCode)], place);
      case 'tagged-databases': return call(named('LakeTagExpression.databases'), [expression], place);
      case 'tagged-tables': return call(named('LakeTagExpression.tables'), [expression], place);
    }
  }

  /** The variable that holds a value, declared the first time that it is asked for. */
  private declare(paragraph: Statement[], code: Code, words: string, suffix: string): Code {
    const key = JSON.stringify(code);
    if (!this.variables.has(key)) {
      const variable = this.names.ofVariable(words, suffix);
      paragraph.push({ variable, code });
      this.variables.set(key, named(variable));
    }
    return this.variables.get(key) ?? null;
  }
}
