// For Tollgate's own packages. Nothing here is public: any release may change it.
export { clip } from './clip.ts';
export { digestOf, sha256 } from './digest.ts';
export { idempotencyKeyOf } from './dispatch/context.ts';
export { Suspension } from './dispatch/handler.ts';
export { capOutput, OUTPUT_LIMITS } from './dispatch/output.ts';
export { deepFreeze } from './freeze.ts';
export { countsFor, samePerson, unmetQuorums } from './gate/approval.ts';
export { narrow } from './gate/capability.ts';
export { DOUBT_RULE_PREFIX } from './gate/gate.ts';
export { compilePredicate } from './policy/condition.ts';
export { faultIn, parseArguments, roundedInteger } from './schema/arguments.ts';
export { compileSchema } from './schema/schema.ts';
export type { CompiledSchema } from './schema/schema.ts';
export { withTimeLimit } from './time-limit.ts';
