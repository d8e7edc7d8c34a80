// Where a project's journal is. The command line and `guard` must agree on that. It is an entry point
// of its own, so that the host has it without loading the journal.
export { ensurePrivateFolder } from '../private-folder.ts';
export * from './folders.ts';
export * from './launch.ts';
export * from './own-folder.ts';
export * from './owners.ts';
export * from './project.ts';
export * from './real-path.ts';
export * from './search.ts';
