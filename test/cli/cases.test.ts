import { readdirSync } from 'node:fs';
import * as path from 'node:path';
import { Validations } from 'aws-cdk-lib';
import { CfnInclude } from 'aws-cdk-lib/cloudformation-include';
import { LakeFormationChecks } from '../../src';
import { newApp, newStack, reportedIn, US } from '../support/apps';
import { checkLines, HERE } from '../support/command-line';

// Model-labelled from AWS's documentation. None of these templates was deployed to AWS.
const EXPECTED: Record<string, string[]> = {
  'all-columns-with-writes': [],
  'all-on-link': ['warning link-permission at See'],
  'all-tables-as-a-name': ['warning wildcard-as-name at Grant'],
  'columns-with-describe': ['error duplicate-grant at Columns'],
  'create-table-on-table': ['error permission-mismatch at Grant'],
  'creator-under-database-location': [],
  'creator-without-location': ['warning creator-without-location at Crawler'],
  'database-link-wired': [],
  'describe-on-catalog': [],
  'duplicate-grant': ['error duplicate-grant at Second'],
  'empty-defaults-appended': ['warning empty-defaults-appended at Settings'],
  'exclusive-conditions': [],
  'foreign-permission-name': ['error unknown-permission at Grant'],
  'grant-not-waiting-for-administrator': ['warning missing-dependency at See'],
  'grant-option-not-granted': ['error grant-option-not-granted at Grant'],
  'grant-through-database-link': ['warning link-without-target-grant at See', 'error grant-through-link at Read'],
  'identity-provider-group': [],
  'legacy-grant-in-s3-tables': ['warning catalog-id at Grant'],
  'limit-in-wrong-place': ['error grant-shape at Grant'],
  'link-chain': ['error link-chain at Second'],
  'link-granted-by-custom-resource': [],
  'link-with-description': ['error link-shape at Link'],
  'link-without-describe': ['warning link-without-describe at Link'],
  'link-without-target-grant': ['warning link-without-target-grant at See'],
  'local-reader-without-data-access': ['warning reader-without-data-access at Read'],
  'location-by-bucket-name': ['error location-arn at Location'],
  'location-cannot-decrypt': ['warning location-key at Location'],
  'location-role-foreign': ['error location-role at Location'],
  'location-role-untrusted': ['warning location-role at Location'],
  'malformed-location': ['error location-arn at Location'],
  'names-match-symbolically': [],
  'namespace-not-awaited': ['warning missing-dependency at See'],
  'prefix-grant-not-waiting': ['warning missing-dependency at Place'],
  'reshare': ['error reshare at Onward'],
  's3-tables-catalog-in-grant': [],
  's3-tables-reader-with-plain-arns': ['warning reader-iam at Read'],
  'select-on-table-link': ['error link-permission at See'],
  'service-not-waiting-for-grant': ['warning service-not-waiting at Stream'],
  'service-role-without-grant': ['warning service-without-grant at Stream'],
  'settings-replace': ['warning settings-replace at Settings'],
  'sso-role-without-path': ['warning role-without-path at Grant'],
  'table-catalog-without-bucket': ['warning catalog-id at Read'],
  'table-link-in-database-link': ['error table-link-in-database-link at Inner'],
  'table-link-wired': [],
  'tag-in-wrong-catalog': ['warning tag-in-wrong-catalog at Mark'],
  'tag-not-awaited': ['warning missing-dependency at Grant'],
  'target-grant-in-link-region': ['warning link-without-target-grant at See', 'warning grant-in-wrong-region at Read'],
  'two-resources-in-one-grant': ['error grant-shape at Grant'],
  'two-values-of-one-tag': ['error conflicting-tag-values at Mark'],
  'unknown-values': [],
};

const FOLDER = path.join(__dirname, 'cases');

describe.each(readdirSync(FOLDER))('%s', (file) => {
  const [templateFile, expected] = [path.join(FOLDER, file), EXPECTED[file.replace('.template.json', '')]];

  test('on the command line', async () => {
    expect(await checkLines(templateFile, ...HERE)).toEqual(expected);
  });

  test('at synth, through CfnInclude', () => {
    const stack = newStack(newApp(), 'Us', US);
    new CfnInclude(stack, 'Included', { templateFile });
    Validations.of(stack).addPlugins(new LakeFormationChecks());

    expect(reportedIn(stack).map((line) => line.replace('Us/Included/', '')).sort()).toEqual([...expected].sort());
  });
});
