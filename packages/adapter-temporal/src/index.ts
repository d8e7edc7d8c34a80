export { temporalEngine } from './engine.ts';
export type { TemporalEngineOptions } from './options.ts';
