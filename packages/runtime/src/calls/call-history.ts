import type { CallHistory } from '@tollgate/toolset';
import type { CallId } from '@tollgate/types';
import type { SessionStore } from '../journal/session-store.ts';
import type { Run } from '../runner/run.ts';
import { rewindsOf } from '../state/rewind.ts';
import { versionsSeen } from '../state/sightings.ts';
import type { SessionState } from '../state/state.ts';

const MAX_BRANCHES_SEARCHED = 16;

/** A branch has its source's messages, and with them the notes that name the source's results. */
async function wholeResult(
  store: SessionStore,
  own: SessionState,
  id: string,
): Promise<string | undefined> {
  let state = own;
  for (let searched = 0; searched < MAX_BRANCHES_SEARCHED; searched++) {
    const whole = state.wholeResults.get(id as CallId);
    const lineage = state.turns.values().next().value?.terms.lineage;
    const source = rewindsOf(lineage).length > 0 ? lineage?.parentSessionId : undefined;
    if (whole !== undefined || source === undefined) return whole;
    state = await store.peek(source);
  }
  return undefined;
}

/** What a handler may ask about the conversation. Nothing is worked out until it does. */
export function callHistoryOf({ state, setup }: Run): CallHistory {
  return {
    versionsSeen: (resource) => versionsSeen(state, resource),
    wholeResult: (id) => wholeResult(setup.store, state, id),
  };
}
