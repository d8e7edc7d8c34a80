import { randomUUID } from 'node:crypto';
import type { WaitingRequest } from '@tollgate/runtime';
import type { Caller } from '../access/caller.ts';
import { attributesIn, ChatHeaders } from '../chat/attributes.ts';
import { ChunkWriter } from '../chat/chunks.ts';
import type { Chunk } from '../chat/chunks.ts';
import { ChatRequest } from '../chat/messages.ts';
import type { Bookmark } from '../chat/messages.ts';
import { take } from '../chat/take.ts';
import type { Reply } from '../chat/take.ts';
import { executionIdOf } from '../executions/execution.ts';
import { followTurn, restAfter } from '../executions/follow.ts';
import type { Frame } from '../http/streams.ts';
import { route } from '../http/route.ts';
import type { Services } from '../http/route.ts';
import { EVENT_STREAM } from './shapes.ts';

const CUT_SHORT = 'The stream ended early, and the execution goes on. Send the message again.';

const frameOf = (chunk: Chunk): Frame => ({ data: JSON.stringify(chunk) });

/**
 * A request as the user of a chat gets it. Its attributes stay with the application. They are told,
 * before they try, that an approval is not theirs to give.
 */
function shownTo({ id, isAlone }: Caller, open: WaitingRequest): WaitingRequest {
  const request = { ...open, attributes: undefined };
  if (isAlone || request.kind !== 'approval' || !request.requesters?.includes(id)) return request;
  const advice = 'You asked for this, so someone else must approve it.';
  return { ...request, reason: [request.reason, advice].filter(Boolean).join(' ') };
}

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
    yield* writer.end(rest.waiting.map((request) => shownTo(caller, request)));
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
      const taken = await take(services, caller, body, attributes);
      await executions.wake(taken.turn.sessionId);
      exchange.headers['x-vercel-ai-ui-message-stream'] = 'v1';
      return streams.send(caller, exchange, {
        async *frames(signal) {
          for await (const chunk of chunksOf(services, caller, taken, signal)) yield frameOf(chunk);
          yield { data: '[DONE]' };
        },
        failure: ({ message }) => frameOf({ type: 'error', errorText: message }),
      });
    },
  }),
];
