export * from './acknowledgements';
export * from './baseline';
export * from './finding';
export * from './finding-keys';
