export * from './acknowledgements';
export * from './baseline';
export * from './finding';
export * from './fix';
export * from './finding-keys';
export * from './phrases';
