import { onAbort } from '@tollgate/ports/internal';
import type { Tool } from '@tollgate/toolset';
import { messageOf, OptionError, parseOption } from '@tollgate/types/internal';
import type { McpProblem } from './problem.ts';
import { Server } from './server.ts';
import { resolveServer } from './settings/resolve.ts';
import { isDisabled, ServersForm } from './settings/schema.ts';
import type { McpServers } from './settings/servers.ts';
import { Gathering } from './tools/catalog.ts';
import { checkRestrictions } from './tools/restrictions.ts';

/** Where the settings are read, and how to give up. */
export interface McpOptions {
  /** Fills in `${VARIABLE}`, and gives programs their PATH and HOME. Defaults to `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Where programs start, and what a relative `cwd` is under. Defaults to the current folder. */
  readonly cwd?: string;
  /** Gives up connecting. It has no effect afterwards. */
  readonly signal?: AbortSignal;
}

/** The tools of a set of running servers. */
export interface McpConnection {
  /** For `createRuntime`. Each is named `<server>__<tool>`. */
  readonly tools: readonly Tool[];
  readonly problems: readonly McpProblem[];
  /** Ends every session, and every process that was started. */
  close(): Promise<void>;
}

type Started = { readonly server: Server } & (
  { readonly listed: readonly unknown[] } | { readonly problem: McpProblem }
);

async function start(server: Server): Promise<Started> {
  const { name, settings } = server.resolved;
  try {
    const { listed } = await server.start();
    checkRestrictions(server, listed);
    return { server, listed };
  } catch (error) {
    if (!settings.optional) throw error;
    const code = error instanceof OptionError ? error.code : 'mcp_server_unavailable';
    const problem = { server: name, code, message: messageOf(error) };
    return { server, problem };
  }
}

/**
 * Starts or reaches every server, and makes tools of what they list. If one that is not `optional`
 * fails, this closes the others and rejects.
 */
export async function connectMcpServers(
  mcpServers: McpServers,
  { env = process.env, cwd = process.cwd(), signal }: McpOptions = {},
): Promise<McpConnection> {
  const parsed = parseOption(ServersForm, mcpServers, 'mcp_settings_invalid', ['mcpServers']);
  const servers = Object.entries(parsed)
    .filter(([, settings]) => !isDisabled(settings))
    .map(([name, settings]) => new Server(resolveServer(name, settings, { env, cwd })));
  const close = async (): Promise<void> => {
    await Promise.all(servers.map((server) => server.close()));
  };

  signal?.throwIfAborted();
  const stopListening = onAbort([signal], () => void close());
  try {
    const gathering = new Gathering();
    for (const started of await Promise.all(servers.map(start))) {
      if ('problem' in started) gathering.problems.push(started.problem);
      else await gathering.add(started.server, started.listed);
    }
    signal?.throwIfAborted();
    return { tools: [...gathering.tools.values()], problems: gathering.problems, close };
  } catch (error) {
    await close();
    signal?.throwIfAborted();
    throw error;
  } finally {
    stopListening();
  }
}
