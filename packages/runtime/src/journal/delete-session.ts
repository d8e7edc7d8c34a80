import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import type { SessionStore } from './session-store.ts';

async function deleteTree(
  store: SessionStore,
  sessionId: SessionId,
  isRoot: boolean,
): Promise<void> {
  const claim = await store.claim(sessionId, { brief: true });
  try {
    // A journal that does not verify can still be deleted. Its children are then not known.
    const loaded = await store.load(sessionId).catch((error: unknown) => {
      if (!(error instanceof TollgateError) || error.code !== 'journal_invalid') throw error;
    });
    const { delegatedBy, lineage } = loaded?.state.turn?.terms ?? {};
    if (isRoot && delegatedBy && lineage?.parentSessionId) {
      const parent = await store.peek(lineage.parentSessionId).catch(() => undefined);
      // Its parent would take a missing child for one that never began, and run it again.
      const isAwaited = parent?.calls.get(delegatedBy)?.phase === 'started';
      // Nor could anyone settle an unknown outcome that the parent has from it.
      const isDoubted = [...(parent?.doubts.keys() ?? [])].some((id) =>
        loaded?.state.requests.has(id),
      );
      if (isAwaited || isDoubted) {
        throw new TollgateError(
          'session_is_child',
          `${lineage.parentSessionId} still needs this session. Finish or delete that one.`,
        );
      }
    }
    // For the same reason the parent goes first.
    await claim.deleteSession();
    for (const { intent } of loaded?.state.calls.values() ?? []) {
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
