export { localNetwork } from './network/network.ts';
export type { LocalNetworkOptions } from './network/network.ts';
export type { LocalWorkspaceOptions } from './options.ts';
export { localWorkspace } from './workspace.ts';
