export { waitAskedMs, waitBeforeRetryMs } from './backoff.ts';
export { LEASE_ID_PATTERN } from './bodies.ts';
export { Audience, capabilities, Grants, MAX_LEASE_SECONDS, WorkspaceAccess } from './rights.ts';
export { HEADERS, ROUTES } from './routes.ts';
export type { Route } from './routes.ts';
export { isLoopback } from './loopback.ts';
