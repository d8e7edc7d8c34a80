import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import { codeOf } from '@tollgate/types/internal';
import { acts } from '../state/call.ts';
import { endsOfRunning } from '../state/charges.ts';
import type { SessionState } from '../state/state.ts';
import { statusOf } from './commit-queue.ts';
import type { SessionStore } from './session-store.ts';
import { deliverIfUnheld } from './with-session.ts';

/** A journal that does not verify can still be deleted. What it holds is then not known. */
function unlessInvalid(error: unknown): undefined {
  if (codeOf(error) !== 'journal_invalid') throw error;
}

/** Deleting the only record of an action in doubt would make the doubt vanish, unanswered. */
async function checkSettled(store: SessionStore, state: SessionState): Promise<void> {
  for (const call of state.calls.values()) {
    const { intent, phase, request, tool } = call;
    if (intent?.child) {
      const child = await store.peek(intent.child.sessionId).catch(unlessInvalid);
      if (child) await checkSettled(store, child);
      continue;
    }
    const unknown = request?.request.kind === 'unknown_outcome' ? request.requestId : undefined;
    if (!unknown && !(phase === 'started' && acts(call))) continue;
    const advice = unknown ? `Settle ${unknown}` : 'Resume or cancel the session, and settle it';
    const message = `A call of ${tool} may or may not have happened. ${advice} first.`;
    throw new TollgateError('session_unsettled', message);
  }
}

async function deleteTree(
  store: SessionStore,
  sessionId: SessionId,
  isRoot: boolean,
): Promise<void> {
  // A settlement that is still in the inbox may have a charge to give back.
  const { unread = [] } = (await store.load(sessionId).catch(unlessInvalid)) ?? {};
  if (unread.length > 0) await deliverIfUnheld(store, sessionId);
  const claim = await store.claim(sessionId, { brief: true });
  try {
    const state = await store.peek(sessionId).catch(unlessInvalid);
    const { delegatedBy, lineage } = state?.turn?.terms ?? {};
    if (isRoot && delegatedBy && lineage?.parentSessionId) {
      const parent = await store.peek(lineage.parentSessionId).catch(() => undefined);
      // Its parent would take a missing child for one that never began, and run it again.
      const isAwaited = parent?.calls.get(delegatedBy)?.phase === 'started';
      // Nor could anyone settle an unknown outcome that the parent has from it.
      const isDoubted = [...(parent?.doubts.keys() ?? [])].some((id) => state?.requests.has(id));
      if (isAwaited || isDoubted) {
        throw new TollgateError(
          'session_is_child',
          `${lineage.parentSessionId} still needs this session. Finish or delete that one.`,
        );
      }
    }
    if (isRoot && state) await checkSettled(store, state);
    // Nothing else could ever end a read that was cut short, or a call that has asked a question.
    const charges = state ? endsOfRunning(state) : [];
    if (state && charges.length > 0) {
      const unchanged = { records: [], status: statusOf(state), inboxRead: 0 };
      await claim.append({ ...unchanged, time: store.now(), charges });
    }
    // The parent goes first, so that it never finds a child missing.
    await claim.deleteSession();
    store.cache.delete(sessionId);
    for (const { intent } of state?.calls.values() ?? []) {
      if (intent?.child) await deleteTree(store, intent.child.sessionId, false);
    }
  } finally {
    await claim.abandon();
  }
}

/** Deletes a session and its subagents' sessions. */
export function deleteSession(store: SessionStore, sessionId: SessionId): Promise<void> {
  return deleteTree(store, sessionId, true);
}
