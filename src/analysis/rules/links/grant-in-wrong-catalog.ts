import { display, names, reaches } from '../../../catalog';
import { Links, Queries } from '../../access';
import { BY_LINK, guidePage, Problem, Rule, severityOfAbsence } from '../../findings';
import { KnownGrant, Lake, Link } from '../../model';
import { describeGrant, describeLink } from '../../wording';

export const grantInWrongCatalog: Rule = {
  name: 'grant-in-wrong-catalog',
  finds: `A grant on a link's target in the link's catalog, or on the link in the target's. ${BY_LINK}`,
  why: 'Each grant must name the catalog that owns its object.',
  fix: "Use your own account id for the link, and the owner's for the target.",
  page: guidePage('regranting-shared-resources'),
  *check(lake: Lake): Generator<Problem> {
    for (const grant of lake.knownGrants) {
      const toTarget = Links.of(lake).near(grant.object, grant.principal).alike
        .find((link) => namesTargetInLinksCatalog(lake, grant, link));
      const toLink = lake.linksWithNamesOf(grant.object).alike
        .find((link) => namesLinkInTargetsCatalog(lake, grant, link));
      const link = toTarget ?? toLink;
      if (!link || lake.mayDeclareDatabaseOf(grant)) continue;
      const { catalogId } = toTarget ? link.target.object : link.object;
      yield {
        severity: severityOfAbsence(link),
        at: grant,
        related: link,
        message: `${describeGrant(grant)} in catalog ${display(grant.object.catalogId)}, `
          + `but ${toTarget ? 'the target of ' : ''}${describeLink(link)} is in catalog ${display(catalogId)}.`,
        fix: ['Name it there:', { kind: 'rename', object: { ...grant.object, catalogId } }],
      };
    }
  },
};

function inCatalog(grant: KnownGrant, catalogId: string): KnownGrant {
  return { ...grant, object: { ...grant.object, catalogId } };
}

function namesTargetInLinksCatalog(lake: Lake, grant: KnownGrant, link: Link): boolean {
  return grant.object.catalogId === link.object.catalogId
    && reaches(grant, link.target) === 'different'
    && reaches(inCatalog(grant, link.target.object.catalogId), link.target) === 'same'
    && Links.of(lake).maySee(link, grant.principal)
    && !link.marker?.targetGrantsManagedElsewhere
    && !Queries.of(lake).mayHoldTarget(link, grant.principal);
}

function namesLinkInTargetsCatalog(lake: Lake, grant: KnownGrant, link: Link): boolean {
  return grant.object.catalogId === link.target.object.catalogId
    && grant.place.account === link.place.account
    && reaches(grant, link.target) === 'different'
    && names(inCatalog(grant, link.object.catalogId), link) === 'same'
    && !Links.of(lake).maySee(link, grant.principal);
}
