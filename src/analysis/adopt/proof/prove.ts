import { againstAccounts } from './against-account';
import { againstTemplates, successorsOf, topOf } from './against-templates';
import { comparablesIn } from './comparables';
import { Difference } from './difference';
import { isResource } from '../../model';
import { Inputs, readLake } from '../../readers';
import { dig, section, Template, TemplateSource } from '../../template';
import { Adoption, Unit } from '../adoption';

export interface Proof {
  readonly differences: readonly Difference[];
  /** What was adopted, and is in the stacks that were compared or ought to be. */
  readonly compared: readonly Unit[];
  /** What was written for a template whose stack is not in the app or keeps its legacy grants. */
  readonly unused: readonly Unit[];
  /** The app's new stacks that hold nothing of Lake Formation or Glue's catalog. */
  readonly unrelated: readonly TemplateSource[];
}

const OF_THE_LAKE = /^(AWS::LakeFormation::|AWS::Glue::(Database|Table|Catalog)$|Custom::Lake)/;

/** Whether a stack still holds all the legacy grants of a unit, so that their move has not begun. */
function hasLegacyGrants(stack: TemplateSource, { legacy }: Unit): boolean {
  return legacy?.logicalIds.every((id) => Object.hasOwn(section(stack, 'Resources'), id)) ?? false;
}

/** Whether importing and deploying an app leaves everything as the inputs that it was adopted from show it. */
export function proveUnchanged(adoption: Adoption, inputs: Inputs, app: readonly TemplateSource[]): Proof {
  const { templates, accounts } = inputs;
  const successors = successorsOf(templates, app);
  const deployed = new Set(successors.values());
  const lake = readLake(app);
  const sites = [...comparablesIn(lake), ...lake.scriptedGrants, ...lake.scriptedAssociations, ...lake.blindSpots,
    ...lake.settings];
  const concerned = new Set(sites.filter(isResource).map(({ origin }) => origin.template));
  const isConcerned = (template: Template): boolean => concerned.has(template) || Object.values(template.resources)
    .some((entry) => OF_THE_LAKE.test(String(dig(entry, 'Type'))));
  const fresh = lake.templates.filter(({ source }) => !deployed.has(topOf(source)));
  const imported = new Set(fresh.filter(isConcerned));

  const isUsed = (unit: Unit): boolean => {
    const successor = unit.source && successors.get(topOf(unit.source));
    return !unit.source || (successor !== undefined && !hasLegacyGrants(successor, unit));
  };
  const compared = adoption.units.filter(isUsed);
  const nothing: Difference = { kind: 'unknown', message: 'The app holds none of the stacks that were adopted from.' };
  const differences = [
    ...againstAccounts(adoption, accounts, lake, imported),
    ...againstTemplates(compared, templates, app, successors),
    ...compared.length === 0 ? [nothing] : [],
  ];
  const unrelated = fresh.filter((template) => !imported.has(template)).map(({ source }) => source);
  return { differences, compared, unused: adoption.units.filter((unit) => !isUsed(unit)), unrelated };
}
