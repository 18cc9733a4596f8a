import { groupBy, keyText } from '../../../catalog';
import { Declared, isResource, Resource } from '../../model';
import { nameAt, textAt } from '../../template';

/**
 * Gives each table the addresses of its partitions, from their resources and from partition projection.
 *
 * @see https://docs.aws.amazon.com/athena/latest/ug/partition-projection-setting-up.html
 */
export function withPartitions(tables: readonly Declared[], partitions: readonly Resource[]): Declared[] {
  const byTable = groupBy(partitions, ({ place, origin: { properties } }) =>
    keyText([place.region, nameAt(properties, 'DatabaseName') ?? '', nameAt(properties, 'TableName') ?? '']));
  return tables.map((table) => {
    if (table.type !== 'table' || !isResource(table)) return table;
    const { database = '', table: name = '' } = table.object;
    const projected = textAt(table.origin.properties, 'TableInput', 'Parameters', 'storage.location.template');
    const partitionAddresses = [
      // The folder above the first partition key.
      projected?.replace(/[^/]*\$\{.*$/s, ''),
      ...(byTable.get(keyText([table.region, database, name])) ?? [])
        .map(({ origin }) => textAt(origin.properties, 'PartitionInput', 'StorageDescriptor', 'Location')),
    ].flatMap((address) => address || []);
    return partitionAddresses.length > 0 ? { ...table, partitionAddresses } : table;
  });
}
