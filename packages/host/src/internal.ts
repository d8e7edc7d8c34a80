// For Tollgate's own packages. Nothing here is public: any release may change it.
export { openAutomations, withAutomationFile } from './automations/open.ts';
export type { AutomationPurpose } from './automations/open.ts';
export { definitionIdOf } from './automations/reserved.ts';
export { fileNamingJournal } from './cluster/journal.ts';
export { configurationSchema } from './configuration/schema.ts';
export { openJournal } from './data-folder.ts';
export { openSessionHost } from './host.ts';
export type { SessionHost } from './host.ts';
export { initConfiguration } from './init/init.ts';
export type { Surroundings } from './options.ts';
export { checkPolicy, foldersToReplay, openPolicy } from './policy.ts';
export { adopt, findStrays } from './project/adopt.ts';
export { folderOf, foldersToList } from './project/find.ts';
export { sessionIdForKey } from './project/names.ts';
export { openRecords } from './records.ts';
export { openService } from './service/service.ts';
export {
  DEFAULT_TENANT,
  TENANT_NAME,
  tenancyOf,
  tenantOf,
  tenantPrefix,
} from './service/tenancy.ts';
export type { Tenancy } from './service/tenancy.ts';
export { ownerOfSession } from './session-owner.ts';
