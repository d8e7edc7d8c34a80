import { TollgateError } from '@tollgate/types';
import type { SessionId, SessionOrigin } from '@tollgate/types';
import { placementOf } from '../inbox/waiting.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { deliverIfUnheld } from '../journal/with-session.ts';
import { runsKind } from '../runner/origin.ts';
import type { Setup } from '../runner/setup.ts';
import { needsRun } from '../runner/submit.ts';
import { isDue } from '../state/due.ts';

/** The session at a child's top, if running that would get to the child's work. */
async function dueRootOf(store: SessionStore, childId: SessionId): Promise<SessionId | undefined> {
  try {
    const child = (await deliverIfUnheld(store, childId)) && (await store.peek(childId));
    if (!child || !isDue(child)) return undefined;
    const { rootId } = await placementOf(store, child);
    return (await needsRun(store, await store.peek(rootId))) ? rootId : undefined;
  } catch (error) {
    // One parent that is refused must not hide all the sessions that are listed after its child.
    if (error instanceof TollgateError) return undefined;
    throw error;
  }
}

/** Lists what a runtime could run. Only its parent can run a child, which so stands for its top. */
export function dueSessions({ store, origin: own }: Setup): () => AsyncGenerator<SessionId> {
  // From the last listing, so that a backlog is not read again at each sweep.
  let known = new Map<SessionId, SessionOrigin | undefined>();
  return async function* () {
    const origins: typeof known = new Map();
    for await (const { sessionId, held } of store.listAll({ due: true })) {
      if (held) continue;
      const origin = known.get(sessionId) ?? (await store.peekIfSound(sessionId))?.origin;
      origins.set(sessionId, origin);
      if (origin && !runsKind(own, origin)) continue;
      const dueId = origin?.kind === 'subagent' ? await dueRootOf(store, sessionId) : sessionId;
      if (dueId) yield dueId;
    }
    known = origins;
  };
}
