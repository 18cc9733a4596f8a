import fc from 'fast-check';
import { Links } from '../../../../src/analysis/access';
import { readLake } from '../../../../src/analysis/readers';
import { parsePrincipal } from '../../../../src/catalog';
import { database, databaseLink, grant, marked, roleArn, source } from '../../../support/cloudformation';

test('of many links to one target, a few samples of each class hold one that the principal sees, if it sees any', () => {
  const sight = fc.record({ role: fc.constantFrom('a', 'b'), link: fc.nat(29) });
  fc.assert(fc.property(fc.array(fc.boolean(), { minLength: 30, maxLength: 30 }), fc.array(sight, { maxLength: 6 }), (marks, sights) => {
    const links = marks.map((isMarked, index) => isMarked ? marked(databaseLink(`l${index}`)) : databaseLink(`l${index}`));
    const grants = sights.map(({ role, link }) => grant(database(`l${link}`), ['DESCRIBE'], roleArn(role)));
    const lake = readLake([source(Object.fromEntries([...links, ...grants].map((each, index) => [`R${index}`, each])))]);
    const seen = sights.filter(({ role }) => role === 'a').map(({ link }) => lake.links[link]);

    const samples = [...Links.of(lake).near(lake.links[0].target.object, parsePrincipal(roleArn('a')))];

    const classesOf = (some: typeof samples) => new Set(some.map(({ marker }) => Boolean(marker)));
    expect(samples.length).toBeLessThanOrEqual(6);
    expect(classesOf(samples)).toEqual(new Set(marks));
    expect(classesOf(samples.filter((link) => seen.includes(link)))).toEqual(classesOf(seen));
  }), { seed: 17 });
});
