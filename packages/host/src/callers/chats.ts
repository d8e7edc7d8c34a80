// Finding a caller's chat, and ending what it is doing.
import type { Runtime, Submission, TurnStatus } from '@tollgate/runtime';
import { addedAttributes } from '@tollgate/runtime/internal';
import type { Attributes, RuntimeEvent } from '@tollgate/types';
import { ifMissing, isRefusedJournal } from '@tollgate/types/internal';
import { actorOf, attributesOf } from './caller.ts';
import type { Caller } from './caller.ts';
import type { Executions } from './executions.ts';
import { followTurn } from './follow.ts';
import { checkOwnOrNew, sessionIdOf } from './reach.ts';

/** A run stops at once, unless it has a tool that does not heed its signal. */
const STOPPING_TIMEOUT_MS = 10_000;

/** Which chat a request is for, and whom it takes that to be about. */
export interface ChatAddress {
  readonly id: string;
  readonly attributes: Attributes;
}

/** A chat as it was read. One that has not begun has no events. */
export interface Chat {
  readonly sessionId: string;
  /** Its session's, and among them its subagents' questions with their answers. */
  readonly events: readonly RuntimeEvent[];
  /** That of its session's last event. */
  readonly sequence: number;
  /** Its latest turn. It was read after the events, and so may be ahead of them. */
  readonly latest?: TurnStatus;
}

const isQuestionOrAnswer = (event: RuntimeEvent): boolean =>
  (event.type === 'request_opened' && event.request.kind === 'question') ||
  (event.type === 'request_answered' && event.answer.kind === 'reply');

/** Adds what subagents have asked and been told. Each goes by its time, within the call that ran them. */
async function withSubagents(
  runtime: Runtime,
  own: readonly RuntimeEvent[],
): Promise<RuntimeEvent[]> {
  const events = [...own];
  for (const start of own) {
    if (start.type !== 'call_started' || !start.child) continue;
    const childs = await runtime
      .events(start.child.sessionId)
      .catch((error: unknown) => (isRefusedJournal(error) ? undefined : ifMissing(error)));
    const isEnd = (event: RuntimeEvent): boolean =>
      event.type === 'call_finished' && event.callId === start.callId;
    let at = events.indexOf(start);
    for (const said of (await withSubagents(runtime, childs ?? [])).filter(isQuestionOrAnswer)) {
      if (events.some(({ id }) => id === said.id)) continue;
      const next = events.findIndex(
        (event, index) => index > at && (event.time >= said.time || isEnd(event)),
      );
      at = next < 0 ? events.length : next;
      events.splice(at, 0, said);
    }
  }
  return events;
}

/** Reads a chat that is known to be the caller's. */
export async function readChat(runtime: Runtime, sessionId: string): Promise<Chat> {
  const own = (await runtime.events(sessionId).catch(ifMissing)) ?? [];
  const events = await withSubagents(runtime, own);
  const latest = await runtime.status(sessionId).catch(ifMissing);
  return { sessionId, events, sequence: own.length, latest };
}

export const chatSessionOf = (caller: Caller, { id }: ChatAddress): string =>
  sessionIdOf(caller, `chat-${id}`);

/** Reads a chat, unless it is someone else's. */
export async function ownChat(
  runtime: Runtime,
  caller: Caller,
  address: ChatAddress,
): Promise<Chat> {
  const { attributes } = address;
  const sessionId = chatSessionOf(caller, address);
  const check = (): ReturnType<typeof checkOwnOrNew> => checkOwnOrNew(runtime, caller, sessionId);
  // Before the reads, so that they tell a stranger of no damage.
  await check();
  const chat = await readChat(runtime, sessionId);
  // And after, so that it covers a session which a colleague has only just begun.
  const { recorded } = await check();
  attributesOf(caller, attributes);
  // This throws if one differs. An application with one token tells its users apart by them.
  addedAttributes(recorded?.attributes, attributes);
  return chat;
}

/** Resolves once a turn that was cancelled has ended, or has had its time to. */
export async function untilStopped(runtime: Runtime, turn: Submission): Promise<void> {
  const events = followTurn(runtime, turn, AbortSignal.timeout(STOPPING_TIMEOUT_MS));
  while (!(await events.next()).done);
}

/** Cancels a chat's latest turn, and waits until the chat is free for another. */
export async function stopChat(
  executions: Executions,
  caller: Caller,
  { sessionId, latest }: Chat,
): Promise<void> {
  if (!latest) return;
  // It names no turn, since a message that has missed that one may be opening the next just now.
  await executions.runtime.cancel(sessionId, { by: actorOf(caller) });
  await executions.wake(sessionId);
  await untilStopped(executions.runtime, latest);
}
