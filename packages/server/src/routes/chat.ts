import { randomUUID } from 'node:crypto';
import { executionIdOf, followTurn, restAfter, shownInChat } from '@tollgate/host/internal/callers';
import type { Caller } from '@tollgate/host/internal/callers';
import { attributesIn, ChatHeaders } from '../chat/attributes.ts';
import { ChunkWriter } from '../chat/chunks.ts';
import type { Chunk } from '../chat/chunks.ts';
import { ChatRequest } from '../chat/messages.ts';
import type { Bookmark } from '../chat/messages.ts';
import { take } from '../chat/take.ts';
import type { Reply } from '../chat/take.ts';
import type { Frame } from '../http/streams.ts';
import { route } from '../http/route.ts';
import type { Services } from '../http/route.ts';
import { EVENT_STREAM } from './shapes.ts';

const CUT_SHORT = 'The stream ended early, and the execution goes on. Send the message again.';

const frameOf = (chunk: Chunk): Frame => ({ data: JSON.stringify(chunk) });

/** One assistant message, or the rest of one, until its turn finishes or needs a person. */
async function* chunksOf(
  { runtime }: Services,
  caller: Caller,
  { turn, after, continued }: Reply,
  signal: AbortSignal,
): AsyncGenerator<Chunk> {
  const writer = new ChunkWriter(continued?.parts.flatMap((part) => part.toolCallId ?? []) ?? []);
  const bookmark: Bookmark = { executionId: executionIdOf(turn), sequence: after };
  const mark = (): Chunk => ({ type: 'message-metadata', messageMetadata: bookmark });
  yield { type: 'start', messageId: continued?.id ?? randomUUID(), messageMetadata: bookmark };

  for await (const { event, call, sequence = Infinity } of followTurn(runtime, turn, signal)) {
    // An earlier turn's call can be settled during this one, and is no part of this message.
    if (call && call.turnId !== turn.turnId) continue;
    if (sequence > after) yield* call ? writer.writeCall(call) : writer.write(event);
    else if (call) writer.skip(call);
    if (sequence >= after && sequence < Infinity) bookmark.sequence = sequence;
    if (event.type === 'model_response' && sequence > after) yield mark();
    const rest =
      event.type === 'run_ended' && sequence >= after && (await restAfter(runtime, event));
    if (!rest) continue;
    yield* writer.end(rest.waiting.map((request) => shownInChat(caller, request)));
    yield mark();
    const { status, failure } = rest;
    if (failure) yield { type: 'error', errorText: failure.message ?? failure.class };
    else yield { type: 'finish', finishReason: status === 'waiting' ? 'tool-calls' : 'stop' };
    return;
  }
  yield { type: 'error', errorText: CUT_SHORT };
}

/** The AI SDK's protocol, so that `useChat` can be the front end. */
export const chatRoutes = [
  route({
    method: 'post',
    path: '/v1/chat',
    access: ['run'],
    summary: "Chat in the AI SDK's UI message stream. Answering an approval needs `approve` too",
    headers: ChatHeaders,
    body: ChatRequest,
    responses: { 200: EVENT_STREAM },
    async handler({ caller, headers, body, exchange }, services) {
      const { streams, executions } = services;
      streams.checkRoom(caller);
      const attributes = attributesIn(headers);
      const taken = await take(executions, caller, body, attributes);
      await executions.wake(taken.turn.sessionId);
      exchange.headers['x-vercel-ai-ui-message-stream'] = 'v1';
      async function* frames(signal: AbortSignal): AsyncIterable<Frame> {
        for await (const chunk of chunksOf(services, caller, taken, signal)) yield frameOf(chunk);
        yield { data: '[DONE]' };
      }
      return streams.send(caller, exchange, frames, ({ message }) =>
        frameOf({ type: 'error', errorText: message }),
      );
    },
  }),
];
