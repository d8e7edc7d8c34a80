// Finding a caller's chat, and ending what it is doing.
import type { Runtime, Submission, TurnStatus } from '@tollgate/runtime';
import { addedAttributes } from '@tollgate/runtime/internal';
import type { Attributes, RuntimeEvent } from '@tollgate/types';
import { ifMissing } from '@tollgate/types/internal';
import { attributesOf } from './caller.ts';
import type { Caller } from './caller.ts';
import { executionIdOf } from './execution.ts';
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
  readonly events: readonly RuntimeEvent[];
  /** Its latest turn. It was read after the events, and so may be ahead of them. */
  readonly latest?: TurnStatus;
}

/** Reads a chat, unless it is someone else's. */
export async function ownChat(
  runtime: Runtime,
  caller: Caller,
  { id, attributes }: ChatAddress,
): Promise<Chat> {
  const sessionId = sessionIdOf(caller, `chat-${id}`);
  const check = (): ReturnType<typeof checkOwnOrNew> => checkOwnOrNew(runtime, caller, sessionId);
  // Before the reads, so that they tell a stranger of no damage.
  await check();
  const events = (await runtime.events(sessionId).catch(ifMissing)) ?? [];
  const latest = await runtime.status(sessionId).catch(ifMissing);
  // And after, so that it covers a session which a colleague has only just begun.
  const { recorded } = await check();
  attributesOf(caller, attributes);
  // This throws if one differs. An application with one token tells its users apart by them.
  addedAttributes(recorded?.attributes, attributes);
  return { sessionId, events, latest };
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
  { latest }: Chat,
): Promise<void> {
  if (!latest) return;
  await executions.cancel(caller, executionIdOf(latest));
  await untilStopped(executions.runtime, latest);
}
