export { waitAskedMs, waitBeforeRetryMs } from './backoff.ts';
export { LEASE_ID_PATTERN } from './bodies.ts';
export { Audience, capabilities, MAX_LEASE_SECONDS, WorkspaceAccess } from './rights.ts';
export type { Grants } from './rights.ts';
export { HEADERS, ROUTES } from './routes.ts';
export { isLoopback } from './loopback.ts';
