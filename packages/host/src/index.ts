export { openHost } from './host.ts';
export type { Host } from './host.ts';
export type { HostOptions } from './options.ts';
export { servedSessions, tenantOf } from './service/tenancy.ts';
export { requestWebhook } from './service/webhook.ts';
