import { randomUUID } from 'node:crypto';
import type { Journal } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';
import { processRedactor } from '@tollgate/types/internal';
import { SessionStore } from '../journal/session-store.ts';
import { deleteAs, subjectOf } from './delete-session.ts';
import type { Subject } from './delete-session.ts';
import { Indexer } from './index/indexer.ts';

/**
 * For sessions that are about to be moved out of a store. Only a session itself can say what stands for
 * it in the log, so that is read first. Gives the way to log that some of them have left.
 */
export async function prepareDeparture(
  journal: Journal,
  sessionIds: readonly SessionId[],
): Promise<(gone: readonly SessionId[]) => Promise<void>> {
  const providers = { now: Date.now, newId: randomUUID };
  const store = new SessionStore(journal, processRedactor([]), providers);
  const deleting = { store, indexer: new Indexer(store), reason: 'deleted' } as const;
  const subjects = new Map<SessionId, Subject | undefined>();
  for (const sessionId of sessionIds) subjects.set(sessionId, await subjectOf(store, sessionId));
  return async (gone) => {
    for (const sessionId of gone) {
      // Another session may have taken the name since.
      if ((await journal.read(sessionId)).records.length > 0) continue;
      const claim = await store.claim(sessionId, { brief: true });
      await deleteAs(deleting, claim, sessionId, subjects.get(sessionId)).finally(() =>
        claim.abandon(),
      );
    }
  };
}
