export * from './graph';
export * from './listing';
