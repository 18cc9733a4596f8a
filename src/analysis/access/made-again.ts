import { asReading, ExtraRoute, readsData } from './extra-readers';
import { AccessModel } from './model';
import { doubted, grantOf, Right } from './right';
import { Subject } from './subjects';

/**
 * Tools such as dbt and Glue's crawlers drop a table and create it anew. Its own tags and its columns' go with the old
 * one, and CloudFormation does not put them back, so the new one has only its database's.
 *
 * @see https://docs.aws.amazon.com/lake-formation/latest/dg/lf-tag-considerations.html
 */
export class MadeAgain implements ExtraRoute {
  private readonly crawled: ReadonlySet<string>;

  constructor(private readonly model: AccessModel) {
    const crawlers = model.lake.workloads.filter(({ task }) => task === 'create-tables');
    this.crawled = new Set(crawlers.map((crawler) => model.subjects.databaseOf(crawler).id));
  }

  public rightsOn(table: Subject): Right[] {
    const { model } = this;
    const hasOwnTags = model.tagging.associationsOf(table).some(({ object }) => object?.table !== undefined);
    if (!hasOwnTags || !this.mayBeMadeAgain(table)) return [];
    return model.permissionsOn(model.subjects.otherTablesOf(table))
      .filter((right) => readsData(right) && grantOf(right)?.object?.tags)
      .map((right) => ({ ...doubted(asReading(right), { kind: 'made-again' }), route: 'made-again' }));
  }

  /** Those who create tables may drop their own. One that the inputs create is not theirs, unless they may drop it. */
  private mayBeMadeAgain(table: Subject): boolean {
    const { model } = this;
    const creators = model.creatorsOf(table).filter(({ obstacle }) => !obstacle);
    if (!table.definition) return creators.length > 0 || this.crawled.has(model.subjects.databaseOf(table).id);
    return creators.some(({ principal }) =>
      model.exactPermissionsOf(principal, table).some((right) => grantOf(right) && right.permissions.includes('DROP')));
  }
}
