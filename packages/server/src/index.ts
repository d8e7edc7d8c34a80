export { requestWebhook, servedSessions, tenantOf } from '@tollgate/host';
export { createHandler } from './handler.ts';
export type { Handler } from './handler.ts';
export type { HandlerOptions, ServerOptions } from './options.ts';
export { serve } from './serve.ts';
export { startServer } from './server.ts';
export type { Server } from './server.ts';
