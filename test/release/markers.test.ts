// The direct and imported-link markers. Those of links and shares are in `templates/`.
import { RELEASED_APPS } from './apps';
import { assembly, printedJson } from './inputs';
import { expectNoLineLost, storedJson } from './stored';
import { templatesOf } from './template-lines';

const MARKERS = ['cdk-lakeformation-links:direct', 'cdk-lakeformation-links:link'];

/** A line for each value, so that a marker may gain a key. */
function valueLines(value: unknown, at: string): string[] {
  if (value === undefined) return [];
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return [`${at} ${JSON.stringify(value)}`];
  return Object.entries(value).flatMap(([key, each]) => valueLines(each, `${at}.${key}`));
}

test('the same grants still carry them', () => {
  const lines = ['directGrants', 'importedLinks'].flatMap((app) => templatesOf(RELEASED_APPS[app]))
    .flatMap(([stack, { Resources }]) => Object.entries<any>(Resources).flatMap(([id, { Metadata = {} }]) =>
      MARKERS.flatMap((key) => valueLines(Metadata[key], `${stack} ${id} ${key}`))));
  expectNoLineLost('markers.txt', lines);
});

// The stored template has a link to `sales` with its reader, a role that reads `sales` with no link, and a role that
// reads `web` through an imported link.
describe('in a template that the release wrote', () => {
  const { Resources } = storedJson('markers-v1.template.json');
  const idOf = (start: string): string => Object.keys(Resources).find((id) => id.startsWith(start))!;

  async function findingsIn(resources: object): Promise<string[]> {
    const { findings } = await printedJson('check', assembly({ Lake: resources }));
    return findings.map(({ severity, rule, logicalId }: any) => `${severity} ${rule} at ${logicalId}`);
  }

  test('the direct marker still says that a reader needs no link', async () => {
    const id = idOf('LakeGrantSparkOnSalesAllTables');
    const unmarked = { ...Resources, [id]: { ...Resources[id], Metadata: undefined } };

    expect(await findingsIn(Resources)).not.toContainEqual(expect.stringContaining('link-without-describe'));
    expect(await findingsIn(unmarked)).toContain(`error link-without-describe at ${id}`);
  });

  test('the imported-link marker still says where its link leads', async () => {
    const { [idOf('LakeGrantMarketingOnWebAllTables')]: _, ...withoutTargetGrant } = Resources;

    expect(await findingsIn(Resources)).not.toContainEqual(expect.stringContaining('link-without-target-grant'));
    expect(await findingsIn(withoutTargetGrant))
      .toContain(`error link-without-target-grant at ${idOf('LakeGrantMarketingOnWebLink')}`);
  });
});
