// A chat's messages as `useChat` takes them. They are made from the chunks that a stream would send, so
// a page shows the same after a reload as before.
import { ChatLog, executionIdOf, hasRole } from '@tollgate/host/internal/callers';
import type { Caller, Chat, Round } from '@tollgate/host/internal/callers';
import type { Runtime } from '@tollgate/runtime';
import { CallAccounts } from '@tollgate/runtime/internal';
import type { SessionId } from '@tollgate/types';
import { ChunkWriter, replyIdOf } from './chunks.ts';
import type { Chunk } from './chunks.ts';
import { ONLY_FILES } from './messages.ts';
import { restOf } from './rest.ts';
import type { View } from './view.ts';

type Part = { type: string } & Record<string, unknown>;

interface UiMessage {
  readonly id: string;
  readonly role: 'user' | 'assistant';
  readonly parts: Part[];
  readonly metadata?: object;
}

/** The state in which each chunk leaves the part of its call. */
const CALL_STATES: Readonly<Record<string, string>> = {
  'tool-input-available': 'input-available',
  'tool-approval-request': 'approval-requested',
  'tool-output-available': 'output-available',
  'tool-output-error': 'output-error',
  'tool-output-denied': 'output-denied',
};

function callPartOf(earlier: Part | undefined, chunk: Chunk): Part {
  const { type, toolCallId, approvalId: id = toolCallId, reason, output, errorText } = chunk;
  const { toolName, input } = earlier ?? chunk;
  const state = CALL_STATES[type];
  const part = { type: 'dynamic-tool', toolCallId, toolName, input, state, output, errorText };
  if (state === 'output-denied') return { ...part, approval: { id, approved: false } };
  return state === 'approval-requested'
    ? { ...part, approval: { id, requestReason: reason } }
    : part;
}

/** What a client makes of chunks. With no deltas to follow, each text comes in one. */
function partsOf(chunks: readonly Chunk[]): Part[] {
  const parts: Part[] = [];
  for (const chunk of chunks) {
    const { type, id, delta, toolCallId } = chunk;
    if (type === 'start-step') parts.push({ type: 'step-start' });
    else if (type.endsWith('-delta')) parts.push({ type: String(id), text: delta, state: 'done' });
    else if (type.startsWith('data-')) parts.push(chunk);
    else if (toolCallId !== undefined) {
      const at = parts.findLastIndex((part) => part.toolCallId === toolCallId);
      parts[at < 0 ? parts.length : at] = callPartOf(parts[at], chunk);
    }
  }
  return parts;
}

const shownOf = (caller: Caller, { message }: Round): Round['message'] =>
  message?.isUsers === true || hasRole(caller, 'run') ? message : undefined;

function userMessageOf(
  { id, text, files, quotes }: NonNullable<Round['message']>,
  filesPath: string,
): UiMessage {
  const parts: Part[] = files.map((file) => ({
    type: 'file',
    mediaType: file.mimeType,
    filename: file.name,
    url: `${filesPath}/${file.id}`,
  }));
  for (const { label: filename, text: content } of quotes) {
    const url = `data:text/plain;charset=utf-8;base64,${Buffer.from(content).toString('base64')}`;
    parts.push({ type: 'file', mediaType: 'text/plain', filename, url });
  }
  if (text !== ONLY_FILES) parts.push({ type: 'text', text });
  return { id, role: 'user', parts };
}

/** A stopped subagent's call is settled in its own journal. Until then, no poll is told that all is as it was. */
const awaitsSubagent = ({ sessionId, latest }: Chat): boolean =>
  latest?.status === 'failed' && latest.waiting.some(({ id }) => !id.startsWith(sessionId));

/** The messages that stand. The last is the assistant's, and its metadata says where the chat is. */
export function historyOf(caller: Caller, view: View, chat: Chat, filesPath: string): UiMessage[] {
  const { sessionId, events, sequence, latest } = chat;
  const log = new ChatLog();
  const accounts = new CallAccounts(sessionId as SessionId);
  const replies = new Map<Round, Chunk[]>();
  let last = { writer: new ChunkWriter('', view), chunks: [] as Chunk[] };
  // A call can be settled after its turn. That goes in the reply which the turn ended with.
  const lastOfTurn = new Map<unknown, typeof last>();
  for (const event of events) {
    const round = log.add(event);
    const call = event.sessionId === sessionId ? accounts.add(event) : undefined;
    if (round) {
      last = { writer: new ChunkWriter(replyIdOf(round.key), view), chunks: [] };
      replies.set(round, last.chunks);
      lastOfTurn.set(round.turnId, last);
    }
    const reply = call ? lastOfTurn.get(call.turnId) : last;
    reply?.chunks.push(...reply.writer.write(event, call));
  }
  const rest = restOf(chat, log);
  if (rest?.result.waiting.length) last.chunks.push(...last.writer.end(rest.result.waiting));

  const status = rest?.status ?? 'running';
  const reached = awaitsSubagent(chat) ? sequence - 1 : sequence;
  const standing = latest && { executionId: executionIdOf(latest), sequence: reached, status };
  // A call that outlasts a message is shown in the newest that has word of it.
  const laterCalls = new Set<unknown>();
  const newestFirst = log.all.toReversed().flatMap((round, index): UiMessage[] => {
    const parts = partsOf(replies.get(round) ?? []).filter(
      (one) => !laterCalls.has(one.toolCallId),
    );
    for (const { toolCallId } of parts) if (toolCallId) laterCalls.add(toolCallId);
    const metadata = index === 0 ? standing : undefined;
    const reply = { id: replyIdOf(round.key), role: 'assistant', parts, metadata } as const;
    const isShown = index === 0 || parts.some(({ type }) => type !== 'step-start');
    const said = shownOf(caller, round);
    return [...(isShown ? [reply] : []), ...(said ? [userMessageOf(said, filesPath)] : [])];
  });
  return newestFirst.reverse();
}

/** A file of one of the messages that a caller is shown. */
export async function fileIn(
  runtime: Runtime,
  caller: Caller,
  { sessionId, events }: Chat,
  fileId: string,
): ReturnType<Runtime['media']> {
  const files = new ChatLog(events).all.flatMap((round) => shownOf(caller, round)?.files ?? []);
  return files.some(({ id }) => id === fileId) ? runtime.media(sessionId, fileId) : undefined;
}
