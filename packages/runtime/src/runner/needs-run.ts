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
