import { DatabaseProgress } from '../../analysis/verify/progress';
import { groupBy, listOf, listSome } from '../../catalog';
import { printable } from '../terminal';

/** A block for each account and Region in which IAM still decides something, with a line for each database. */
export function describeMigration(all: readonly DatabaseProgress[]): string {
  return [...groupBy(all, ({ environment }) => environment)]
    .filter(([, databases]) => databases.some(({ stage }) => stage !== 'enforced' && stage !== 'unknown'))
    .map(([environment, databases]) =>
      `Migration from IAM-only control in ${environment}:\n${databases.map((each) => `  ${printable(lineOf(each))}\n`).join('')}\n`)
    .join('');
}

function lineOf(progress: DatabaseProgress): string {
  const { database, stage, tables, tablesUnderIam, optedIn = [], notOptedIn = [] } = progress;
  const left = [
    ...tablesUnderIam > 0 ? [`${tablesUnderIam} of ${tables} tables`] : [],
    ...progress.isDatabaseUnderIam ? ['the database'] : [],
    ...progress.areNewTablesUnderIam ? ['new tables'] : [],
  ];
  return [
    `${database}: ${stage}.`,
    ...left.length > 0 ? [`IAM decides for ${listOf(left)}.`] : [],
    ...left.length > 0 && optedIn.length > 0 ? [`Opted in: ${listSome(optedIn)}.`] : [],
    ...notOptedIn.length > 0 ? [`Granted, and not opted in: ${listSome(notOptedIn)}.`] : [],
  ].join(' ');
}
