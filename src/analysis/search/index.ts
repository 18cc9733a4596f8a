export * from './data-search';
export * from './find-principals';
export * from './mistakes';
export * from './typed-names';
