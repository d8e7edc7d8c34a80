import { dirname } from 'node:path';
import type { McpServers } from '@tollgate/adapter-mcp';
import type { Upstream, UpstreamHooks } from '@tollgate/adapter-mcp/internal';
import type { Tool } from '@tollgate/runtime';
import type { Configuration } from './configuration/load.ts';
import type { Surroundings } from './options.ts';

/** The configured MCP servers, running. */
export interface Servers {
  /** By server. One that is disabled or left out has none. */
  readonly tools: ReadonlyMap<string, readonly Tool[]>;
  readonly upstreams: readonly Upstream[];
  close(): Promise<void>;
}

/** Starts the servers, in the file's folder. Without any, the MCP client is not even loaded. */
export async function startServers(
  { file = '.', settings }: Configuration,
  { env, onWarning }: Surroundings,
  hooks?: UpstreamHooks,
): Promise<Servers> {
  const names = Object.keys(settings.mcpServers ?? {});
  if (names.length === 0) return { tools: new Map(), upstreams: [], close: async () => undefined };
  const { connectUpstreams } = await import('@tollgate/adapter-mcp/internal');
  // The adapter checks its own settings.
  const servers = settings.mcpServers as McpServers;
  const connection = await connectUpstreams(servers, { ...hooks, env, cwd: dirname(file) });
  for (const { message } of connection.problems) onWarning?.(message);
  const toolsOf = (server: string): Tool[] =>
    connection.tools.filter(({ entry }) => entry.origin.startsWith(`mcp:${server}#`));
  return {
    tools: new Map(names.map((name) => [name, toolsOf(name)])),
    upstreams: connection.upstreams,
    close: () => connection.close(),
  };
}
