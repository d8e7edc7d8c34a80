export { connectMcpServers } from './connect.ts';
export type { McpConnection, McpOptions } from './connect.ts';
export { loginToMcpServer, logoutOfMcpServer } from './oauth/login.ts';
export type { McpLoginOptions } from './oauth/login.ts';
export type { McpServers } from './settings/servers.ts';
