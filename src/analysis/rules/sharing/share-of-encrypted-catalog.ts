import { guidePage, Problem, Rule } from '../../findings';
import { isAwsManagedKey, isBeside, isShare, Lake } from '../../model';
import { describeGrant, nameOf } from '../../wording';

export const shareOfEncryptedCatalog: Rule = {
  name: 'share-of-encrypted-catalog',
  finds: "A share from a catalog that the templates encrypt with Glue's AWS-managed key. An error.",
  why: 'No other account can use that key.',
  fix: 'Encrypt the catalog with a key of your own, and let the consumer use it.',
  page: guidePage('cross-account-prereqs'),
  *check(lake: Lake): Generator<Problem> {
    for (const settings of lake.catalogEncryptions.filter(({ key }) => isAwsManagedKey(key))) {
      for (const grant of lake.grants.filter((each) => isShare(each) && isBeside(each, settings))) {
        yield {
          severity: 'error',
          at: grant,
          related: settings,
          message: `${describeGrant(grant)}, but ${nameOf(settings)} encrypts the catalog with Glue's AWS-managed key, which no other account can use.`,
          fix: 'Set SseAwsKmsKeyId to a key of your own, and allow the other account in its key policy.',
        };
      }
    }
  },
};
