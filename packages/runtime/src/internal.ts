// For Tollgate's own packages. Nothing here is public: any release may change it.
export type { CallingContext } from './agent/loop/flow.ts';
export { CallAccounts } from './record/accounts.ts';
export type { CallAccount } from './record/accounts.ts';
