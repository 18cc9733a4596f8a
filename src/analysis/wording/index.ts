export * from './access';
export * from './chosen-principal';
export * from './doubts';
export * from './fix';
export * from './readers';
export * from './sites';
export * from './step-words';
export * from './steps';
