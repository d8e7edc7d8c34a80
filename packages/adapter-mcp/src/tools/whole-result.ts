// A proxy passes a server's result on as it came, also after a restart. So a direct call stores
// the result itself as its `details`, beside the text that a model would be given.
import { SERVER_INFO_META_KEY } from '@modelcontextprotocol/client';
import type { Json, JsonObject, Redactor } from '@tollgate/types';
import { isJsonObject, parseJson, protectNumbers, restoreNumbers } from '@tollgate/types/internal';
import type { CallResult } from './result.ts';

/** A result less what the server says of itself, which is untrue of whoever passes it on. */
export function withoutEnvelope({ _meta, ...result }: JsonObject): JsonObject {
  const own = Object.entries(isJsonObject(_meta) ? _meta : {}).filter(
    ([key]) => key !== SERVER_INFO_META_KEY,
  );
  return own.length > 0 ? { ...result, _meta: Object.fromEntries(own) } : result;
}

const textIn = (block: unknown): string | undefined =>
  isJsonObject(block) && block.type === 'text' && typeof block.text === 'string'
    ? block.text
    : undefined;

function isOnlyText({ content, isError, ...rest }: JsonObject): boolean {
  if (!Array.isArray(content) || content.length !== 1 || isError) return false;
  const block = content[0] as JsonObject;
  return Object.keys(rest).length === 0 && !!textIn(block) && Object.keys(block).length === 2;
}

/** A result as it is stored. There is none if its text says it all. */
export function detailsOf(result: CallResult, redactor: Redactor): JsonObject | undefined {
  const content = (result.content ?? []).map((block) => {
    const text = result.isError ? textIn(block) : undefined;
    return text ? { ...(block as JsonObject), text: redactor.redactAll(text) } : block;
  });
  const given = withoutEnvelope({ ...result, content } as JsonObject);
  if (isOnlyText(given)) return undefined;
  const whole = redactor.redactJson(given, 'redactKnown');
  const text = JSON.stringify(whole);
  const json = restoreNumbers(text);
  // A number's mark means nothing to another process.
  return json === text ? whole : { json };
}

/** What `callToolResultOf` reads of a direct call's reply. */
interface Reply {
  readonly status: string;
  readonly code?: string;
  readonly message?: string;
  readonly output?: Json;
  readonly details?: Json;
}

function restored(stored: Json | undefined): JsonObject | undefined {
  if (!isJsonObject(stored)) return undefined;
  if (Array.isArray(stored.content)) return stored;
  const value = typeof stored.json === 'string' && parseJson(protectNumbers(stored.json));
  return isJsonObject(value) ? value : undefined;
}

const asText = (value: Json = ''): JsonObject => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
});

/** The server's result in a direct call's reply, with long numbers protected. */
export function callToolResultOf(reply: Reply): JsonObject | undefined {
  if (reply.status === 'success') return restored(reply.details) ?? asText(reply.output);
  if (reply.status !== 'failure' || reply.code !== 'tool_failed') return undefined;
  return restored(reply.details) ?? { ...asText(reply.message), isError: true };
}
