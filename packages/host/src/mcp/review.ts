// What a person at the command line sees of the servers' tools, and does about them.
import type { UpstreamConnection } from '@tollgate/adapter-mcp/internal';
import { unifiedDiff } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { JsonObject } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import { configurationOf } from '../configuration/load.ts';
import type { Configuration } from '../configuration/load.ts';
import { changesOf, connectServers, placeOf, serversIn } from '../mcp.ts';
import type { ServerPlace } from '../mcp.ts';
import type { HostOptions } from '../options.ts';
import type { Change } from './pins.ts';

/** A tool, and how it stands to its pin. */
export interface ReviewedTool {
  readonly name: string;
  readonly status: 'pinned' | 'unpinned' | 'changed' | 'new';
  /** From the pinned definition to today's. */
  readonly diff?: string;
}

/** A server that is not disabled. */
export interface ReviewedServer {
  readonly name: string;
  readonly isAvailable: boolean;
  readonly tools: readonly ReviewedTool[];
  readonly problems: UpstreamConnection['problems'];
}

/** With its keys in order, since a server may write them in any. */
function written(terms: JsonObject | undefined): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
      : value;
  return terms ? `${JSON.stringify(terms, sorted, 2)}\n` : '';
}

async function reviewed({ tool, before, after }: Change): Promise<ReviewedTool> {
  const sides = [written(before), written(after)];
  const diff = await unifiedDiff(sides, sides, false);
  return { name: tool.entry.name, status: before ? 'changed' : 'new', diff };
}

/** Lends out the project's configuration, and gives a fault in a setting its line. */
async function inProject<Result>(
  options: HostOptions,
  use: (configuration: Configuration, place: ServerPlace) => Promise<Result>,
): Promise<Result> {
  const configuration = await configurationOf(options);
  const hasServers = Object.keys(serversIn(configuration)).length > 0;
  try {
    return await use(configuration, await placeOf(configuration, options, hasServers));
  } catch (error) {
    throw configuration.locate(error);
  }
}

/** Starts the chosen servers only to hear what they offer. One that fails hides no other. */
async function survey(
  configuration: Configuration,
  place: ServerPlace,
  isChosen: (server: string) => boolean = () => true,
): Promise<UpstreamConnection> {
  const chosen = Object.entries(serversIn(configuration))
    .filter(([name]) => isChosen(name))
    .map(
      ([name, server]) =>
        [name, isJsonObject(server) ? { ...server, optional: true } : server] as const,
    );
  const settings = { ...configuration.settings, mcpServers: Object.fromEntries(chosen) };
  const connection = await connectServers({ ...configuration, settings }, place);
  await connection.close();
  return connection;
}

/** Each server's tools, with what has changed in those that are withheld. */
export function listMcpServers(options: HostOptions): Promise<ReviewedServer[]> {
  return inProject(options, async (configuration, place) => {
    const { upstreams, problems } = await survey(configuration, place);
    const servers: ReviewedServer[] = [];
    for (const [name, { pin }] of Object.entries(serversIn(configuration))) {
      const upstream = upstreams.find((one) => one.name === name);
      const own = problems.filter(({ server }) => server === name);
      if (!upstream && own.length === 0) continue;
      const changes = upstream ? changesOf(configuration, place.pins, upstream) : [];
      const tools: ReviewedTool[] = [];
      for (const { tool } of upstream?.tools ?? []) {
        const change = changes.find((one) => one.tool === tool);
        const status = pin === false ? 'unpinned' : 'pinned';
        tools.push(change ? await reviewed(change) : { name: tool.entry.name, status });
      }
      servers.push({ name, isAvailable: upstream !== undefined, tools, problems: own });
    }
    return servers;
  });
}

/** Pins what is withheld as it is now: all of it, a server's, or one `SERVER__TOOL`. Gives those. */
export function acceptMcpTools(options: HostOptions, which?: string): Promise<ReviewedTool[]> {
  const covers = (name: string): boolean => which === undefined || which === name;
  const isChosen = (server: string): boolean =>
    covers(server) || !!which?.startsWith(`${server}__`);
  return inProject(options, async (configuration, place) => {
    const { upstreams, tools, problems } = await survey(configuration, place, isChosen);
    const failed = problems.find(({ tool }) => tool === undefined);
    if (failed) throw new TollgateError(failed.code, failed.message);
    const names = [...upstreams, ...tools.map(({ entry }) => entry)].map(({ name }) => name);
    if (which !== undefined && !names.includes(which)) {
      const message = `There is no MCP server or tool ${JSON.stringify(which)} in use. \`tollgate mcp list\` shows what there is.`;
      throw new TollgateError('request_invalid', message);
    }
    const accepted: Change[] = [];
    for (const upstream of upstreams) {
      const changes = changesOf(configuration, place.pins, upstream).filter(
        ({ tool }) => covers(upstream.name) || covers(tool.entry.name),
      );
      if (changes.length > 0) place.pins.accept(upstream.name, changes);
      accepted.push(...changes);
    }
    return Promise.all(accepted.map(reviewed));
  });
}

/** Has a person log in to a server, at the address that `onUrl` is given. */
export function loginToMcp(
  options: HostOptions,
  server: string,
  onUrl: (url: string) => void,
): Promise<void> {
  return inProject(options, async (configuration, place) => {
    const { loginToMcpServer } = await import('@tollgate/adapter-mcp');
    return loginToMcpServer(serversIn(configuration), server, { ...place, onUrl });
  });
}

/** Gives whether there was a login. */
export function logoutOfMcp(options: HostOptions, server: string): Promise<boolean> {
  return inProject(options, async (configuration, place) => {
    const { logoutOfMcpServer } = await import('@tollgate/adapter-mcp');
    return logoutOfMcpServer(serversIn(configuration), server, place);
  });
}
