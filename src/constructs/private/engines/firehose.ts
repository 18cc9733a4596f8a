import { Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { folderAt, writingFiles } from './files';
import { canName } from './keys';
import { describeObject, isRestricted } from '../../../catalog';
import { Engine, EngineNeeds } from '../calls/engine';
import { Route } from '../calls/route';
import { splitDeferredCatalogId, Symbols } from '../cdk';
import { IamAllowance } from '../iam/iam-needs';
import { BoundResource, isCfnTable, locationOfTables, ResourceSpec } from '../resources';

/**
 * A stream reads a table's schema to convert its records, or writes an Iceberg table. It tries its role's access
 * when it is created.
 *
 * @see https://docs.aws.amazon.com/firehose/latest/dev/controlling-access.html
 * @see https://docs.aws.amazon.com/AmazonS3/latest/userguide/s3-tables-integrating-firehose.html
 */
export function firehoseEngine(stream: IConstruct, errors: ResourceSpec | undefined, location: unknown): Engine {
  return ({ verb, parts }, route) => {
    const { input, stack } = route;
    const common = { iam: errors ? writingFiles(errors) : [], waiter: stream };
    if (verb === 'createTables') {
      input.refuse('Firehose writes tables that exist, received createTables(). Create the table, and use write().');
    }
    if (verb === 'write') {
      if (!errors) {
        input.refuse('a stream to Iceberg tables needs a bucket for failed records, received no errorBucket. '
          + 'Pass LakeEngine.firehose(stream, { errorBucket }).');
      }
      const { iam = [], notGiven } = writingTables(route, parts, location);
      const glueActions = [['glue:GetDatabase', 'glue:GetTable', 'glue:UpdateTable']];
      return { ...common, iam: [...common.iam, ...iam], notGiven, onTables: ['ALL'], glueActions };
    }
    const limited = parts.find(isRestricted);
    if (limited) {
      input.refuse(`Firehose reads only a schema, received ${describeObject(Symbols.inApp(stack).object(limited))}. `
        + 'Leave the limit out: it is granted DESCRIBE, and no data.');
    }
    const glueActions = [['glue:GetTable', 'glue:GetTableVersion', 'glue:GetTableVersions']];
    return { ...common, onTables: ['DESCRIBE'], glueActions, isOnlyMetadata: true };
  };
}

/** In an ordinary bucket, AWS's guide has the stream's role read and write the table's files as itself. */
function writingTables(route: Route, parts: readonly BoundResource[], location: unknown): EngineNeeds {
  const { input, stack, target } = route;
  const writing = (folder: ResourceSpec): IamAllowance[] => writingFiles(folder, ['s3:DeleteObject']);
  if (location !== undefined) return { iam: writing(locationOfTables(input, target, location)) };
  if (splitDeferredCatalogId(target.catalogId).nested !== undefined) return {};
  const folders = parts.map((part) => folderOfTable(stack, part));
  const notGiven = parts.filter((_, index) => !folders[index]).map((part) =>
    `The app shows no folder of its own for ${describeObject(Symbols.inApp(stack).object(part))}, whose files Firehose `
    + 'writes as its role. Pass LakeEngine.firehose() a tableLocation, or allow the role to read and write them');
  return { iam: folders.flatMap((folder) => folder ? writing(folder) : []), notGiven };
}

/** A table at the top of a bucket has none, since that would open the whole bucket. */
function folderOfTable(stack: Stack, { definedBy }: BoundResource): ResourceSpec | undefined {
  const table = definedBy.find(isCfnTable);
  if (!table) return undefined;
  const { tableInput, openTableFormatInput } = table as TableProperties;
  const url = openTableFormatInput?.icebergInput?.icebergTableInput?.location
    ?? tableInput?.storageDescriptor?.location;
  const folder = folderAt(table.stack, url);
  const { locationArn = '', keyArn = '' } = folder ?? {};
  return locationArn.includes('/') && canName(stack, locationArn + keyArn) ? folder : undefined;
}

interface TableProperties {
  readonly tableInput?: { readonly storageDescriptor?: { readonly location?: string } };
  readonly openTableFormatInput?: {
    readonly icebergInput?: { readonly icebergTableInput?: { readonly location?: string } };
  };
}
