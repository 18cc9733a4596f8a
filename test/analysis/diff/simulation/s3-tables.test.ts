import { allTables, grant, OWN, resource, table } from '../../../support/cloudformation';
import { App, compared, findingLines, rightLine, unplannedLines } from '../../../support/diffs';

const CATALOG = `${OWN}:s3tablescatalog/events`;
const TableBucketARN = { 'Fn::GetAtt': ['Events', 'TableBucketARN'] };
const clicks = (more: object = {}) => resource('S3Tables::Table',
  { TableBucketARN, Namespace: 'web', TableName: 'clicks', OpenTableFormat: 'ICEBERG', WithoutMetadata: 'Yes', ...more });
const EMPTY = {
  Events: resource('S3Tables::TableBucket', { TableBucketName: 'events' }),
  Web: resource('S3Tables::Namespace', { TableBucketARN, Namespace: 'web' }),
};
const ALL = { ...EMPTY, Read: grant(allTables('web', CATALOG), ['SELECT']) };
const NAMED = { ...EMPTY, Clicks: clicks(), Read: grant(table('web', 'clicks', CATALOG), ['SELECT']) };

test.each<[string, App, App, string[], string[]]>([
  ['comes', ALL, { ...ALL, Clicks: clicks() }, ['clicks'], []],
  ['goes', { ...ALL, Clicks: clicks() }, ALL, [], ['clicks']],
  ['gets another name', { ...ALL, Clicks: clicks() }, { ...ALL, Clicks: clicks({ TableName: 'taps' }) }, ['taps'], ['clicks']],
])('a table that %s under a wildcard', (_, before, after, gains, losses) => {
  const { gained, lost } = compared(before, after);
  // The templates do not show the catalog's default permissions, which leaves a doubtful right.
  const sure = [gained, lost].map((changes) => changes.filter(({ right }) => right.doubts.length === 0).map(rightLine));

  expect(sure).toEqual([gains, losses].map((names) => names.map((name) => `SELECT on web.${name}`)));
});

test.each<[string, App, string]>([
  ['the table gets another logical ID', { ...NAMED, Clicks: undefined, Moved: clicks() }, 'object-recreated at Moved'],
  ['the table is replaced', { ...NAMED, Clicks: clicks({ WithoutMetadata: undefined }) }, 'object-recreated at Clicks'],
  ['the table goes', { ...NAMED, Clicks: undefined }, 'removed-while-named at Read'],
  ['the namespace gets another logical ID', { ...NAMED, Web: undefined, Moved: EMPTY.Web }, 'object-recreated at Moved'],
])('a grant is lost when %s', (_, after, finding) => {
  const losses = [...unplannedLines(NAMED, after), ...compared(NAMED, after).lost.map((each) => `loss after: ${rightLine(each)}`)];

  expect(losses).toContain('loss after: SELECT on web.clicks');
  expect(findingLines(NAMED, after)).toContain(`error ${finding}`);
});
