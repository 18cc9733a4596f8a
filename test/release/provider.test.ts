// CloudFormation sends a later release's function the properties and physical ids that it stored under this one.
import { storedJson } from './stored';
import { roleArn, useRuntime } from '../support/migration';

interface StoredResource {
  readonly ResourceType: string;
  readonly ResourceProperties: Record<string, unknown>;
  readonly PhysicalResourceId: string;
}

/** The custom resources of the app `migration`, as deployed to an account where the auditor had opted in by hand. */
const STORED: StoredResource[] = storedJson('provider-v1.json');
const AUDITOR = roleArn('auditor');
const runtime = useRuntime();

async function send(RequestType: string, resource: StoredResource): Promise<void> {
  const OldResourceProperties = RequestType === 'Update' ? resource.ResourceProperties : undefined;
  const reply = await runtime.send({ RequestType, ...resource, OldResourceProperties });
  // After an update, another id would make CloudFormation delete the old one, which undoes what it did.
  expect(reply).toMatchObject({ Status: 'SUCCESS', PhysicalResourceId: resource.PhysicalResourceId });
}

test('each stored resource keeps its id in an update, and a delete undoes only what it made', async () => {
  const { account } = runtime;
  for (const { ResourceProperties: { RoleArn, Principal = RoleArn } } of STORED) account.roles.add(String(Principal));
  for (const Name of ['marts', 'hr']) account.createDatabase({ Name });
  for (const Name of ['people', 'sites']) account.createTable('hr', { Name });

  for (const resource of STORED) await send('Update', resource);
  expect(account.optIns.size).toBe(4);
  expect(account.administrators).toContain(roleArn('LakeProviderRole'));

  for (const resource of [...STORED].reverse()) await send('Delete', resource);
  expect([...account.optIns.keys()]).toEqual([`${AUDITOR} on hr.people`]);
  expect(account.administrators).toEqual([roleArn('admin')]);
});
