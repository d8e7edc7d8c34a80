export { configurationSchema } from './configuration/schema.ts';
export { openJournal } from './data-folder.ts';
export { openHost } from './host.ts';
export type { Host } from './host.ts';
export { initConfiguration } from './init/init.ts';
export type { HostOptions, Surroundings } from './options.ts';
export { checkPolicy, openPolicy } from './policy.ts';
export type { PolicySummary } from './policy.ts';
export { openRecords, readSessionFile } from './records.ts';
