import {
  ChatLog,
  chatSessionOf,
  ownChat,
  readChat,
  stopChat,
} from '@tollgate/host/internal/callers';
import type { Caller, Chat, ChatAddress } from '@tollgate/host/internal/callers';
import { TollgateError } from '@tollgate/types';
import { list, stored } from '@tollgate/types/internal/shapes';
import { z } from 'zod';
import { attributesIn, ChatHeaders } from '../chat/attributes.ts';
import type { Chunk } from '../chat/chunks.ts';
import { fileIn, historyOf } from '../chat/history.ts';
import { toLastMessage } from '../chat/last-message.ts';
import { ChatRequest } from '../chat/messages.ts';
import { chunksOf } from '../chat/reply.ts';
import { restOf } from '../chat/rest.ts';
import { take } from '../chat/take.ts';
import type { Reply } from '../chat/take.ts';
import { viewOf } from '../chat/view.ts';
import type { Exchange } from '../http/exchange.ts';
import { route } from '../http/route.ts';
import type { Services } from '../http/route.ts';
import type { Frame } from '../http/streams.ts';
import { EVENT_STREAM, FILE, Stored } from './shapes.ts';

const CHATTING = { access: ['run', 'chat'], headers: ChatHeaders } as const;

const History = z.object({ messages: list(stored()).describe("The AI SDK's UI messages.") });

const Since = z.object({
  after: z.coerce
    .number()
    .int()
    .optional()
    .describe("The `sequence` in the metadata of the client's last message."),
});

const frameOf = (chunk: Chunk): Frame => ({ data: JSON.stringify(chunk) });

const addressOf = (id: string, headers: z.infer<typeof ChatHeaders>): ChatAddress => ({
  id,
  attributes: attributesIn(headers),
});

function sendReply(
  { runtime, streams, customers }: Services,
  caller: Caller,
  exchange: Exchange,
  chat: Chat,
  reply: Reply,
): Response {
  const view = viewOf(caller, customers.tools);
  exchange.headers['x-vercel-ai-ui-message-stream'] = 'v1';
  async function* frames(signal: AbortSignal): AsyncIterable<Frame> {
    for await (const chunk of chunksOf(runtime, view, chat, reply, signal)) yield frameOf(chunk);
    yield { data: '[DONE]' };
  }
  return streams.sendAdmitted(caller, exchange, frames, ({ message }) =>
    frameOf({ type: 'error', errorText: message }),
  );
}

/** The AI SDK's protocol, so that `useChat` can be the front end. */
export const chatRoutes = [
  route({
    method: 'post',
    path: '/v1/chat',
    ...CHATTING,
    summary: "Chat in the AI SDK's UI message stream. Answering an approval needs `approve` too",
    body: ChatRequest,
    abridge: toLastMessage,
    responses: { 200: EVENT_STREAM },
    async handler({ caller, headers, body, exchange }, services) {
      const { runtime, streams, customers, executions } = services;
      const address = addressOf(body.id, headers);
      const sessionId = chatSessionOf(caller, address);
      streams.checkRoom(caller);
      const reply = await customers.admit(caller, sessionId, exchange, () =>
        take(services, caller, address, body),
      );
      const chat = await readChat(runtime, sessionId).finally(() => executions.wake(sessionId));
      return sendReply(services, caller, exchange, chat, reply);
    },
  }),

  route({
    method: 'get',
    path: '/v1/chat/:id',
    ...CHATTING,
    summary: "A chat's messages. One that has not begun has none",
    query: Since,
    responses: {
      200: { description: 'Success.', content: { 'application/json': { schema: History } } },
      204: { description: 'Nothing has happened since `after`.' },
    },
    async handler({ caller, params, query, headers, exchange }, { polls, customers }) {
      const chat = await polls.chatAfter(caller, addressOf(params.id, headers), query.after);
      if (!chat) return exchange.send(204);
      const filesPath = `${new URL(exchange.request.url).pathname}/files`;
      const messages = historyOf(caller, viewOf(caller, customers.tools), chat, filesPath);
      return exchange.json(200, { messages });
    },
  }),

  route({
    method: 'get',
    path: '/v1/chat/:id/stream',
    ...CHATTING,
    summary: 'Stream the reply that is being written, from its start',
    responses: { 200: EVENT_STREAM, 204: { description: 'None is being written.' } },
    async handler({ caller, params, headers, exchange }, services) {
      const chat = await ownChat(services.runtime, caller, addressOf(params.id, headers));
      const log = new ChatLog(chat.events);
      const round = log.all.at(-1);
      if (!round || restOf(chat, log)) return exchange.send(204);
      services.streams.checkRoom(caller);
      return sendReply(services, caller, exchange, chat, { key: round.key });
    },
  }),

  route({
    method: 'post',
    path: '/v1/chat/:id/stop',
    ...CHATTING,
    summary: 'Cancel what a chat is doing, with any call that waits',
    responses: { 202: Stored },
    async handler({ caller, params, headers }, { runtime, executions }) {
      const chat = await ownChat(runtime, caller, addressOf(params.id, headers));
      const { status } = restOf(chat, new ChatLog(chat.events)) ?? {};
      if (status !== 'completed' && status !== 'stopped') await stopChat(executions, caller, chat);
    },
  }),

  route({
    method: 'get',
    path: '/v1/chat/:id/files/:fileId',
    ...CHATTING,
    summary: "A file of one of a chat's messages",
    responses: { 200: FILE },
    async handler({ caller, params, headers, exchange }, { runtime }) {
      const chat = await ownChat(runtime, caller, addressOf(params.id, headers));
      const file = await fileIn(runtime, caller, chat, params.fileId);
      if (!file) throw new TollgateError('media_not_found', 'The chat has no such file.');
      exchange.headers['content-disposition'] = 'attachment';
      return exchange.send(200, file.mimeType, file.bytes);
    },
  }),
];
