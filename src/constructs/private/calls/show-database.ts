import { Stack } from 'aws-cdk-lib';
import { ArnPrincipal } from 'aws-cdk-lib/aws-iam';
import { CfnPermissions, CfnPrincipalPermissions } from 'aws-cdk-lib/aws-lakeformation';
import { IConstruct } from 'constructs';
import { Route } from './route';
import { dig, textAt } from '../../../analysis/template';
import { compare, comparePrincipals, groupBy, Principal, remember } from '../../../catalog';
import { atSynth, Symbols } from '../cdk';
import { Grantee } from '../iam/grantee';
import { Input } from '../input';
import { Claims } from '../ledger/claims';
import { isGrant } from '../ledger/grant-order';
import { claimOf, GrantRequest } from '../ledger/grant-request';
import { Ledger } from '../ledger/ledger';
import { registryTable } from '../registry';

/** The principals of the L1 grants on databases, by the database's Region and name. */
const handWritten = registryTable<Map<string, Array<{ principal: Principal }>>>('hand-written-database-grants');

/**
 * A grant by tags on tables gives nothing on their database, which Athena must see. Another account's database can be
 * granted only if it is shared by name, which a share by tags is not.
 *
 * It is added at synth, and only where nothing else is granted on the database. Any permission shows it, and adding
 * one to a deployed grant would replace that grant.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/managing-dl-tutorial.html
 */
export function showDatabase({ target }: Route, byTags: GrantRequest): void {
  const { asker, holder, grantee, removalPolicy, onlyWith } = byTags;
  atSynth(holder, () => {
    const symbols = Symbols.inApp(holder);
    if (compare(symbols.object(target).catalogId, symbols.account) !== 'same') return;
    const request = { asker, holder, grantee, removalPolicy, onlyWith, resource: target, permissions: ['DESCRIBE'], grantable: [] };
    const claim = claimOf(request);
    const written = remember(handWritten, holder.node.root, () => groupBy(databaseGrantsIn(holder.node.root), ({ key }) => key));
    const isWritten = written.get(`${symbols.region} ${claim.object.database}`)
      ?.some(({ principal }) => comparePrincipals(principal, claim.principal) !== 'different');
    if (!isWritten && !Claims.isMade(claim)) Ledger.record([request]);
  });
}

function databaseGrantsIn(app: IConstruct): Array<{ key: string; principal: Principal }> {
  return app.node.findAll().flatMap((grant) => {
    const isL1 = CfnPrincipalPermissions.isCfnPrincipalPermissions(grant) || CfnPermissions.isCfnPermissions(grant);
    if (!isL1 || isGrant(grant)) return [];
    const [holder, database] = [['principal', 'dataLakePrincipal'], ['database', 'databaseResource']];
    const identifier = holder.map((key) => textAt(grant, key, 'dataLakePrincipalIdentifier')).find(Boolean);
    const name = database.map((key) => textAt(dig(grant, 'resource'), key, 'name')).find(Boolean);
    if (!identifier || !name) return [];
    const symbols = Symbols.inApp(Stack.of(grant));
    const principal = Grantee.of(new Input(grant.node.path), new ArnPrincipal(identifier)).principal(symbols);
    return { key: `${symbols.region} ${symbols.text(name).toLowerCase()}`, principal };
  });
}
