import { OperationContext } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { ExecutionId, OperationId, RuntimeEvent, SessionId } from '@tollgate/types';
import { codeOf, messageOf } from '@tollgate/types/internal';
import { eventsOf } from '../registry/records.ts';
import type { Setup } from '../setup/setup.ts';

const TRACE_TIMEOUT_MS = 10_000;
const CLEANUP_FAILED = 'automation_cleanup_failed';

/** Whether a session was begun by something other than the attempt that its id names. */
export function isForeign(sessionId: SessionId, events: readonly RuntimeEvent[]): boolean {
  const first = events.find((event) => event.type === 'turn_started');
  if (!first) return false;
  return first.terms.source !== 'automation' || first.invocationId !== (sessionId as string);
}

/**
 * Deletes an ended attempt's attachments, and then its transcript. Only sessions with records are
 * listed, so the transcript stays for as long as there may be attachments for a sweep to find.
 */
export async function removeSession(setup: Setup, sessionId: SessionId): Promise<void> {
  try {
    if (isForeign(sessionId, await eventsOf(setup, sessionId))) return;
    await setup.journal.blobs.clear(sessionId);
    await setup.records.deleteSession(sessionId).catch(async (error: unknown) => {
      if (codeOf(error) !== 'session_unsettled') throw error;
      // The run's own journal keeps a step's unknown outcome.
      const claim = await setup.journal.claim(sessionId, { brief: true });
      await claim.deleteSession().finally(() => claim.abandon());
    });
  } catch (cause) {
    const message = `The session ${sessionId} could not be deleted. ${messageOf(cause)}`;
    throw new TollgateError(CLEANUP_FAILED, message, { cause });
  }
}

/** Reports a failed cleanup that must not take the place of another error. */
export async function traceCleanup(setup: Setup, name: SessionId, error: unknown): Promise<void> {
  const { now, options, warn } = setup;
  warn(messageOf(error));
  const time = now();
  const operation = new OperationContext({
    operationId: `${name}.cleanup` as OperationId,
    executionId: name as string as ExecutionId,
    deadline: time + TRACE_TIMEOUT_MS,
    signal: new AbortController().signal,
    now,
  });
  const span = { name, startedAt: time, finishedAt: time, status: CLEANUP_FAILED };
  await options.trace?.append(operation, [{ kind: 'run', ...span }]).catch(() => undefined);
}
