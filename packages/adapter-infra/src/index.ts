export { staticBindingResolver } from './bindings.ts';
export { AgentInfraSessionFactory } from './factory.ts';
export type { AgentInfraOptions } from './options.ts';
