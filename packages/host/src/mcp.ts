import { cpSync, existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { McpOptions, McpServers } from '@tollgate/adapter-mcp';
import type { Upstream, UpstreamConnection, UpstreamHooks } from '@tollgate/adapter-mcp/internal';
import type { Rule, Tool } from '@tollgate/runtime';
import { Credential } from '@tollgate/types';
import type { Configuration } from './configuration/load.ts';
import { instructionsOf, Pins } from './mcp/pins.ts';
import type { Change } from './mcp/pins.ts';
import { questionHooks } from './mcp/questions.ts';
import type { Surroundings } from './options.ts';
import { ownFolder, takeOwnFolder } from './project/own-folder.ts';

const LOGINS = 'mcp-logins';
const PINS = 'mcp-pins';

/** The configured MCP servers, running. */
export interface Servers {
  /** By server. One that is disabled or left out has none. A rule may name a withheld one. */
  readonly tools: ReadonlyMap<string, readonly Tool[]>;
  /** Without what is withheld. */
  readonly upstreams: readonly Upstream[];
  /** For each withheld tool, the rule that denies it, and so also hides it from models. */
  readonly withheld: ReadonlyMap<Tool, Rule>;
  readonly tokens: readonly Credential[];
  close(): Promise<void>;
}

/** Where a project's servers start, and where their pins and logins are kept. */
export interface ServerPlace extends McpOptions {
  readonly logins: string;
  readonly pins: Pins;
}

/** A command that only checks leaves the data folder as it is, and so pins nothing. */
export async function placeOf(
  { file = '.' }: Configuration,
  surroundings: Surroundings,
  willWrite: boolean,
): Promise<ServerPlace> {
  // A session that is resumed from elsewhere keeps its own configuration.
  const project = { ...surroundings, config: file };
  const dataDir = willWrite ? await takeOwnFolder(project) : ownFolder(project);
  return {
    env: surroundings.env,
    cwd: dirname(file),
    logins: join(dataDir, LOGINS),
    pins: new Pins(join(dataDir, PINS), willWrite),
  };
}

/** Takes a moved project's pins and logins along, in place of any that it has made since. */
export function moveServerData(from: string, to: string): void {
  for (const name of [LOGINS, PINS].filter((one) => existsSync(join(from, one)))) {
    cpSync(join(from, name), join(to, name), { recursive: true });
    rmSync(join(from, name), { recursive: true });
  }
}

/** The adapter checks its own settings. */
export const serversIn = ({ settings }: Configuration): McpServers =>
  (settings.mcpServers ?? {}) as McpServers;

/** Every command connects through this, so that each is offered the same tools. */
export async function connectServers(
  configuration: Configuration,
  place: ServerPlace,
  hooks?: UpstreamHooks,
): Promise<UpstreamConnection> {
  const { connectUpstreams } = await import('@tollgate/adapter-mcp/internal');
  return connectUpstreams(serversIn(configuration), {
    ...place,
    ...hooks,
    ...questionHooks(configuration),
  });
}

/** Whether a server's changes wait for a person. */
export const isPinned = (configuration: Configuration, server: string): boolean =>
  serversIn(configuration)[server]?.pin !== false;

/** What a running server says that differs from its pins. */
export const changesOf = (
  configuration: Configuration,
  pins: Pins,
  upstream: Upstream,
): Change[] => (isPinned(configuration, upstream.name) ? pins.changes(upstream) : []);

function whyWithheld(server: string, { name, before }: Change): string {
  const isTool = name !== instructionsOf(server);
  const word = isTool ? name : server;
  const subject = `${isTool ? 'The MCP tool' : 'The text of instructions from the MCP server'} ${JSON.stringify(word)}`;
  const what = before ? 'has changed since it was pinned' : 'is new';
  // A name is the server's choice, and this is there to be pasted into a shell.
  const operand = /^\w[\w.-]*$/.test(word) ? ` ${word}` : '';
  return `${subject} ${what}, and is withheld. A person can review it with \`tollgate mcp list\`, run \`tollgate mcp accept${operand}\`, and start Tollgate again.`;
}

/** Starts the servers, in the file's folder. Without any, the MCP client is not even loaded. */
export async function startServers(
  configuration: Configuration,
  surroundings: Surroundings,
  { willRun, mcp: hooks }: { readonly willRun: boolean; readonly mcp?: UpstreamHooks },
): Promise<Servers> {
  const tools = new Map(Object.keys(serversIn(configuration)).map((name) => [name, [] as Tool[]]));
  const withheld = new Map<Tool, Rule>();
  if (tools.size === 0) {
    return { tools, upstreams: [], withheld, tokens: [], close: async () => undefined };
  }
  // A server whose journal is in Postgres may have no folder that it can write.
  const willPin = willRun && [...tools.keys()].some((name) => isPinned(configuration, name));
  const place = await placeOf(configuration, surroundings, willPin);
  const upstreams: Upstream[] = [];
  const connection = await connectServers(configuration, place, hooks);
  try {
    for (const { message } of connection.problems) surroundings.onWarning?.(message);
    for (const upstream of connection.upstreams) {
      tools.set(
        upstream.name,
        upstream.tools.map(({ tool }) => tool),
      );
      const reasons = new Map(
        changesOf(configuration, place.pins, upstream).map((change) => [
          change.name,
          whyWithheld(upstream.name, change),
        ]),
      );
      for (const reason of reasons.values()) surroundings.onWarning?.(reason);
      for (const { tool } of upstream.tools) {
        const { name } = tool.entry;
        const reason = reasons.get(name);
        if (reason)
          withheld.set(tool, { name: `withheld ${name}`, tool: name, decision: 'deny', reason });
      }
      upstreams.push({
        ...upstream,
        tools: upstream.tools.filter(({ tool }) => !withheld.has(tool)),
        instructions: reasons.has(instructionsOf(upstream.name))
          ? undefined
          : upstream.instructions,
      });
    }
  } catch (error) {
    await connection.close();
    throw error;
  }
  return {
    tools,
    upstreams,
    withheld,
    tokens: connection.tokens.map((token) => new Credential(token)),
    close: () => connection.close(),
  };
}
