export { connectMcpServers } from './connect.ts';
export type { McpConnection, McpOptions } from './connect.ts';
export type { McpProblem } from './problem.ts';
export type { McpServers, McpServerSettings, McpToolOverride } from './settings/servers.ts';
