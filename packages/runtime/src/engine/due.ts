import type { SessionId } from '@tollgate/types';
import { CHILD_PREFIX } from '../calls/delegation.ts';
import { deliverIfUnheld } from '../inbox/send.ts';
import type { Sender } from '../inbox/send.ts';
import { placementOf } from '../inbox/waiting.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { isDue } from '../state/due.ts';
import { openTurn } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';

/** Whether a session, or a child that it waits for, has something to do. */
export async function needsRun(store: SessionStore, state: SessionState): Promise<boolean> {
  if (isDue(state)) return true;
  if (openTurn(state)?.ended?.ending.status !== 'waiting') return false;
  for (const { intent, phase } of state.step) {
    if (!intent?.child || phase === 'done') continue;
    if (await needsRun(store, await store.peek(intent.child.sessionId))) return true;
  }
  return false;
}

/** Only its parent can run a child, so a child that is due stands for the session at its top. */
export async function* dueSessions(sender: Sender): AsyncGenerator<SessionId> {
  const { store } = sender;
  for await (const { sessionId, held } of store.listAll({ due: true })) {
    if (held) continue;
    if (!sessionId.startsWith(CHILD_PREFIX)) {
      yield sessionId;
      continue;
    }
    const state = await deliverIfUnheld(sender, sessionId);
    if (state && isDue(state)) yield (await placementOf(store, state)).rootId;
  }
}
