export * from './guardrail';
export * from './read-assertions';
