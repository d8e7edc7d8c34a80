// For Tollgate's own packages. Nothing here is public: any release may change it.
export { waitBeforeRetryMs } from './wire/backoff.ts';
export { LEASE_ID_PATTERN } from './wire/bodies.ts';
export { Audience, capabilities, MAX_LEASE_SECONDS, WorkspaceAccess } from './wire/rights.ts';
export type { Grants } from './wire/rights.ts';
export { HEADERS, ROUTES } from './wire/routes.ts';
