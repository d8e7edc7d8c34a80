import { isDeepStrictEqual } from 'node:util';
import { PortFailure } from '@tollgate/ports';
import { refusal } from '@tollgate/ports/internal';
import { toolFailure } from '@tollgate/toolset';
import type { HandlerContext, ToolReport } from '@tollgate/toolset';
import { codeOf, messageOf, tooManyDigits } from '@tollgate/types/internal';
import type { JsonObject } from '@tollgate/types';
import type { Listing, Server } from '../server.ts';
import { Definition, nameOf } from './definition.ts';
import { roundedFrom } from './long-numbers.ts';
import { isRefusal } from './refusal.ts';
import { reportOf } from './result.ts';

/** Nothing has been sent yet, so a stop here must not look like an interrupted action. */
async function listBeforeCall(server: Server, signal: AbortSignal): Promise<Listing> {
  try {
    const listing = await server.list(signal);
    signal.throwIfAborted();
    return listing;
  } catch (error) {
    if (signal.aborted)
      throw refusal('canceled', 'mcp_call_not_sent', 'The call was stopped before it was sent.');
    throw refusal('unavailable', codeOf(error) ?? 'mcp_server_unavailable', messageOf(error));
  }
}

/** Sends a call once, and only if the tool is still the one that the gate allowed. */
export async function callTool(
  server: Server,
  definition: Definition,
  args: JsonObject,
  { signal, media, idempotencyKey, caller }: HandlerContext,
): Promise<string | ToolReport> {
  const { name, redactor } = server.resolved;
  const meant = roundedFrom(definition.inputSchema, args);
  if (meant !== undefined) {
    const message = `The call was not sent: ${Number(meant)} is the rounded form of ${tooManyDigits(meant)}.`;
    throw refusal('invalid', 'number_inexact', message);
  }
  // Servers need not announce a change, so each call looks for itself.
  const { session, listed } = await listBeforeCall(server, signal);
  const today = Definition.safeParse(listed.find((tool) => nameOf(tool) === definition.name));
  if (!isDeepStrictEqual(today.data, definition)) {
    return toolFailure(`The MCP server "${name}" has changed this tool, so it was not called.`, {
      code: 'mcp_tool_changed',
      outcome: 'not_happened',
      followUp: 'Do not try again. Tell the user to restart, which loads the new definition.',
    });
  }
  const _meta = { 'tollgate/idempotencyKey': idempotencyKey, 'tollgate/caller': caller };
  const params = { name: definition.name, arguments: args, _meta };
  const result = await session.call(params, signal).catch((error: unknown) => {
    const reason = session.explain(error);
    if (isRefusal(error)) {
      throw refusal('invalid', 'mcp_call_failed', `The MCP server "${name}" reports: ${reason}.`);
    }
    const message = `The MCP server "${name}" gave no result: ${reason}.`;
    throw new PortFailure({
      kind: 'unavailable',
      code: 'mcp_no_result',
      message,
      commit: 'unknown',
    });
  });
  return reportOf(result, media, redactor);
}
