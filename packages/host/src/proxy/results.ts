// A reply of the runtime as a response of the protocol.
import { isSpecType, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { CallToolResult, ContentBlock, Result } from '@modelcontextprotocol/server';
import { callToolResultOf } from '@tollgate/adapter-mcp/internal';
import type { Runtime } from '@tollgate/runtime';
import type { Json, JsonObject } from '@tollgate/types';
import { isJsonObject, parseJson, protectNumbers } from '@tollgate/types/internal';
import type { Told } from './calls.ts';
import { withoutNulls } from './tools.ts';
import type { OfferedTool } from './tools.ts';

const text = (words: string): ContentBlock => ({ type: 'text', text: words });

/** For a program, which should not have to read the words. */
const metaOf = ({ status, code, waiting }: Told): Record<string, unknown> => ({
  'tollgate/status': status,
  'tollgate/code': code,
  'tollgate/requestId': waiting?.[0]?.id,
});

/** Clients refuse a whole result for one faulty block, and the call has happened by now. */
function fitBlock(given: Json): ContentBlock {
  const block = withoutNulls(given);
  return isSpecType.ContentBlock(block)
    ? block
    : text('[Content of an unknown form was left out.]');
}

function ownResult({ status, output = '' }: Told): JsonObject | undefined {
  if (status !== 'success') return undefined;
  return {
    content: [{ type: 'text', text: typeof output === 'string' ? output : JSON.stringify(output) }],
  };
}

async function imagesOf(
  runtime: Runtime,
  { sessionId, images = [] }: Told,
): Promise<ContentBlock[]> {
  if (sessionId === undefined) return [];
  const found = await Promise.all(images.map(({ id }) => runtime.media(sessionId, id)));
  return found.flatMap((image) =>
    image
      ? {
          type: 'image',
          mimeType: image.mimeType,
          data: Buffer.from(image.bytes).toString('base64'),
        }
      : [],
  );
}

/** Words of Tollgate's own are an error with no `structuredContent`, which no client checks against a schema. */
export const refusal = (reply: Told): CallToolResult => ({
  content: [text(reply.message ?? '')],
  isError: true,
  _meta: metaOf(reply),
});

/** The tool's own result, if it gave one. */
export async function toolResultOf(
  runtime: Runtime,
  { tool, definition }: OfferedTool,
  reply: Told,
): Promise<CallToolResult> {
  const isServers = tool.entry.origin.startsWith('mcp:');
  const isWhole = isServers && reply.details !== undefined;
  const given = isServers ? callToolResultOf(reply) : ownResult(reply);
  if (!given) return refusal(reply);
  const { content, structuredContent, isError, _meta, ...rest } = given;
  // Clients throw such a result away, and the agent would take that for a failure.
  const lacksStructure =
    !isError &&
    definition.outputSchema !== undefined &&
    (structuredContent ?? undefined) === undefined;
  const notes = [
    !isWhole && reply.status === 'success' && reply.message,
    reply.editedArgs !== undefined &&
      `An approver changed the arguments to ${JSON.stringify(reply.editedArgs)}`,
    lacksStructure &&
      'The call succeeded, though its result has no structured form. Do not make it again.',
  ];
  return {
    ...rest,
    content: [
      ...(content as Json[]).map(fitBlock),
      ...(isWhole ? [] : await imagesOf(runtime, reply)),
      ...notes.flatMap((note) => (note ? text(`[${note}]`) : [])),
    ],
    structuredContent: structuredContent ?? undefined,
    isError: lacksStructure || (isError === true ? true : undefined),
    _meta: isJsonObject(_meta) ? _meta : undefined,
  };
}

/** A resource or a prompt. These have no way to hold an error, so any other reply is the protocol's. */
export function contentOf(reply: Told, about: object): Result | Error {
  const { status, output, details, message } = reply;
  const content = typeof output === 'string' && parseJson(protectNumbers(output));
  // A client that kept one would go on using it with no rule asked.
  if (isJsonObject(content))
    return { ...(withoutNulls(content) as JsonObject), ttlMs: undefined, cacheScope: undefined };
  return new ProtocolError(
    typeof details === 'number' ? details : ProtocolErrorCode.InternalError,
    (status !== 'success' && message) || 'It is too large to pass on: the limit is 4 MiB.',
    { ...about, ...metaOf(reply) },
  );
}
