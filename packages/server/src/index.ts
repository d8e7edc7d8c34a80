export { requestWebhook, servedSessions, tenantOf } from '@tollgate/host';
export type { ServerOptions } from './options.ts';
export { serve } from './serve.ts';
export { startServer } from './server.ts';
export type { Server } from './server.ts';
