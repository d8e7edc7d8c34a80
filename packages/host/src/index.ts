export { openAutomations, withAutomationFile } from './automations/open.ts';
export type { AutomationHost, AutomationPurpose } from './automations/open.ts';
export { fileNamingJournal } from './cluster/journal.ts';
export { configurationSchema } from './configuration/schema.ts';
export { openJournal } from './data-folder.ts';
export { openHost } from './host.ts';
export type { Host } from './host.ts';
export { initConfiguration } from './init/init.ts';
export type { HostOptions, Surroundings } from './options.ts';
export { checkPolicy, openPolicy } from './policy.ts';
export type { PolicySummary } from './policy.ts';
export { openRecords, readSessionFile } from './records.ts';
export { openService } from './service/service.ts';
export type { Service } from './service/service.ts';
export {
  DEFAULT_TENANT,
  servedSessions,
  TENANT_NAME,
  tenantOf,
  tenantPrefix,
} from './service/tenancy.ts';
export { requestWebhook } from './service/webhook.ts';
export type { RequestWebhook, WebhookOptions } from './service/webhook.ts';
