import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import type { SessionStore } from '../journal/session-store.ts';
import type { RunRequest } from '../runner/request.ts';
import type { Runner } from '../runner/runner.ts';
import { isDue, isInterruption } from '../state/due.ts';
import type { SessionState } from '../state/state.ts';
import { needsRun } from './due.ts';

const AT_REST = new TollgateError('session_at_rest', 'The session has nothing to do.');

/** Runs a session for as long as it has something to do. False if it was kept from that. */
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
    do {
      const request = { sessionId, authority, continuation: {} };
      const { failure, events } = await runner.run(request, { precondition });
      if (failure?.class === 'preflight') {
        throw new TollgateError(failure.code ?? failure.class, failure.message ?? '');
      }
      const hasEnding = events.some(({ type }) => type === 'run_ended');
      if (!hasEnding || (failure && isInterruption(failure.class))) return false;
      // A message that missed the run opens the next turn.
    } while (seen.state && isDue(seen.state));
    return true;
  } catch (error) {
    if (error === AT_REST) return true;
    if (error instanceof TollgateError && isInterruption(error.code)) return false;
    throw error;
  }
}
