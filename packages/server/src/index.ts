export { servedSessions, startWebhook } from '@tollgate/host';
export { tenantOf } from '@tollgate/types';
export { createHandler } from './handler.ts';
export type { Handler } from './handler.ts';
export type { Backups, BackupSummary, HandlerOptions, ServerOptions, SignedIn } from './options.ts';
export { serve } from './serve.ts';
export { startServer } from './server.ts';
export type { Server } from './server.ts';
