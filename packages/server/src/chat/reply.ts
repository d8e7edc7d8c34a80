import { ChatLog, executionIdOf } from '@tollgate/host/internal/callers';
import type { Chat } from '@tollgate/host/internal/callers';
import type { Runtime, StreamEvent } from '@tollgate/runtime';
import { CallAccounts } from '@tollgate/runtime/internal';
import type { RuntimeEvent, SessionId } from '@tollgate/types';
import { ChunkWriter, replyIdOf } from './chunks.ts';
import type { Chunk } from './chunks.ts';
import type { ChatStatus } from './messages.ts';
import { restOf } from './rest.ts';
import type { Rest } from './rest.ts';
import type { Reply } from './take.ts';
import type { View } from './view.ts';

const CUT_SHORT = 'The connection ended early, and the reply goes on. Try again to see it.';

type Chunks = Generator<Chunk, void, void>;

/** Picks one reply out of all a chat's events. */
class ReplyWriter {
  readonly log = new ChatLog();
  /** Whether the next message has been read, which ends this reply. */
  isOvertaken = false;
  readonly #sessionId: string;
  readonly #view: View;
  readonly #reply: Reply;
  readonly #messageId: string;
  readonly #accounts: CallAccounts;
  #chunks: ChunkWriter;
  #executionId: string | undefined;
  #sequence = 0;
  #hasBegun = false;

  constructor({ sessionId, latest }: Chat, view: View, reply: Reply) {
    this.#sessionId = sessionId;
    this.#view = view;
    this.#reply = reply;
    this.#messageId = reply.continued?.id ?? replyIdOf(reply.key);
    this.#accounts = new CallAccounts(sessionId as SessionId);
    this.#chunks = this.#newChunks();
    this.#executionId = latest && executionIdOf(latest);
  }

  /** Whether the events have come as far as its message. A turn can rest before it has read that. */
  get isReached(): boolean {
    return this.#hasBegun || this.log.all.some(({ key }) => key === this.#reply.key);
  }

  /** The client has the events up to this sequence. */
  get #after(): number {
    return this.#reply.rest?.after ?? 0;
  }

  start(): Chunk {
    return { ...this.#mark('running'), type: 'start', messageId: this.#messageId };
  }

  *writeDelta(delta: StreamEvent): Chunks {
    if (this.#hasBegun) yield* this.#chunks.write(delta);
  }

  *write(event: RuntimeEvent): Chunks {
    const { key, rest } = this.#reply;
    const isSubagents = event.sessionId !== this.#sessionId;
    const isNew = this.#sequence >= this.#after;
    const round = this.log.add(event);
    if (round && isNew && this.#hasBegun && round.key !== key) {
      this.isOvertaken = true;
      yield* this.#chunks.end([]);
      yield this.#mark('running');
      return yield { type: 'finish', finishReason: 'stop' };
    }
    // What the client has of earlier rounds is in other messages.
    if (round && !isNew) this.#chunks = this.#newChunks();
    if (event.type === 'turn_started') this.#executionId = executionIdOf(event);
    this.#hasBegun ||= rest ? this.log.turnId === rest.turnId : round?.key === key;
    if (!isSubagents) this.#sequence++;

    const call = isSubagents ? undefined : this.#accounts.add(event);
    // An earlier turn's call can be settled during this one, and a direct call is in none.
    if (!this.#hasBegun || (call && call.turnId !== this.log.turnId)) return;
    if (!isNew) return this.#chunks.skip(event, call);
    yield* this.#chunks.write(event, call);
    if (event.type === 'model_response') yield this.#mark('running');
  }

  *end({ status, result }: Rest): Chunks {
    yield* this.#chunks.end(result.waiting);
    // A stream has only one reply, and the page may lack others: another tab's, or an outcome that came
    // just before. So the bookmark stops short of the last event, and the page's next poll gets them all.
    yield this.#mark(status, this.#sequence - 1);
    yield status === 'failed'
      ? { type: 'error', errorText: this.#view.failureOf(result) }
      : { type: 'finish', finishReason: result.status === 'waiting' ? 'tool-calls' : 'stop' };
  }

  #newChunks(): ChunkWriter {
    const shownCalls = this.#reply.continued?.parts.flatMap((part) => part.toolCallId ?? []);
    return new ChunkWriter(this.#messageId, this.#view, shownCalls);
  }

  #mark(status: ChatStatus, reached = this.#sequence): Chunk {
    const sequence = Math.max(this.#after, reached);
    const messageMetadata = { executionId: this.#executionId, sequence, status };
    return { type: 'message-metadata', messageMetadata };
  }
}

/** One assistant message, or the rest of one, until the chat rests or the next message is read. */
export async function* chunksOf(
  runtime: Runtime,
  view: View,
  chat: Chat,
  reply: Reply,
  signal: AbortSignal,
): AsyncGenerator<Chunk, void, void> {
  const { sessionId } = chat;
  const writer = new ReplyWriter(chat, view, reply);
  yield writer.start();
  for (const event of chat.events) {
    yield* writer.write(event);
    if (writer.isOvertaken) return;
  }
  const already = writer.isReached && restOf(chat, writer.log);
  if (already) return yield* writer.end(already);

  for await (const item of runtime.follow(sessionId, { after: chat.sequence, signal })) {
    yield* item.sequence === undefined ? writer.writeDelta(item.event) : writer.write(item.event);
    if (writer.isOvertaken) return;
    // A message that is stopped between two turns gets no run.
    if (!['run_ended', 'cancel_requested'].includes(item.event.type) || !writer.isReached) continue;
    const rest = restOf({ latest: await runtime.status(sessionId) }, writer.log);
    if (rest) return yield* writer.end(rest);
  }
  yield { type: 'error', errorText: CUT_SHORT };
}
