import { ChatLog, executionIdOf, followFrom } from '@tollgate/host/internal/callers';
import type { RunResult, Runtime } from '@tollgate/runtime';
import type { EventOf } from '@tollgate/types';
import { ChunkWriter, replyIdOf } from './chunks.ts';
import type { Chunk } from './chunks.ts';
import type { Bookmark, ChatStatus } from './messages.ts';
import type { Reply } from './take.ts';
import { statusOf } from './view.ts';
import type { View } from './view.ts';

const CUT_SHORT = 'The connection ended early, and the reply goes on. Try again to see it.';

/** Where a chat stands, if it has done nothing since the run that ended so, and has nothing to do. */
async function restAfter(
  runtime: Runtime,
  { sessionId, runId }: EventOf<'run_ended'>,
): Promise<RunResult | undefined> {
  const latest = await runtime.status(sessionId);
  return latest.status !== 'running' && latest.runId === runId ? latest : undefined;
}

function lastChunkOf(result: RunResult, view: View): Chunk {
  const status = statusOf(result);
  if (status === 'failed') return { type: 'error', errorText: view.failureOf(result) };
  return { type: 'finish', finishReason: result.status === 'waiting' ? 'tool-calls' : 'stop' };
}

/** One assistant message, or the rest of one, until the chat rests or the next message is read. */
export async function* chunksOf(
  runtime: Runtime,
  view: View,
  { sessionId, key, rest, continued }: Reply,
  executionId: string,
  signal: AbortSignal,
): AsyncGenerator<Chunk, void, void> {
  const messageId = continued?.id ?? replyIdOf(key);
  const shownCalls = continued?.parts.flatMap((part) => part.toolCallId ?? []);
  const newWriter = (): ChunkWriter => new ChunkWriter(messageId, view, shownCalls);
  const after = rest?.after ?? 0;
  const bookmark: Bookmark = { executionId, sequence: after };
  const metadata = (status: ChatStatus): object => ({ messageMetadata: { ...bookmark, status } });
  const mark = (status: ChatStatus): Chunk => ({ type: 'message-metadata', ...metadata(status) });
  yield { type: 'start', messageId, ...metadata('running') };

  const log = new ChatLog();
  let writer = newWriter();
  let hasBegun = false;
  /** A turn can also come to rest before it has read the message. */
  const isUpToReply = (): boolean =>
    hasBegun || (!log.hasNextTurn && log.all.some((round) => round.key === key));

  for await (const { event, call, sequence } of followFrom(
    runtime,
    sessionId,
    () => true,
    signal,
  )) {
    const round = sequence === undefined ? undefined : log.add(event);
    const isNew = (sequence ?? Infinity) > after;
    if (round && isNew && hasBegun && round.key !== key) {
      yield* writer.end([]);
      yield mark('running');
      return yield { type: 'finish', finishReason: 'stop' };
    }
    // What the client has of earlier rounds is in other messages.
    if (round && !isNew) writer = newWriter();
    if (event.type === 'turn_started') bookmark.executionId = executionIdOf(event);
    hasBegun ||= rest ? log.turnId === rest.turnId : round?.key === key;
    if (sequence !== undefined && isNew) bookmark.sequence = sequence;

    // An earlier turn's call can be settled during this one, and a direct call is in none.
    const isOwn = hasBegun && (!call || call.turnId === log.turnId);
    if (isOwn && isNew) yield* writer.write(event, call);
    else if (isOwn) writer.skip(event, call);
    if (isOwn && isNew && event.type === 'model_response') yield mark('running');

    const result = event.type === 'run_ended' && isUpToReply() && (await restAfter(runtime, event));
    if (!result) continue;
    yield* writer.end(result.waiting);
    yield mark(statusOf(result));
    return yield lastChunkOf(result, view);
  }
  yield { type: 'error', errorText: CUT_SHORT };
}
