import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import type { RunRequest } from '../agent/request.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { withSession } from '../journal/with-session.ts';
import type { Runner } from '../runner/runner.ts';
import { needsRun } from '../runner/submit.ts';
import { dueCalls, isDue, isInterruption } from '../state/due.ts';
import type { SessionState } from '../state/state.ts';

const AT_REST = new TollgateError('session_at_rest', 'The session has nothing to do.');

/**
 * Runs a session for as long as it has something to do. False if it was kept from that, and a
 * rejection if trying again at once would not help.
 */
export async function advance(
  runner: Runner,
  store: SessionStore,
  sessionId: SessionId,
  authority: RunRequest['authority'],
): Promise<boolean> {
  async function precondition(state: SessionState): Promise<void> {
    if (!(await needsRun(store, state))) throw AT_REST;
  }

  try {
    // A claim taken only to look would turn away the session's next request as `session_busy`.
    const { unread } = await store.load(sessionId);
    if (unread.length > 0) await withSession(store, sessionId, { brief: true }, () => undefined);
    // A message that missed a run opens the next turn.
    while (await needsRun(store, await store.peek(sessionId))) {
      const request = { sessionId, authority, continuation: {} };
      const { failure, events } = await runner.run(request, { precondition });
      if (failure && isInterruption(failure.class)) return false;
      // The journal does not hold this failure, so the session stays due and only the engine can tell.
      if (failure && !events.some(({ type }) => type === 'run_ended'))
        throw new TollgateError(failure.code ?? failure.class, failure.message ?? '');
      if (!isDue(await store.peek(sessionId))) break;
    }
    if (dueCalls(await store.peek(sessionId)).length > 0)
      await runner.advanceCalls(sessionId, authority);
    return true;
  } catch (error) {
    // Someone else has run it meanwhile, and news can come in while the claim is being let go.
    if (error === AT_REST) return advance(runner, store, sessionId, authority);
    if (error instanceof TollgateError && isInterruption(error.code)) return false;
    throw error;
  }
}
