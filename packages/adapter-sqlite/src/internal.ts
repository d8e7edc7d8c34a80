// For Tollgate's own packages. Nothing here is public: any release may change it.
export type { Schema } from './format.ts';
export { moveSessions } from './move.ts';
export type { Hindrance } from './move.ts';
export { SyncDatabase } from './sync-database.ts';
