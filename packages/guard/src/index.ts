export { currentCall } from './current-call.ts';
export { guard } from './guard.ts';
export type { Guard } from './guard.ts';
export { GuardError } from './guard-error.ts';
export type { GuardOptions, Override, Scope } from './options.ts';
