export { localWorkspace } from './workspace.ts';
export type { LocalWorkspaceOptions } from './workspace.ts';
