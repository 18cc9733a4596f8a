import { IConstruct } from 'constructs';

export interface Table<T> {
  get(construct: IConstruct): T | undefined;
  set(construct: IConstruct, value: T): void;
}

const REGISTRY = Symbol.for('cdk-lakeformation-links.registry');

/**
 * A map from constructs to values, which is kept in the registry on their app.
 *
 * An app can load several copies of this library, and they all share the registry. So no module keeps state of its
 * own, and none tests for one of our classes with `instanceof`. Other releases read these values too: a value may
 * gain members, but any other change needs a new name.
 */
export function registryTable<T>(name: string): Table<T> {
  return {
    get: (construct) => tableIn<T>(construct, name).get(construct),
    set: (construct, value) => tableIn<T>(construct, name).set(construct, value),
  };
}

function tableIn<T>(construct: IConstruct, name: string): Table<T> {
  const app: IConstruct & { [REGISTRY]?: Record<string, Table<unknown>> } = construct.node.root;
  const registry = app[REGISTRY] ??= {};
  return (registry[name] ??= new Map()) as Table<T>;
}
