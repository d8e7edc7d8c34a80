// For Tollgate's own packages. Nothing here is public: any release may change it.
export { moveSessions } from './move.ts';
export type { Hindrance } from './move.ts';
