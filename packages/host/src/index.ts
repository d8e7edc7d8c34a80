export { openJournal } from './data-folder.ts';
export { checkPolicy, openHost, openPolicy, openRecords, readSessionFile } from './host.ts';
export type { Host, PolicySummary } from './host.ts';
export type { HostOptions, Surroundings } from './options.ts';
