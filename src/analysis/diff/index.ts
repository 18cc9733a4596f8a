export * from './align';
export * from './diff';
export * from './guessed-names';
export * from './rules';
export * from './simulation/items';
export * from './simulation/unplanned-changes';
export * from './steps/series';
export { describeSeries } from './steps/describe-series';
export { IMPORTED_GRANT_PREFIX } from './hazards/legacy-grants';
