export { query, startPostgres, startStandby } from './postgres.ts';
export { Program, startNode, until } from './program.ts';
export type { Service } from './service.ts';
export { startTemporal } from './temporal.ts';
