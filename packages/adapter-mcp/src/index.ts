export { connectMcpServers } from './connect.ts';
export type { McpConnection, McpOptions } from './connect.ts';
export type { McpServers } from './settings/servers.ts';
