import { isDeepStrictEqual } from 'node:util';
import { ProtocolError, SdkHttpError } from '@modelcontextprotocol/client';
import { PortFailure } from '@tollgate/ports';
import { commitOfStatus } from '@tollgate/ports/internal';
import { toolFailure } from '@tollgate/toolset';
import type { HandlerContext, ToolReport } from '@tollgate/toolset';
import { TollgateError } from '@tollgate/types';
import { tooManyDigits } from '@tollgate/types/internal';
import type { JsonObject } from '@tollgate/types';
import type { Listing, Server } from '../server.ts';
import { NO_ANSWER } from '../transport/http.ts';
import { Definition, nameOf } from './definition.ts';
import { roundedFrom } from './long-numbers.ts';
import { reportOf } from './result.ts';

/** Whether the server itself turned the call down. Anything else leaves its outcome unknown. */
function isRefusal(error: unknown): boolean {
  if (error instanceof ProtocolError) return error.code !== NO_ANSWER;
  return error instanceof SdkHttpError && commitOfStatus(error.status) === 'not_committed';
}

/** Nothing has been sent yet, so a stop here must not look like an interrupted action. */
async function listBeforeCall(server: Server, signal: AbortSignal): Promise<Listing> {
  try {
    const listing = await server.list(signal);
    signal.throwIfAborted();
    return listing;
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new TollgateError('mcp_call_not_sent', 'The call was stopped before it was sent.');
  }
}

/** Sends a call once, and only if the tool is still the one that the gate allowed. */
export async function callTool(
  server: Server,
  definition: Definition,
  args: JsonObject,
  { signal, media }: HandlerContext,
): Promise<string | ToolReport> {
  const { name, secrets } = server.resolved;
  const meant = roundedFrom(definition.inputSchema, args);
  if (meant !== undefined) {
    const message = `The call was not sent: ${Number(meant)} is the rounded form of ${tooManyDigits(meant)}.`;
    throw new PortFailure({
      kind: 'invalid',
      code: 'number_inexact',
      message,
      commit: 'not_committed',
    });
  }
  // Servers need not announce a change, so each call looks for itself.
  const { session, listed } = await listBeforeCall(server, signal);
  const today = Definition.safeParse(listed.find((tool) => nameOf(tool) === definition.name));
  if (!isDeepStrictEqual(today.data, definition)) {
    return toolFailure(`The MCP server "${name}" has changed this tool, so it was not called.`, {
      code: 'mcp_tool_changed',
      followUp: 'Do not try again. Tell the user to restart, which loads the new definition.',
    });
  }
  const result = await session.call(definition.name, args, signal).catch((error: unknown) => {
    const reason = session.explain(error);
    if (isRefusal(error)) {
      throw new TollgateError('mcp_call_failed', `The MCP server "${name}" reports: ${reason}.`);
    }
    const message = `The MCP server "${name}" gave no result: ${reason}.`;
    throw new PortFailure({
      kind: 'unavailable',
      code: 'mcp_no_result',
      message,
      commit: 'unknown',
    });
  });
  return reportOf(result, media, secrets);
}
