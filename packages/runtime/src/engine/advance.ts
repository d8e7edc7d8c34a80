import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import type { SessionStore } from '../journal/session-store.ts';
import { needsRun } from '../runner/needs-run.ts';
import type { RunRequest } from '../runner/request.ts';
import type { Runner } from '../runner/runner.ts';
import { isDue, isInterruption } from '../state/due.ts';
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
  const seen: { state?: SessionState } = {};
  async function precondition(state: SessionState): Promise<void> {
    seen.state = state;
    if (!(await needsRun(store, state))) throw AT_REST;
  }

  try {
    // A claim taken only to look would turn away the session's next request as `session_busy`.
    const { state, unread } = await store.load(sessionId);
    if (unread.length === 0 && !(await needsRun(store, state))) return true;
    do {
      const request = { sessionId, authority, continuation: {} };
      const { failure, events } = await runner.run(request, { precondition });
      if (failure && isInterruption(failure.class)) return false;
      // The journal does not hold this failure, so the session stays due and only the engine can tell.
      if (failure && !events.some(({ type }) => type === 'run_ended'))
        throw new TollgateError(failure.code ?? failure.class, failure.message ?? '');
      // A message that missed the run opens the next turn.
    } while (seen.state && isDue(seen.state));
    return true;
  } catch (error) {
    // News can come in while the claim is being let go.
    if (error === AT_REST) return !(seen.state && isDue(seen.state));
    if (error instanceof TollgateError && isInterruption(error.code)) return false;
    throw error;
  }
}
