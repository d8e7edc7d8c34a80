export { connectMcpServers } from './connect.ts';
export type { McpConnection, McpOptions } from './connect.ts';
export type { McpProblem } from './problem.ts';
export { McpServers } from './settings/schema.ts';
export type { McpServerSettings, McpToolOverride } from './settings/schema.ts';
