// What a lake's templates leave unknown, as a set of possible worlds.
import { Lake, tableBucketOf } from './lake';

/** One way of settling everything that is unknown. The same question always gets the same answer. */
export interface World {
  /** Something that the templates do not settle, such as a condition or an unread policy, or that AWS leaves open. */
  is(question: string): boolean;
  /** Something that may have been set up outside the templates, with no trace in them. */
  isSetUpOutside(question: string): boolean;
}

/**
 * Runs `evaluate` in every world that it can tell apart. A run answers each new question with "no", and queues a run
 * with the same answers up to that question and "yes" to it.
 *
 * @param outside whether to include the worlds in which something was set up outside the templates
 */
export function inEveryWorld<T>(evaluate: (world: World) => T, { outside = true } = {}): T[] {
  const results: T[] = [];
  const queue = [new Map<string, boolean>()];
  for (const answers of queue) {
    const is = (question: string): boolean => {
      if (!answers.has(question)) {
        queue.push(new Map(answers).set(question, true));
        answers.set(question, false);
      }
      return answers.get(question)!;
    };
    results.push(evaluate({ is, isSetUpOutside: (question) => outside && is(question) }));
  }
  return results;
}

/** The kinds of unknown that a lake holds, whether or not they bear on any answer. */
export function unknownsOf(lake: Lake): string[] {
  const isCreated = (arn: string): boolean => lake.identities.some((identity) => identity.arn === arn);
  const statements = [
    ...lake.identities.flatMap(({ statements: own, boundary = [] }) =>
      boundary === 'unread' ? own : [...own, ...boundary],
    ),
    ...lake.buckets.flatMap(({ policy }) => policy),
  ];
  return Object.entries({
    'conditional grant': lake.grants.some(({ isConditional }) => isConditional),
    'conditional statement': statements.some(({ condition }) => condition),
    'unread policy': lake.identities.some(({ managedPolicies }) => managedPolicies?.includes('unread')),
    'unread boundary': lake.identities.some(({ boundary }) => boundary === 'unread'),
    'unread group': lake.identities.some(({ groups = [] }) => !groups.every(isCreated)),
    'imported role': lake.grants.some(({ to }) => to.startsWith('arn:') && !isCreated(to)),
    'imported bucket': lake.buckets.some(({ isImported }) => isImported),
    'no location': lake.tables.some(({ location, view, catalog }) => !location && !view && !tableBucketOf(catalog)),
    'unstated defaults': lake.databases.some(
      ({ defaults, catalog }) => defaults === 'unstated' && !tableBucketOf(catalog),
    ),
    'hybrid mode': lake.locations.some(({ isHybrid }) => isHybrid),
    'unregistered table bucket':
      lake.buckets.some(({ kind }) => kind === 'table-bucket') &&
      !lake.locations.some(({ arn }) => arn.includes(':s3tables:')),
  }).flatMap(([unknown, isThere]) => (isThere ? [unknown] : []));
}
