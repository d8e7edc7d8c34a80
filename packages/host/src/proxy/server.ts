import { McpServer, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type {
  CallToolResult,
  GetPromptResult,
  McpRequestContext,
  ReadResourceResult,
  ServerContext,
} from '@modelcontextprotocol/server';
import type { Upstream } from '@tollgate/adapter-mcp/internal';
import { MAX_TIMER_MS } from '@tollgate/ports/internal';
import type { Runtime } from '@tollgate/runtime';
import type { Redactor } from '@tollgate/types';
import manifest from '../../package.json' with { type: 'json' };
import { DEFAULT_WAIT_SECONDS } from '../configuration/sections/proxy.ts';
import { Calls } from './calls.ts';
import { Contents } from './contents.ts';
import { Dialogue } from './dialogue.ts';
import type { Round } from './dialogue.ts';
import { contentOf, refusal, toolResultOf } from './results.ts';
import { offeredTools } from './tools.ts';
import type { Visitor } from './visitor.ts';

const IDENTITY = { name: 'tollgate', version: manifest.version };

const INSTRUCTIONS =
  'These tools are behind Tollgate, which checks each call against a policy. If a call waits for a person, tell the user, and make the very same call again later: it runs at most once.';

/** What a proxy stands in front of, and how it behaves. */
export interface ProxyOptions {
  /** One that `compose` has made also has the `upstreams` whose resources and prompts are offered. */
  readonly runtime: Runtime & { readonly upstreams?: readonly Upstream[] };
  readonly redactor: Redactor;
  /** What the ids of a caller's sessions begin with, after their tenant's prefix. */
  readonly series: string;
  readonly waitSeconds?: number;
  readonly askInPlace?: boolean;
  readonly hasTenants?: boolean;
  /** Whether clients will be told when a list changes. */
  readonly announcesChanges?: boolean;
  readonly visitorOf: (context: ServerContext) => Visitor;
}

/** Makes an MCP server, for one connection or one request. */
export type ServerFactory = (context: Pick<McpRequestContext, 'era'>) => McpServer;

/** The MCP server that stands in front of a runtime's tools, whatever carries its messages. */
export async function proxyServers(options: ProxyOptions): Promise<ServerFactory> {
  const { runtime, redactor, series, visitorOf, announcesChanges: listChanged = false } = options;
  const { waitSeconds = DEFAULT_WAIT_SECONDS, askInPlace = false, hasTenants = false } = options;
  const { upstreams = [] } = runtime;
  const calls = new Calls({
    runtime,
    series,
    askInPlace,
    waitMs: Math.min(waitSeconds * 1000, MAX_TIMER_MS),
  });
  const contents = new Contents(runtime, upstreams, redactor, hasTenants);
  const tools = await offeredTools(runtime, upstreams, redactor);
  const listed = [...tools.values()].flatMap(({ definition, isListed }) =>
    isListed ? definition : [],
  );
  const theirs = upstreams
    .filter(
      (upstream) =>
        upstream.instructions && listed.some(({ name }) => name.startsWith(`${upstream.name}__`)),
    )
    .map(
      ({ name, instructions = '' }) =>
        `Of the tools whose names begin with ${name}__:\n\n${instructions}`,
    );
  const instructions = redactor.redactKnown([INSTRUCTIONS, ...theirs].join('\n\n'));
  const hasContents = contents.has('resources') || contents.has('prompts');

  return ({ era }) => {
    const proxy = new McpServer(IDENTITY, { instructions });
    // With this, the SDK checks that `Mcp-Param` headers say what the arguments do.
    proxy.toolInputSchemaJson = (name) => tools.get(name)?.definition.inputSchema;
    const { server } = proxy;
    const roundOf = (context: ServerContext): Round => ({
      request: context.mcpReq,
      visitor: visitorOf(context),
      isModern: era === 'modern',
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- Older clients say it nowhere else.
      declared: server.getClientCapabilities(),
    });

    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', () => ({ tools: listed }));
    server.setRequestHandler('tools/call', ({ params: { name, arguments: args = {} } }, context) =>
      Dialogue.respond<CallToolResult>(roundOf(context), async (dialogue) => {
        const offered = tools.get(name);
        if (!offered) {
          const message = 'There is no such tool, so nothing has run. List the tools again.';
          throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
        }
        const { tool, definition } = offered;
        await calls.make({
          dialogue,
          tool,
          args,
          responseTo: async (reply) =>
            server.projectCallToolResult(
              await toolResultOf(runtime, offered, reply),
              definition.outputSchema,
            ),
        });
      }),
    );

    if (contents.has('resources')) {
      server.registerCapabilities({ resources: { listChanged } });
      server.setRequestHandler('resources/list', async (_, { mcpReq }) => ({
        resources: await contents.resources(mcpReq.signal),
      }));
      server.setRequestHandler('resources/templates/list', async (_, { mcpReq }) => ({
        resourceTemplates: await contents.templates(mcpReq.signal),
      }));
      server.setRequestHandler('resources/read', ({ params: { uri } }, context) =>
        Dialogue.respond<ReadResourceResult>(roundOf(context), async (dialogue) => {
          const { tool } = await contents.sourceOfResource(uri, dialogue.left);
          await calls.make({
            dialogue,
            tool,
            args: { uri },
            responseTo: (reply) => contentOf(reply, { uri }),
          });
        }),
      );
    }

    if (contents.has('prompts')) {
      server.registerCapabilities({ prompts: { listChanged } });
      server.setRequestHandler('prompts/list', async (_, { mcpReq }) => ({
        prompts: await contents.prompts(mcpReq.signal),
      }));
      server.setRequestHandler('prompts/get', ({ params }, context) =>
        Dialogue.respond<GetPromptResult>(roundOf(context), async (dialogue) => {
          const { tool, name } = contents.sourceOfPrompt(params.name);
          const args = { name, arguments: params.arguments ?? {} };
          await calls.make({ dialogue, tool, args, responseTo: (reply) => contentOf(reply, {}) });
        }),
      );
    }

    if (hasContents) {
      server.registerCapabilities({ completions: {} });
      server.setRequestHandler('completion/complete', ({ params }, { mcpReq }) =>
        contents.complete(params, mcpReq.signal),
      );
    }
    return proxy;
  };
}

/** A server that runs nothing, and says why. An editor shows little of one that merely exits. */
export function brokenServers(problem: string): ServerFactory {
  const message = `Tollgate could not start, so no tool can be used. Tell the user: ${problem}`;
  return () => {
    const broken = new McpServer(IDENTITY, { instructions: message });
    const { server } = broken;
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/call', () =>
      refusal({ status: 'rejected', code: 'unavailable', message }),
    );
    server.fallbackRequestHandler = () =>
      Promise.reject(new ProtocolError(ProtocolErrorCode.InternalError, message));
    return broken;
  };
}
