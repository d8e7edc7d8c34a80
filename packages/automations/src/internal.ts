// For Tollgate's own packages. Nothing here is public: any release may change it.
export { automationOf, registryIdOf } from './registry/session-ids.ts';
