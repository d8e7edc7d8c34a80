import { isRefusedJournal } from '@tollgate/types/internal';
import type { Run } from '../runner/run.ts';
import { sessionOfRequest } from '../state/request.ts';

/**
 * An unknown outcome that was settled in its own session no longer makes calls here ask. One whose
 * session has been deleted, or does not verify, is not known to be settled, and so stays.
 */
export async function dropSettledDoubts({ state, writer, setup }: Run): Promise<void> {
  for (const requestId of [...state.doubts.keys()]) {
    const ownerId = sessionOfRequest(requestId);
    if (!ownerId || ownerId === state.sessionId) continue;
    const owner = await setup.store.peek(ownerId).catch((error: unknown) => {
      if (!isRefusedJournal(error)) throw error;
    });
    const call = owner?.requests.get(requestId);
    if (!call || owner?.doubts.has(requestId)) continue;
    const reason = 'it was settled in its own session';
    const deed = call.deeds.at(-1);
    const happened = !deed || owner?.deeds.latest(deed).stands !== false;
    const [settlement, settled] = [call.settlement, { callId: call.part.id, happened }];
    writer.record({ type: 'request_voided', requestId, reason, settlement, settled });
  }
}
