export { servedSessions } from './callers/tenancy.ts';
export { openHost } from './host.ts';
export type { Host } from './host.ts';
export type { HostOptions } from './options.ts';
export { startWebhook } from './service/webhook.ts';
