// Random lakes as plain data, their templates, and an evaluator that shares no code with src.
export * from './evaluator';
export * from './generators';
export * from './lake';
export { has, type Cell } from './permissions';
export * from './templates';
export * from './wired-lakes';
export * from './worlds';
